"""Version 2 of the state file: its sections, and the ROMs that it names."""

import hashlib
import json
from collections import defaultdict

import numpy as np
import pytest

import zxemu
from tests.blank import blank
from tests.board.test_determinism import busy, outcome, tape  # noqa: F401
from tests.outside import media
from zxemu.board import stored_state
from zxemu.board.assembly import DEVICES, addons_for
from zxemu.core.records import Record
from zxemu.machine.machine import board_of
from zxemu.models import MODELS


def fields_of(record, path=""):
    """Each number or array that is not declared derived, as its owner, its name and a path."""
    for name in record.dtype.names:
        value = getattr(record, name)
        if name in record.derived:
            continue
        if isinstance(value, Record | list):
            for part in value if isinstance(value, list) else [value]:
                yield from fields_of(part, f"{path}{name}.")
        else:
            yield record, name, path + name


def fully_fitted(model, tape):  # noqa: F811
    zx = busy(model, tape, addons=addons_for(MODELS[model]), printer=True, translate=True)
    zx.run(tstates=30_000)
    return board_of(zx)


def records_of(board):
    own = {name: device.state for name, device in board.devices.items() if device.state_type}
    return {"z": board.z} | own


def flip(board, record, name):
    """Change a field, or change it back. In an array, that is every element."""
    if isinstance(value := getattr(record, name), int):
        setattr(record, name, value ^ (0x80 if name == "r7" else 1))
    else:
        value ^= 1


@pytest.mark.parametrize("model", MODELS)
def test_every_field_is_saved_or_declared_derived(model, tape):  # noqa: F811
    board = fully_fitted(model, tape)
    for log in (*board.z.sound.frames, *getattr(board.z, "logs", ())):
        log.event_count = max(log.event_count, 2)
    before, unsaved, count = stored_state.capture(board), [], 0
    for title, whole in records_of(board).items():
        for record, name, path in fields_of(whole, f"{title}."):
            flip(board, record, name)
            unsaved += [path] * (stored_state.capture(board) == before)
            flip(board, record, name)
            count += 1
    paging = {"z.port_7ffd", "z.port_1ffd", "z.port_f4", "z.port_ff"}  # absent on some models
    assert set(unsaved) <= paging
    assert count > 60


def test_each_paging_port_and_each_device_is_saved_on_some_model(tape):  # noqa: F811
    saved, fitted = defaultdict(bool), set()
    for model in MODELS:
        board = fully_fitted(model, tape)
        fitted |= {type(device) for device in board.devices.values()}
        before = stored_state.capture(board)
        for name in (name for name in board.z.dtype.names if name.startswith("port_")):
            flip(board, board.z, name)
            saved[name] |= stored_state.capture(board) != before
            flip(board, board.z, name)
    assert len(saved) == 9 == sum(saved.values())
    assert fitted >= set(DEVICES)


@pytest.mark.parametrize("model", MODELS)
def test_every_saved_number_comes_back(model, tape, tmp_path):  # noqa: F811
    zx = busy(model, tape, addons=addons_for(MODELS[model]), printer=True)
    zx.save(tmp_path / "a.zxstate")
    twin = blank(model, board_of(zx).rom[:0x100], addons={"beta"} & set(zx.addons))  # for its ROM
    twin.load(tmp_path / "a.zxstate")
    assert twin.addons == zx.addons
    for title, whole in records_of(board_of(zx)).items():
        pairs = zip(fields_of(whole), fields_of(records_of(board_of(twin))[title]), strict=True)
        for (one, name, path), (other, _, _) in pairs:
            is_in_a_ring = path.startswith(("logs.", "sound.frames.", "television.rasters"))
            if not is_in_a_ring and not path.startswith(("deck.pulse_", "refresh", "memory")):
                assert np.array_equal(getattr(one, name), getattr(other, name)), (title, path)
    assert outcome(twin) == outcome(zx)


@pytest.fixture
def edited(tmp_path):
    def write(edit):
        blank("128k").save(file := tmp_path / "a.zxstate")
        state = json.loads(file.read_text())
        edit(state)
        file.write_text(json.dumps(state))
        return file

    return write


@pytest.mark.parametrize(
    "edit",
    [
        lambda state: state["sections"].update(microdrive={"version": 1}),
        lambda state: state["sections"]["ay"].update(version=2),
        lambda state: state["addons"].append("microdrive"),
    ],
)
def test_a_section_that_is_needed_and_unknown_is_refused(edited, edit):
    with pytest.raises(zxemu.FormatError, match=r"a\.zxstate: needs the device '(microdrive|ay)'"):
        blank("128k").load(edited(edit))


def test_an_optional_section_is_skipped_with_a_warning(edited):
    file = edited(lambda state: state["sections"].update(notes={"version": 1, "optional": True}))
    with pytest.warns(zxemu.ZxWarning, match="'notes'"):
        blank("128k").load(file)


@pytest.mark.parametrize("suffix", ["zxstate", "szx"])
def test_a_state_finds_the_users_rom_again_or_says_that_it_lacks_it(tmp_path, suffix):
    rom = bytes(range(256)) * 127 + b"\x76" * 256
    zxemu.Machine("128k", rom=rom).save(file := tmp_path / f"a.{suffix}")
    with pytest.raises(zxemu.MissingRom, match=hashlib.sha256(rom[:0x4000]).hexdigest()):
        zxemu.open(file)
    assert zxemu.open(file, rom=rom).load_notes == ()
    assert "another ROM" in zxemu.open(file, rom=bytes(0x8000)).load_notes[0]
    (tmp_path / "firmware.bin").write_bytes(rom)
    assert zxemu.open(file).memory[:0x4000] == rom[:0x4000]


def test_a_zx80_with_the_8k_rom_reopens_with_it(tmp_path):
    zx = zxemu.Machine("zx80", rom=media("roms/zx81.edition3.rom"))
    zx.basic.execute("PRINT SQR 2")
    zx.save(tmp_path / "a.zxstate")
    twin = zxemu.open(tmp_path / "a.zxstate")
    twin.run(frames=5)
    assert (twin.model, twin.screen.text()[:9]) == ("zx80", "1.4142136")
    twin.basic.execute("LET A=PI")
    assert twin.basic.variables["a"] == pytest.approx(3.14159265)
