"""Files as they arrive: misnamed, packed, wrong or far too large. And the model for each."""

import gzip
import json
import struct
import subprocess
import sys
import tracemalloc
import zlib

import pytest
from click.testing import CliRunner

from tests.formats import samples
from tests.formats.samples import jump, loop, opened, quietly, sized, tone, tzx, zipped
from tests.outside import REPOSITORY, media
from zxemu.cli import main
from zxemu.errors import FormatError
from zxemu.formats.reading import parse, read
from zxemu.formats.tape.cassette import Position
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.playing.playback import next_pulses, next_rom_block
from zxemu.formats.tape.steering import Jump
from zxemu.formats.writing import encode
from zxemu.launch.choosing import choose_model

TAP = samples.program_tap()
MIB = 1 << 20


def only_text(value):
    return value if isinstance(value, str) else ""


def example(kind):
    if kind in ("tap", "tzx", "pzx", "csw", "wav"):
        return encode(opened(TAP), f"x.{kind}")
    if kind in ("z80", "sna", "szx", "zxstate"):
        return encode(samples.snapshot("48k"), f"x.{kind}")
    return {
        "o": samples.zx80_image(),
        "p": samples.zx81_image(),
        "p81": b"\xa6" + samples.zx81_image(),
        "dck": b"\0\2" + bytes(7) + b"r" * 0x2000,
        "listing": b"# A greeting\r\n10 PRINT 1\r\n",
    }[kind]


@pytest.mark.parametrize(
    "kind",
    [
        "tap",
        "tzx",
        "pzx",
        "csw",
        "wav",
        "z80",
        "sna",
        "szx",
        "zxstate",
        "o",
        "p",
        "p81",
        "dck",
        "listing",
    ],
)
def test_content_decides_the_format_whatever_the_name(kind):
    data = example(kind)
    names = [
        "no extension",
        "Él Juego.TAP",
        "x.z80",
        "x.Sna",
        "x.p",
        "x.o",
        "x.tzx",
        "x.scr",
        "x.bas",
    ]
    assert {parse(data, name).format for name in names} == {kind}
    assert parse(gzip.compress(data, 1), "x.gz").format == kind
    assert parse(zipped({"GAME": data}), "x.tap").format == kind


@pytest.mark.parametrize(
    ("names", "model", "expected"),
    [
        (["__MACOSX/._a.tap", "README.TXT", "a.scr", "dir/Zoë.TAP"], None, "Zoë.TAP"),
        (["Game - Side 2.tap", "Game - Side 1.tap"], None, "Game - Side 1.tap"),
        (["a (Side B).tzx", "b (Side A).tap"], None, "b (Side A).tap"),
        (["g10.tap", "g2.tap"], None, "g2.tap"),
        (["game128.tap", "game48.tap"], None, "game48.tap"),
        (["game128.tap", "game48.tap"], "+2", "game128.tap"),
        (["game (128K).tap", "game.tap"], "48k", "game.tap"),
        (["game.tap", "game.p"], "zx81", "game.p"),
        (["a.z80", "a.dsk", "b.tap"], None, "b.tap"),
        (["../../escape.tap"], None, "escape.tap"),
    ],
)
def test_a_zip_gives_its_best_member_and_says_so(names, model, expected):
    found = parse(zipped(dict.fromkeys(names, TAP)), "x.zip", model)
    assert found.name == expected
    assert expected in found.notes[0].partition("It also holds")[0]


def test_a_manual_with_numbered_lines_is_not_taken_for_the_program():
    data = zipped({"instructions.txt": b"1 Load the tape\n2 Play", "GAME.BIN": TAP})
    assert parse(data, "x.zip").format == "tap"


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "x.tap", "is empty"),
        (bytes(100), "x.tap", "no blocks"),
        (b"just some words", "x.tap", "not a tape"),
        (b"just some words", "x.tzx", "not a .tzx"),
        (b"just some words", "x.doc", "not a tape, snapshot"),
        (b"<!DOCTYPE html><html>", "x.tap", "web page"),
        (b"EXTENDED CPC DSK File\r\n", "x.tap", "cut off inside its header"),
        (b"\1" * 5000, "x.trd", "disk image"),
        (zipped({"x.udi": b"UDI!"}), "x.zip", "disk image"),
        (zipped({"readme.txt": b"1 hello"}), "x.zip", "no tape"),
        (zipped({"x.tap": TAP})[:-30], "x.zip", "cannot be unpacked"),
        (gzip.compress(TAP)[:-9], "x.gz", "cannot be unpacked"),
        (samples.zx80_image()[:-4], "x.o", "cut off"),
        (b"\1" * 200, "x.p", "not a ZX81 program"),
        (b"\1" * 200, "x.scr", "not a screen"),
        (tzx(jump(0)), "x.tzx", "for ever"),
        (tzx(tone(100), jump(-1)), "x.tzx", "for ever"),
        (tzx(loop(2, tone(9), jump(-2))), "x.tzx", "for ever"),
        (tzx(b"\x26\1\0\0\0"), "x.tzx", "for ever"),
    ],
    ids=only_text,
)
def test_a_bad_file_is_named_with_its_cause(data, name, cause):
    with quietly(), pytest.raises(FormatError, match=f"^{name}.*{cause}"):
        parse(data, name)


