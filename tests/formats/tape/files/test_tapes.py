"""Reading, converting and adding to tape files."""

import struct
import subprocess

import pytest

from tests.formats import samples
from tests.formats.samples import BASIC, converted, opened, quietly, rom_data, sized, tap, tzx
from tests.outside import program
from zxemu.errors import FormatError, ZxError, ZxWarning
from zxemu.formats.reading import read
from zxemu.formats.tape.contents import (
    DataBlock,
    Header,
    Kind,
    Program,
    Tape,
    programs,
    spectrum_file,
)
from zxemu.formats.writing import append_blocks, encode, tape_from_bytes, tape_to_bytes

BLOCKS = samples.saved(0, b"hello", BASIC, 10, len(BASIC))
TAP = tap(*BLOCKS)
TZX = tzx(*map(samples.standard, BLOCKS))


def descriptions(data, name="file"):
    return [block.description for block in opened(data, name).blocks]


def test_save_makes_the_blocks_of_the_tap_specification():
    # Its example is SAVE "ROM" CODE 0,2.
    expected = "13000003524f4d20202020202020020000000080f10400fff3afa3"
    blocks = spectrum_file(Kind.CODE, "ROM", b"\xf3\xaf", 0, 0x8000)
    assert encode(Tape(blocks), "x.tap").hex() == expected
    assert Header.parse(blocks[0].data) == Header(3, b"ROM       ", 2, 0, 0x8000)


def test_programs_are_split_from_their_variables():
    data = tap(samples.block(0xFF, b"stray"), *samples.saved(0, b"p", BASIC + b"vars", 32768, 10))
    assert programs(opened(data)) == [Program("p", BASIC, b"vars", None)]
    assert programs(opened(samples.zx80_image()))[0].program == b"\x00\x0a\xfe\x2d\x2e\x76"
    assert programs(opened(samples.zx81_image(), "a b.p")) == [
        Program("A B", b"\x00\x0a\x04\x00\xea\x2d\x2e\x76", b"", None, "zx81")
    ]


def test_empty_headerless_and_unsound_blocks_are_kept():
    data = tap(b"", samples.block(7, b"abc"), b"\xff\1\2", b"\1", b"")
    assert descriptions(data, "x.tap") == [
        "Empty block", "Data, 3 bytes, flag 7", "Data, 1 byte (bad checksum)",
        "Fragment, 1 byte", "Empty block",
    ]  # fmt: skip
    assert encode(opened(data, "x.tap"), "x.tap") == data


def test_names_cannot_steer_a_terminal():
    data = tzx(
        b"\x30\6\x1b[2J\x9b\7", samples.standard(samples.saved(3, b"\x1b]0;`\x7f", b"", 0, 0)[0])
    )
    assert descriptions(data) == ["?[2J??", 'Bytes: "?]0;£©" CODE 0,0']


@pytest.mark.parametrize("suffix", ["tap", "tzx", "pzx"])
@pytest.mark.parametrize("filler", [b"\0", b"\x1a", b"\xff"])
def test_padding_is_ignored(suffix, filler):
    with pytest.warns(ZxWarning, match="padding"):
        assert rom_data(opened(encode(opened(TAP), f"x.{suffix}") + filler * 101)) == BLOCKS


@pytest.mark.parametrize("suffix", ["tap", "tzx", "pzx"])
def test_a_cut_off_last_block_leaves_the_rest(suffix):
    data = encode(opened(TAP), f"x.{suffix}")
    with pytest.warns(ZxWarning, match="game: its last block is cut off"):
        assert rom_data(opened(data[: data.index(BASIC) + 3], "game")) == BLOCKS[:1]
    with pytest.raises(FormatError, match="cut off"):
        opened(data[:20], f"game.{suffix}")


def test_unknown_blocks_are_skipped_and_named():
    with pytest.warns(ZxWarning, match="0x4B"):
        assert rom_data(opened(tzx(sized(b"\x4b", b"msx"), TZX[10:]))) == BLOCKS
    with pytest.warns(ZxWarning, match="inst"):
        assert samples.lengths(samples.pzx(sized(b"inst", b"?"), sized(b"PULS", b"\7\0")))[0] == 7


def test_tzx_is_written_back_block_for_block():
    original = opened(samples.every_tzx_block())
    assert converted(original, "tzx") == original
    assert original.blocks[0].description == "Title: Zed"
    assert encode(opened(TAP), "x.tzx") == TZX


def test_pzx_keeps_the_waveform_and_the_stops():
    original = opened(samples.every_tzx_block())
    copy = converted(original, "pzx")
    assert samples.waveform(copy) == samples.waveform(original)
    assert sum(window.stop for window in samples.windows(copy)) == 2
    assert copy.blocks[0].description == "Title: Zed"


