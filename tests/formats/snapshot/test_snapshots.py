"""Snapshots, against snapdump, SkoolKit, the specifications and files from earlier versions."""

import hashlib
import json
import struct
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from tests.formats import samples
from tests.formats.samples import SPECTRUMS, converted, opened, quietly, sized, snapshot
from tests.outside import media, program
from zxemu.errors import FormatError, ZxWarning
from zxemu.formats.reading import ScreenDump, read
from zxemu.formats.snapshot.contents import Cartridge, Chunk
from zxemu.formats.writing import encode, tape_from_bytes

STORED = Path(__file__).parents[1] / "stored"
WRITTEN = [(model, suffix) for model in SPECTRUMS for suffix in ("z80", "szx")]
WRITTEN += [("48k", "sna"), ("128k", "sna")]
SNAPDUMP_MODELS = {
    "Spectrum 16K": "16k", "Spectrum 48K": "48k", "Spectrum 128K": "128k", "Spectrum +2": "plus2",
    "Spectrum +2A": "plus2a", "Spectrum +3": "plus3", "Timex TC2048": "tc2048",
    "Timex TS2068": "ts2068",
}  # fmt: skip


def assert_matches_snapdump(file, state):
    run = subprocess.run([program("snapdump"), file], check=True, capture_output=True, text=True)
    dump = dict(
        map(str.strip, line.split(":", 1)) for line in run.stdout.splitlines() if ":" in line
    )
    cpu, is_sna = state.registers, str(file).endswith(".sna")
    numbers = {
        name: getattr(cpu, name.lower().replace("'", "_"))
        for name in [
            "SP",
            "AF",
            "AF'",
            "BC",
            "BC'",
            "DE",
            "DE'",
            "HL",
            "HL'",
            "IX",
            "IY",
            "I",
            "R",
            "IFF1",
            "IFF2",
            "IM",
            "halted",
        ]
    }
    numbers |= {"PC": cpu.pc - cpu.halted, "meptr": cpu.wz, "late timings": state.late_timing}
    numbers |= {"128 mem": state.port_7ffd} if len(state.banks) == 8 else {}
    assert not run.stderr
    assert {name: int(dump[name], 0) for name in numbers} == numbers
    assert int(dump["ULA"], 16) & 7 == state.port_fe & 7
    if not (is_sna and len(state.banks) == 8):  # libspectrum takes those for a Pentagon's
        assert SNAPDUMP_MODELS[dump["machine"]] == state.model
    if state.frame_tstates and not is_sna:
        assert int(dump["tstates"]) == state.frame_tstates
    if any(state.ay_registers) and not is_sna:
        assert bytes.fromhex(dump["AY registers"]) == state.ay_registers
    for number, memory in state.banks.items():
        if not (is_sna and len(state.banks) == 3 and number == 5 and file.stem == "ours"):
            assert dump[f"ram_page_{number} size"].endswith(hashlib.sha1(memory).hexdigest())
    return dump


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"formats/p{name}"
            for name in (
                "16k.z80",
                "48k.z80",
                "48k.sna",
                "128.z80",
                "128.sna",
                "plus2.z80",
                "plus2a40.z80",
                "tc2048.z80",
                "ts2068.z80",
            )
        ),
        "formats/spectron-48k.szx",
        "spectrum/hardware-hustle.szx",
        "spectrum/over48.z80",
        "spectrum/over128.z80",
    ],
)
def test_real_snapshots_match_snapdump(name):
    assert_matches_snapdump(media(name), read(media(name)).content)


@pytest.mark.parametrize(("model", "suffix"), WRITTEN)
def test_snapdump_reads_what_we_write(model, suffix, tmp_path):
    state, file = snapshot(model, exact=suffix == "szx"), tmp_path / f"ours.{suffix}"
    state.late_timing &= model in ("16k", "48k", "128k")  # libspectrum ignores it on the others
    with quietly():
        file.write_bytes(encode(state, file))
    dump = assert_matches_snapdump(file, state)
    assert not state.port_1ffd or int(dump["+3 mem"], 0) == state.port_1ffd


