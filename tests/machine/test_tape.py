"""Autoload, the deck, and SAVE."""

import random

import pytest

import zxemu
from tests.assembling import assemble, start
from zxemu.formats.reading import read
from zxemu.formats.tape.blocks import DataBlock
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.formats.tape.header import with_flag_and_checksum
from zxemu.formats.tape.steering import Stop
from zxemu.formats.writing import encode
from zxemu.models import MODELS

SPECTRUMS = [name for name, model in MODELS.items() if model.ula]
both_speeds = pytest.mark.parametrize("fast_load", [True, False], ids=["fast", "pulses"])
PAYLOAD = random.Random(0).randbytes(200)
LD_BYTES = 0x0556


def write_tape(file, blocks):
    file.write_bytes(encode(Tape(blocks), file))
    return file


def code_file(address=0x7000, data=PAYLOAD):
    return spectrum_file(Kind.CODE, "bytes", data, address)


@both_speeds
@pytest.mark.parametrize("model", MODELS)
def test_a_listing_runs(tmp_path, model, fast_load):
    (tmp_path / "a.bas").write_text("10 PRINT 6*7\n")
    zx = zxemu.open(tmp_path / "a.bas", model, fast_load=fast_load)
    assert zx.basic.wait_for_report().line == 10
    assert "42" in zx.screen.text()


@pytest.mark.parametrize("model", ["48k", "plus3", "zx80", "zx81"])
def test_without_autorun_it_only_loads(tmp_path, model):
    (tmp_path / "a.bas").write_text("10 LET A=1\n")
    zx = zxemu.open(tmp_path / "a.bas", model, autorun=False)
    zx.run(seconds=10)
    assert (zx.basic.listing().upper().split(), dict(zx.basic.variables)) == (
        ["10", "LET", "A=1"],
        {},
    )


@both_speeds
@pytest.mark.parametrize("model", SPECTRUMS)
def test_a_tape_that_starts_with_code(tmp_path, model, fast_load):
    zx = zxemu.open(write_tape(tmp_path / "a.tap", code_file()), model, fast_load=fast_load)
    zx.basic.wait_for_report()
    assert zx.memory[0x7000 : 0x7000 + 200] == PAYLOAD


def test_a_tape_for_another_family_is_refused_and_the_machine_runs_on(zx, tmp_path):
    (tmp_path / "a.b81").write_text("10 PRINT 1\n")
    built = zxemu.open(tmp_path / "a.b81")
    built.basic.wait_for_report()
    built.save(tmp_path / "a.p")
    before = zx.tstates
    with pytest.raises(zxemu.FormatError, match="Use the model zx81"):
        zx.load(tmp_path / "a.p")
    assert zx.tstates == before


GOOD = with_flag_and_checksum(0xFF, PAYLOAD)


@pytest.mark.parametrize(
    ("data", "registers"),
    [
        (GOOD, {}),
        (GOOD, {"a": 0x55}),
        (GOOD[:-1] + b"\0", {}),
        (GOOD, {"de": 100}),
        (GOOD, {"de": 300}),
        (GOOD, {"f": 0}),
        (with_flag_and_checksum(0xFF, bytes(200)), {"f": 0}),
        (GOOD, {"ix": 0x3FC0}),
    ],
    ids=["good", "flag", "checksum", "long", "short", "differs", "verifies", "over-rom"],
)
def test_the_trap_does_what_the_rom_does(zx, tmp_path, data, registers):
    results = []
    for fast_load in (True, False):
        each = zx.fork()
        each.fast_load = fast_load
        each.tape.insert(write_tape(tmp_path / "a.tap", [DataBlock(data)]))
        each.call(LD_BYTES, **{"a": 0xFF, "f": 1, "ix": 0x9000, "de": 200, **registers})
        cpu = each.cpu
        results.append(
            (cpu.f & 1, cpu.ix, cpu.de, each.memory[0x3F00:0x4100], each.memory[0x9000:0x9200])
        )
    assert results[0] == results[1]


def test_the_deck_starts_for_a_loader_and_stops_between_loads(zx, tmp_path):
    zx.fast_load = False
    zx.tape.insert(write_tape(tmp_path / "a.tap", [*code_file(), *code_file(0x9000)]))
    zx.basic.execute("FOR i=1 TO 200: LET a$=INKEY$: NEXT i")
    assert zx.tape.progress == 0
    zx.basic.execute('LOAD ""CODE')
    zx.run(seconds=30)
    assert (zx.tape.playing, zx.memory[0x9000:0x9010]) == (False, bytes(16))
    zx.basic.execute('LOAD ""CODE')
    assert zx.memory[0x9000 : 0x9000 + 200] == PAYLOAD