def test_any_pzx_sound_survives_as_tzx():
    def bits(zero, one):
        head = struct.pack("<IHBB", 1 << 31 | 11, 945, len(zero), len(one))
        return sized(b"DATA", head + samples.words(*zero, *one) + b"\xa5\xe0")

    pulses = sized(b"PULS", samples.words(0, 9, 0x8003, 50, 0x8002, 0x8003, 5, 8))
    original = opened(samples.pzx(pulses, bits([10], [20, 30, 40]), bits([79, 0], [0, 79]), pulses))
    assert samples.waveform(converted(original, "tzx")) == samples.waveform(original)


@pytest.mark.parametrize("suffix", ["tap", "tzx", "pzx", "csw", "wav"])
def test_every_format_converts_back_to_the_same_tap(suffix):
    assert encode(converted(opened(TAP), suffix), "x.tap") == TAP
    pauses = [block.pause_ms for block in converted(converted(opened(TAP), suffix), "tzx").blocks]
    assert pauses == pytest.approx([1000, 1000], abs=1)


@pytest.mark.parametrize("suffix", ["tzx", "pzx", "csw", "wav"])
@pytest.mark.parametrize(
    ("image", "kind"), [(samples.zx80_image(), "o"), (samples.zx81_image(), "p")], ids=["o", "p"]
)
def test_zx8x_programs_convert_and_come_back(suffix, image, kind):
    assert encode(converted(opened(image + b"surplus"), suffix), f"x.{kind}") == image


def test_p81_keeps_names_and_several_programs():
    data = b"\x26\xa7" + samples.zx81_image() + b"\xa8" + samples.zx81_image(b"")
    assert [found.name for found in programs(opened(data))] == ["AB", "C"]
    assert encode(opened(data), "x.p81") == data
    with pytest.warns(ZxWarning, match="other 1 block"):
        assert encode(opened(data), "x.81") == samples.zx81_image()


def test_tap_says_what_it_loses_and_refuses_what_it_cannot_hold():
    with pytest.warns(ZxWarning, match=r"1 turbo block and 4 blocks of other sound and 2 stops"):
        encode(opened(samples.every_tzx_block() + samples.turbo(b"x")), "x.tap")
    for data, name in [
        (tzx(samples.tone(9, 99)), "x.tap"),
        (samples.zx80_image(), "x.tap"),
        (TAP, "x.p"),
        (TAP, "x.z80"),
        (TAP, "x"),
    ]:
        with pytest.raises(FormatError, match=name):
            encode(opened(data), name)


@pytest.mark.parametrize("suffix", ["tzx", "pzx"])
def test_skoolkit_reads_what_we_write(suffix):
    tape = pytest.importorskip("skoolkit.tape")
    parsed = getattr(tape, f"parse_{suffix}")(encode(opened(TAP), f"x.{suffix}"))
    assert [bytes(block.data) for block in parsed.blocks if block.data] == BLOCKS


@pytest.mark.parametrize("suffix", ["tzx", "csw"])
def test_we_read_what_tapeconv_writes(suffix, tmp_path):
    (tmp_path / "in.tap").write_bytes(TAP)
    subprocess.run([program("tapeconv"), "in.tap", f"out.{suffix}"], cwd=tmp_path, check=True)
    assert rom_data(read(tmp_path / f"out.{suffix}").content) == BLOCKS


@pytest.mark.parametrize("suffix", ["tzx", "pzx", "csw"])
def test_a_stored_tape_comes_back_exactly(suffix):
    with quietly():
        tape = converted(opened(samples.every_tzx_block()), suffix)
    tape = Tape([*tape.blocks, *opened(samples.zx81_image(), "name.p").blocks], "plus3")
    assert tape_from_bytes(tape_to_bytes(tape)) == tape


@pytest.mark.parametrize(
    ("name", "expected"), [("Side A.TAP", TAP), ("é.tzx", TZX)], ids=["tap", "tzx"]
)
def test_recording_creates_a_file_and_adds_to_it(name, expected, tmp_path):
    append_blocks(tmp_path / name, [DataBlock(BLOCKS[0])])
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes() + b"\x1a" * 50)
    append_blocks(tmp_path / name, [DataBlock(BLOCKS[1])])
    assert (tmp_path / name).read_bytes() == expected


@pytest.mark.parametrize(
    ("name", "old"),
    [
        ("x.tap", TAP[:-3]),
        ("x.tzx", TZX[:-3]),
        ("x.tap", TZX),
        ("x.tzx", b"my notes"),
        ("x.tap", b"my notes"),
        ("x.wav", TAP),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_recording_never_harms_a_file_it_cannot_extend(name, old, tmp_path):
    (tmp_path / name).write_bytes(old)
    with pytest.raises(FormatError):
        append_blocks(tmp_path / name, [DataBlock(BLOCKS[0])])
    assert (tmp_path / name).read_bytes() == old


def test_a_full_disk_leaves_the_old_recording(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "x.tap").write_bytes(TAP)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(ZxError, match="No space"):
        append_blocks(tmp_path / "x.tap", [DataBlock(BLOCKS[0])])
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [TAP]