@pytest.mark.parametrize(
    ("model", "suffix", "version"),
    [
        ("48k", "z80", 1),
        *(
            (m, s, v)
            for m in ("48k", "128k")
            for s, v in (("z80", 2), ("z80", 3), ("szx", 3), ("sna", 3))
        ),
    ],
)
def test_skoolkit_reads_what_we_write(model, suffix, version, tmp_path):
    skoolkit = pytest.importorskip("skoolkit.snapshot")
    state, file = snapshot(model), tmp_path / f"x.{suffix}"
    with quietly():
        file.write_bytes(encode(state, file, z80_version=version))
    theirs, cpu = skoolkit.Snapshot.get(str(file)), state.registers
    names = ("bc", "de", "hl", "ix", "iy", "pc", "i", "r", "im")
    assert [getattr(theirs, name) for name in names] == [getattr(cpu, name) for name in names]
    assert (theirs.a, theirs.f, theirs.a2, theirs.hl2, theirs.border) == (1, 2, 9, cpu.hl_, 5)
    memory = bytearray(b"".join(state.banks[n] for n in (5, 2, state.port_7ffd & 7)))
    if (model, suffix) == ("48k", "sna"):
        memory[0x2FFE:0x3000] = b"\x89\x67"
    assert bytes(theirs.ram()) == memory


@pytest.mark.parametrize("model", SPECTRUMS)
def test_z80_keeps_every_model(model):
    assert converted(snapshot(model), "z80") == snapshot(model)


@pytest.mark.parametrize(
    ("model", "suffix"),
    [*((m, "szx") for m in SPECTRUMS), *((m, "zxstate") for m in (*SPECTRUMS, "zx80", "zx81"))],
)
def test_szx_and_the_state_file_lose_nothing(model, suffix):
    assert converted(snapshot(model, exact=True), suffix) == snapshot(model, exact=True)


@pytest.mark.parametrize("tstates", [0, 1, 17471, 17472, 69887])
def test_z80_time_at_the_ends_of_its_quarters(tstates):
    assert (
        converted(replace(snapshot("48k"), frame_tstates=tstates), "z80").frame_tstates == tstates
    )


@pytest.mark.parametrize(("paged", "size"), [(0, 131103), (2, 147487), (5, 147487), (7, 131103)])
def test_128k_sna_with_any_bank_paged(paged, size):
    state = replace(snapshot("128k"), port_7ffd=paged, ay_registers=bytes(16))
    data = encode(state, "x.sna")
    assert (len(data), opened(data).banks) == (size, state.banks)


def test_z80_packing_follows_the_format_text():
    state = snapshot("48k")
    state.banks[5] = (b"\xed" + bytes(6) + b"\1\xed\xed\2\3\3\3\3").ljust(0x4000, b"\7")
    packed = encode(state, "x.z80", z80_version=1)[30:]
    assert packed.startswith(b"\xed\0\xed\xed\5\0\1\xed\xed\2\xed\2\3\3\3\3\xed\xed\xff\7")
    assert packed.endswith(b"\0\xed\xed\0")


def test_z80_keeps_an_address_that_deselects_the_sound_chip():
    assert converted(replace(snapshot("128k"), ay_selected=0x87), "z80").ay_selected == 0x87


def test_z80_flags_of_255_mean_1():
    header = bytearray(encode(snapshot("48k"), "x.z80", z80_version=1)[:30])
    header[12] = 0xFF
    state = opened(bytes(header) + b"\xed\xed\5\0" * 0x3000)
    assert (state.registers.r, state.port_fe, state.banks[0][:4]) == (0xC5, 0, b"\xed\xed\5\0")


def with_hardware(version, model, hardware, flags=0):
    data = bytearray(encode(snapshot(model), "x.z80", z80_version=version))
    data[34], data[37] = hardware, flags
    return opened(bytes(data))


def test_z80_hardware_numbers_depend_on_the_version():
    assert [with_hardware(version, "128k", 3).model for version in (2, 3)] == ["128k", "48k"]
    assert [with_hardware(3, "128k", n, 0x80).model for n in (0, 4, 7)] == [
        "16k",
        "plus2",
        "plus2a",
    ]
    assert with_hardware(3, "128k", 9).model == "pentagon"
    with pytest.raises(FormatError, match="does not emulate"):
        with_hardware(3, "128k", 10)


def with_creator(state, creator):
    data = encode(state, "x.szx")
    return opened(data[:8] + sized(b"CRTR", bytes(36) + creator) + data[data.index(b"Z80R") :])


def test_szx_from_early_libspectrum_has_a_and_f_swapped():
    versions = (b"libspectrum: 0.5.0", b"libspectrum: 0.5.1")
    assert [with_creator(snapshot("48k"), v).registers.af for v in versions] == [0x0201, 0x0102]