def test_a_deck_wound_into_an_endless_silence_reaches_the_end(monkeypatch):
    monkeypatch.setattr("zxemu.formats.tape.playing.playback._MAX_SILENT_BLOCKS", 1000)
    assert next_pulses(Tape([Jump(0)]), Position()) is None
    assert next_rom_block(Tape([Jump(0)]), Position()) is None


def peak_bytes(action):
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def bomb(kind):
    """A small file that unpacks to 256 MiB."""
    packer = zlib.compressobj(1, wbits=-15)
    piece = packer.compress(b"\1" * MIB) + packer.flush(zlib.Z_FULL_FLUSH)
    stream = piece * 256 + packer.flush()
    if kind == "gzip":
        return b"\x1f\x8b\x08" + bytes(7) + stream
    if kind == "csw":
        return example("csw")[:52] + b"\x78\1" + stream
    if kind == "szx":
        return example("szx") + sized(b"RAMP", b"\1\0\5\x78\1" + stream)
    stated_bytes = 256 * MIB if kind == "zip" else 100
    sizes = struct.pack("<HHIIIIH", 0, 8, 0, 0, len(stream), stated_bytes, 5)
    member = b"PK\3\4\x14\0" + sizes + b"\0\0x.tap" + stream
    entry = b"PK\1\2\x14\0\x14\0" + sizes + bytes(16) + b"x.tap"
    return (
        member + entry + struct.pack("<4s4HIIH", b"PK\5\6", 0, 0, 1, 1, len(entry), len(member), 0)
    )


@pytest.mark.parametrize("kind", ["zip", "lying zip", "gzip", "csw", "szx"])
def test_bombs_are_refused_without_unpacking_them(kind):
    data = bomb(kind)

    def refuse():
        with pytest.raises(FormatError, match="unpacked" if "lying" in kind else "limit"):
            parse(data, "x")

    assert peak_bytes(refuse) < 200 * MIB


def test_other_limits(tmp_path):
    nested = TAP
    for _ in range(4):
        nested = gzip.compress(nested)
    many_loops = tzx(*[loop(0xFFFF, b"\x22")] * 100)
    alphabet = sized(b"\x19", struct.pack("<H6xIBB", 0, 1, 0, 0) + bytes(257))
    for data in (nested, tzx(b"\x22" * 250_001), many_loops, tzx(alphabet * 400)):
        with pytest.raises(FormatError, match=r"limit|times over"):
            parse(data, "x")
    with pytest.raises(FormatError, match="6 hours"):
        encode(opened(tzx(loop(999, tone(0xFFFF, 0xFFFF)))), "x.wav")
    for start, size_mib in ((TAP, 64), (b"RIFF", 1024)):
        with (tmp_path / "sparse").open("wb") as file:
            file.write(start)
            file.truncate(size_mib * MIB + 1)
        with pytest.raises(FormatError, match=f"limit of {size_mib} MiB"):
            read(tmp_path / "sparse")


def test_playing_needs_no_more_memory_for_a_longer_block():
    def play(size_bytes):
        tape = opened(tzx(samples.turbo(bytes(size_bytes))))
        return peak_bytes(lambda: sum(1 for _ in samples.windows(tape)))

    assert play(100_000) < 1.5 * play(10_000)


def test_opening_a_tap_imports_no_heavy_library():
    script = f"import sys, zxemu.formats.reading as r; r.parse({TAP!r}, ''); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=REPOSITORY, text=True)
    assert not {"numpy", "numba", "zipfile", "zxemu.formats.tape.files.tzx"} & set(modules.split())


def line(statement):
    return samples.program_tap(b"\0\1" + samples.words(len(statement) + 1) + statement + b"\r")


def hardware(*verdicts):
    entries = b"".join(bytes([0, machine, verdict]) for machine, verdict in verdicts)
    return tzx(b"\x33" + bytes([len(verdicts)]) + entries, tone(9))