@pytest.mark.parametrize(
    "waiting",
    ["loop: CALL $028E | JR {loop}", "loop: XOR A | IN A,($FE) | JR {loop}"],
    ids=["scanning", "reading"],
)
def test_a_loop_that_waits_for_a_key_does_not_start_the_deck(zx, tmp_path, waiting):
    zx.tape.insert(write_tape(tmp_path / "a.tap", code_file()))
    start(zx, waiting)
    zx.run(seconds=5)
    assert (zx.tape.playing, zx.tape.progress) == (False, 0)


def test_a_custom_loader_gets_real_pulses(zx, tmp_path):
    """The ROM's own loader, moved out of the trap's reach, after a block that stops the tape."""
    loader = bytearray(zx.memory[0x0556:0x0605])
    for offset in range(len(loader) - 2):
        if loader[offset] in (0xCD, 0xD2) and loader[offset + 2] == 0x05:
            loader[offset + 2] = 0x85
    zx.memory[0x8556:0x8605] = loader
    zx.tape.insert(write_tape(tmp_path / "a.tzx", [Stop(), DataBlock(GOOD)]))
    assert zx.call(0x8556, a=0xFF, f=1, ix=0x9000, de=200) > 3223 * 2168
    assert (zx.cpu.f & 1, zx.memory[0x9000 : 0x9000 + 200]) == (1, PAYLOAD)


def test_controls(zx, tmp_path):
    tape = zx.tape
    tape.insert(write_tape(tmp_path / "a.tap", [*code_file(), *code_file(0x9000)]))
    assert tape.blocks[2] == 'Bytes: "bytes" CODE 36864,200'
    tape.play()
    zx.run(seconds=7)
    assert (tape.playing, tape.block) == (True, 1)
    zx.run(seconds=30)
    assert (tape.playing, tape.block, tape.progress) == (False, 4, 1)

    tape.go_to(2)
    tape.stop()
    zx.basic.enter('LOAD ""CODE')
    zx.run(seconds=3)
    assert (tape.playing, tape.block) == (False, 2)
    tape.play()
    zx.basic.wait_for_report()
    assert (zx.memory[0x7000], zx.memory[0x9000]) == (0, PAYLOAD[0])
    tape.rewind()
    assert tape.progress == 0
    with pytest.raises(zxemu.ZxError, match="0 to 3"):
        tape.go_to(4)


def test_pulses_reach_the_port_at_their_time(zx, tmp_path):
    zx.tape.insert(write_tape(tmp_path / "a.tap", [DataBlock(GOOD)]))
    start(
        zx,
        "loop: IN A,($FE) | XOR C | AND $40 | JR Z,{loop} |"
        "LD A,C | CPL | LD C,A | INC HL | JR {loop}",
        hl=0,
    )
    zx.tape.play()
    zx.run(tstates=3000 * 2168)
    assert zx.cpu.hl == pytest.approx(3000, abs=1)


@both_speeds
@pytest.mark.zx_models(*MODELS)
def test_what_is_saved_loads_again(zx, tmp_path, fast_load):
    zx.fast_load = fast_load
    zx.tape.record_to(tmp_path / "recording.tzx")
    zx.basic.enter("10 PRINT 6*7")
    prefix = 'SAVE "t:": ' if zx.model in ("plus3", "next") else ""
    zx.basic.enter(prefix + ("SAVE" if zx.model == "zx80" else 'SAVE "X"'))
    if MODELS[zx.model].is_spectrum:
        zx.type("\n")
    zx.run_until(lambda: zx.tape.saved)
    zx.basic.wait_for_prompt()
    (saved,) = zx.tape.saved
    saved.write(tmp_path / f"a{saved.suffix}")
    assert saved.name == ("" if zx.model == "zx80" else "X")
    for file in (f"a{saved.suffix}", "recording.tzx"):
        twin = zxemu.open(tmp_path / file, zx.model)
        twin.run(seconds=5)
        assert twin.basic.listing() == zx.basic.listing()