def test_szx_may_keep_a_halted_pc_on_the_halt_or_after_it():
    state = snapshot("48k", exact=True)
    assert with_creator(state, b"").registers.pc == 0x6788
    state.banks[5] = b"\x76" * 0x4000
    assert with_creator(state, b"").registers.pc == 0x6789


def test_losses_are_named_and_impossible_formats_refused():
    with pytest.warns(ZxWarning, match="cartridge and late timing"):
        encode(snapshot("ts2068", exact=True), "x.z80")
    with pytest.warns(ZxWarning, match="sound chip"):
        encode(snapshot("128k"), "x.sna")
    in_rom = snapshot("48k")
    in_rom.registers.sp = 0x4001
    for state, name in [
        (snapshot("zx81"), "x.szx"),
        (snapshot("ts2068"), "x.sna"),
        (in_rom, "x.sna"),
        (in_rom, "x.tap"),
    ]:
        with pytest.raises(FormatError, match=r"\.szx|\.zxstate"):
            encode(state, name)
    with pytest.raises(FormatError, match="version 3"):
        encode(snapshot("128k"), "x.z80", z80_version=1)


@pytest.mark.parametrize("suffix", ["z80", "sna", "szx", "zxstate"])
@pytest.mark.parametrize("fraction", [0.01, 0.5, 0.97])
def test_a_cut_off_snapshot_is_refused(suffix, fraction):
    data = encode(snapshot("48k"), f"x.{suffix}")
    with pytest.raises(FormatError, match=rf"^x\.{suffix}: "):
        opened(data[: int(len(data) * fraction)], f"x.{suffix}")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 3}, "later version"),
        ({"model": "c64"}, "model"),
        ({"port_fe": 256}, "port_fe"),
        ({"banks": {}}, "memory"),
        ({"registers": {"pc": -1}}, "pc"),
    ],
)
def test_a_state_file_is_checked(change, cause):
    state = json.loads(encode(snapshot("zx81"), "x.zxstate")) | change
    with pytest.raises(FormatError, match=cause):
        opened(json.dumps(state).encode())


def test_the_screen_is_the_one_on_show():
    assert encode(snapshot("48k"), "x.scr") == samples.bank(5)[:6912]
    assert encode(replace(snapshot("128k"), port_7ffd=8), "x.scr") == samples.bank(7)[:6912]
    assert len(encode(snapshot("ts2068"), "x.scr")) == 12289
    screen = opened(samples.bank(1)[:6912])
    assert screen == ScreenDump(samples.bank(1)[:6912])
    assert converted(screen, "tap").blocks[0].description == 'Bytes: "screen" CODE 16384,6912'


def test_a_cartridge_has_rom_ram_and_several_banks():
    a, b = b"a" * 0x2000, b"b" * 0x2000
    data = (
        struct.pack("9B", 0, 0, 0, 0, 0, 2, 1, 0, 0)
        + a
        + struct.pack("9B", 254, 0, 3, *[0] * 6)
        + b
    )
    dock = {4: Chunk(a, False), 5: Chunk(bytes(0x2000), True)}
    assert opened(data) == Cartridge(dock, {1: Chunk(b, True)})
    with pytest.raises(FormatError, match="cut off"):
        opened(data[:-1], "x.dck")


# The stored files were written by zxemu 1.0, and must open for ever. Never write them again.
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("48k-v1.z80", replace(snapshot("48k"), frame_tstates=69664)),
        ("128k-v2.z80", replace(snapshot("128k"), frame_tstates=69664)),
        ("plus3-v3.z80", snapshot("plus3")),
        (
            "128k.sna.gz",
            replace(snapshot("128k"), frame_tstates=69664, ay_selected=0, ay_registers=bytes(16)),
        ),
        ("ts2068-v1.5.szx", snapshot("ts2068", exact=True)),
        ("zx81-v1.zxstate", snapshot("zx81", exact=True)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_from_earlier_versions_open(name, expected):
    # Their extras are no machine's; tests/board resumes stored states that have real ones.
    assert replace(read(STORED / name).content, sections={}) == replace(expected, sections={})


def test_an_earlier_48k_sna_and_stored_tape_open():
    assert read(STORED / "48k.sna.gz").content.registers == snapshot("48k").registers
    tape = tape_from_bytes((STORED / "tape-v1.bin").read_bytes())
    assert tape.blocks[:-5] == opened(samples.every_tzx_block()).blocks
    assert samples.rom_data(tape)[-3:] == [samples.zx81_image(), b"\xff\xff", b"\xff\xff"]