@pytest.mark.parametrize(
    ("data", "name", "model"),
    [
        (TAP, "x", "48k"),
        (TAP, "Game (1987)(128K).tap", "128k"),
        (TAP, "Game (48K-128K).tap", "48k"),
        (line(b'\xa4"abc"'), "PLAY", "128k"),
        (line(b'\xf5"\xa4\x7d"'), "the same codes in a string", "48k"),
        (line(b'\xdf\xb0"32765",a'), "OUT 32765", "128k"),
        (line(b"\x7da,b"), "SOUND", "ts2068"),
        (line(b'\xdf\xb0"255",a'), "OUT 255", "tc2048"),
        (hardware((1, 0), (3, 1)), "uses 128K features", "128k"),
        (hardware((0, 0), (1, 0), (3, 2)), "runs on all", "48k"),
        (hardware((1, 3), (5, 0)), "not on a 48K", "plus2a"),
        (hardware((0, 0), (1, 3)), "only on a 16K", "16k"),
        (hardware((3, 0), (0x0E, 3)), "128K only, not the Spanish 128", "128k"),
        (hardware((1, 0), (3, 0), (2, 3)), "48K and 128K, not issue 1", "48k"),
        (hardware((3, 1), (0x0E, 2), (1, 0)), "at its best on the English 128", "128k"),
        (hardware((2, 3)), "not issue 1", "48k"),
        (hardware((2, 0), (1, 3), (3, 3)), "only issue 1", "48k"),
        (hardware((1, 3)), "anything but a 48K", "128k"),
        (hardware((7, 0)), "Timex", "ts2068"),
        (samples.zx80_image(), "x", "zx80"),
        (encode(opened(samples.zx81_image()), "x.csw"), "x", "zx81"),
        (encode(samples.snapshot("plus3"), "x.z80"), "x", "plus3"),
        (example("dck"), "x", "ts2068"),
        (b"10 PRINT 1", "x.b81", "zx81"),
        (b"10 SOUND 1,2", "x.bas", "ts2068"),
    ],
    ids=only_text,
)
def test_the_model_is_chosen_from_the_file(data, name, model):
    assert choose_model(parse(data, name))[0] == model


@pytest.mark.parametrize(
    ("name", "model"),
    [
        *(
            (f"ts2068/{name}.tap", "ts2068")
            for name in ("cyberzone", "musicola", "soundes", "statescap", "wordcross")
        ),
        *(
            (f"ts2068/{name}", "tc2048")
            for name in ("hicols.tzx", "testtimexmode1.tap", "testtimexmode6.tap")
        ),
        ("spectrum/dreamwalker128.tzx", "128k"),
        ("spectrum/nirvana.tap", "48k"),
        ("tenliners/ascii-ascent.tap", "48k"),
    ],
)
def test_real_tapes_pick_their_model(name, model):
    assert choose_model(read(media(name)))[0] == model


def zxemu(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_info_and_convert(tmp_path):
    (tmp_path / "in.zip").write_bytes(zipped({"\x1b[2Jgame.tap": TAP}))
    assert "Took ?[2Jgame.tap" in zxemu("convert", tmp_path / "in.zip", tmp_path / "out.TZX").stderr
    assert "File:    ?[2Jgame.tap" in zxemu("info", tmp_path / "in.zip").stdout
    assert '0  Program: "hello" LINE 10' in zxemu("info", tmp_path / "out.TZX").stdout
    facts = json.loads(zxemu("info", tmp_path / "out.TZX", "--json").stdout)
    assert (facts["format"], facts["model"], facts["blocks"][0]["header"]["name"]) == (
        "tzx",
        "48k",
        "hello",
    )


@pytest.mark.parametrize(
    ("kind", "text"), [("szx", "PC  6789"), ("dck", "8K of ROM at 0000"), ("listing", "26 bytes")]
)
def test_info_describes_other_kinds(kind, text, tmp_path):
    (tmp_path / "x").write_bytes(example(kind))
    assert text in zxemu("info", tmp_path / "x").stdout


def test_a_failed_conversion_exits_2_and_keeps_the_old_file(tmp_path):
    (tmp_path / "x.tap").write_bytes(TAP)
    (tmp_path / "x.z80").write_bytes(b"precious")
    for source in ("x.tap", "missing.tap"):
        result = zxemu("convert", tmp_path / source, tmp_path / "x.z80")
        assert (result.exit_code, result.stderr[:7]) == (2, "zxemu: ")
    assert (tmp_path / "x.z80").read_bytes() == b"precious"