def test_recording_appends(zx, tmp_path):
    zx.tape.record_to(write_tape(tmp_path / "a.tap", code_file()))
    zx.memory[0x9000 : 0x9000 + 200] = PAYLOAD
    code = assemble("LD IX,$9000 | LD DE,200 | LD A,$FF | JP $04C2")
    zx.memory[0x8000 : 0x8000 + len(code)] = code
    zx.call(0x8000)
    assert [block.data for block in read(tmp_path / "a.tap").content.blocks][1:] == [GOOD, GOOD]


@pytest.mark.zx_models("48k", "zx80", "zx81")
def test_a_program_saved_while_it_waits_for_input_loads_at_the_prompt(zx, tmp_path):
    file = tmp_path / {"48k": "a.tap", "zx80": "a.o", "zx81": "a.p"}[zx.model]
    zx.basic.enter("10 LET b=6\n20 INPUT a\nRUN")
    zx.run(seconds=1)
    zx.save(file)
    zx.load(file, autorun=False)
    zx.basic.execute("PRINT b*7")
    assert "42" in zx.screen.text()


@pytest.mark.zx_models(*MODELS)
def test_loading_starts_at_once(zx, tmp_path):
    (tmp_path / "a.bas").write_text("10 REM\n")
    zx.load(tmp_path / "a.bas")
    zx.run(frames=10)
    assert zx.basic.listing() == "10 REM\n"


@pytest.mark.zx_models("plus3")
def test_the_loaders_disk_error_does_not_reach_the_program(zx, tmp_path):
    (tmp_path / "a.bas").write_text("10 INPUT LINE a$\n")
    zx.load(tmp_path / "a.bas")
    zx.type("x\n")
    zx.run_until(text="0 OK, 10:1", timeout=1)
    assert zx.basic.variables == {"a$": "x"}


@pytest.mark.zx_models("plus3")
@pytest.mark.parametrize(("line", "shown"), [("GO TO 10", "Loader"), ("REM", "0 OK")])
def test_the_loader_is_used_unless_its_error_would_show(zx, tmp_path, line, shown):
    (tmp_path / "a.bas").write_text(f"10 {line}\n")
    zx.load(tmp_path / "a.bas")
    zx.run(frames=50)
    assert shown in zx.screen.text()


def test_typing_waits_for_a_long_load_by_pulses(tmp_path):
    (tmp_path / "a.bas").write_text(f"10 REM {'x' * 8000}\n20 INPUT a$\n")  # some 50 seconds
    zx = zxemu.open(tmp_path / "a.bas", fast_load=False)
    zx.type("a b\n")
    assert zx.basic.variables == {"a$": "a b"}


def save_block(zx, data):
    """Through the ROM's SA-BYTES."""
    zx.memory[0x9000 : 0x9000 + len(data) - 2] = data[1:-1]
    zx.call(0x04C2, ix=0x9000, de=len(data) - 2, a=data[0])


def test_a_recording_is_whole_though_on_save_raises(zx, tmp_path):
    blocks = [block.data for block in spectrum_file(Kind.CODE, "a", b"abc", 0)]
    zx.tape.record_to(tmp_path / "a.tap")
    zx.tape.on_save = lambda _saved: 1 / 0
    save_block(zx, blocks[0])
    with pytest.raises(ZeroDivisionError):
        save_block(zx, blocks[1])
    assert [block.data for block in read(tmp_path / "a.tap").content.blocks] == blocks


@pytest.mark.parametrize("name", ["a.tap", "a.tzx"])
@pytest.mark.parametrize("order", ["ABAB", "ABBA"])
@pytest.mark.parametrize("titles", ["xy", "xx"])
def test_machines_that_share_a_recording_keep_data_after_its_header(
    zx, tmp_path, name, order, titles
):
    machines = {"A": zx, "B": zx.fork()}
    files = {
        who: [block.data for block in spectrum_file(Kind.CODE, title, who.encode(), 0)]
        for who, title in zip("AB", titles, strict=True)
    }
    unsaved = {who: iter(blocks) for who, blocks in files.items()}
    for machine in machines.values():
        machine.tape.record_to(tmp_path / name)
    for who in order:
        save_block(machines[who], next(unsaved[who]))
    recorded = [block.data for block in read(tmp_path / name).content.blocks]
    assert sorted([recorded[:2], recorded[2:]]) == sorted(files.values())
