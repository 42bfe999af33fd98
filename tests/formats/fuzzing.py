"""What must hold for any bytes at all. The property tests use it, and so can a fuzzer:

pip install atheris && python -m tests.formats.fuzzing CORPUS_FOLDER -max_total_time=120
"""

import gzip
import sys
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path

SUFFIXES = "tap tzx pzx csw wav z80 sna szx zxstate dck o p p81 scr bas b80 b81 zip hex"
NAMES = [f"x.{suffix}" for suffix in SUFFIXES.split()]
STORED_TAPE = len(NAMES)


def seeds():
    """Small valid files, each behind a byte that chooses its name."""
    from tests.formats import samples
    from zxemu.formats.tape.contents import DataBlock, Tape
    from zxemu.formats.writing import encode, tape_to_bytes

    every = samples.opened(samples.every_tzx_block())
    short = Tape([DataBlock(b"\xff\1\xfe", 5, pilot_pulses=600)])
    zx80 = samples.opened(samples.zx80_image())
    sound = samples.sound_of(short, 8000) * 0.9
    with samples.quietly():
        recorded = samples.converted(short, "csw")
        mixed = Tape([*every.blocks, *zx80.blocks, *samples.converted(short, "pzx").blocks])
        files = [
            ("tap", samples.program_tap()),
            ("tzx", samples.every_tzx_block()),
            ("tzx", encode(zx80, "x.tzx")),
            ("pzx", encode(every, "x.pzx")),
            ("csw", plain_csw(encode(short, "x.csw"))),
            ("csw", plain_csw(encode(zx80, "x.csw"))),
            ("csw", encode(short, "x.csw")),
            ("wav", samples.wav(sound, 8000, "u1")),
            ("wav", samples.wav(sound[:200], 8000, "<f4")),
            ("wav", samples.wav(sound[:200], 8000, "24")),
            ("z80", encode(samples.snapshot("48k"), "x.z80", z80_version=1)),
            ("z80", encode(samples.snapshot("plus3"), "x.z80")),
            ("sna", encode(samples.snapshot("48k"), "x.sna")),
            ("szx", encode(samples.snapshot("ts2068", exact=True), "x.szx")),
            ("zxstate", encode(samples.snapshot("zx81", exact=True), "x.zxstate")),
            ("dck", b"\0\1\2" + bytes(6 + 0x2000)),
            ("o", samples.zx80_image()),
            ("p", samples.zx81_image()),
            ("p81", b"\xa6" + samples.zx81_image()),
            ("bas", b'10 DEF FN a(x)=x*1.5e3: PRINT "\\a\\{16}";BIN 11\n20 IF a THEN GO TO 10\n'),
            ("b80", b'10 PRINT "%A\\::";RND(6)\n20 REM \\7F\n'),
            ("b81", b'10 PRINT AT 1,2;"%A\\::"\n20 LET A=.5\n'),
            ("hex", b":020000040000FA\n:01800000C9B6\n:040000050000800077\n:00000001FF\n"),
            ("zip", samples.zipped({"a side 1.tap": samples.program_tap(), "b": b"10 CLS"})),
            ("zip", gzip.compress(samples.program_tap(), mtime=0)),
        ]
    records = zlib.decompress(tape_to_bytes(Tape([*mixed.blocks, *recorded.blocks]))[9:])
    named = [bytes([NAMES.index(f"x.{suffix}")]) + data for suffix, data in files]
    return [*named, bytes([STORED_TAPE]) + records]


def plain_csw(data):
    return data[:33] + b"\1" + data[34:52] + zlib.decompress(data[52:])


def check(case):
    """The bytes are refused with FormatError, or everything can be done with them."""
    from tests.formats.samples import quietly
    from zxemu.errors import FormatError
    from zxemu.formats.reading import Listing, parse
    from zxemu.formats.tape.contents import Tape
    from zxemu.formats.writing import tape_from_bytes
    from zxemu.launch.choosing import choose_model

    choice, data = sum(case[:1]) % (STORED_TAPE + 1), case[1:]
    with quietly(), suppress(FormatError):
        if choice == STORED_TAPE:
            return check_tape(tape_from_bytes(b"ZXETAPE\1\0" + zlib.compress(data)))
        opened = parse(data, NAMES[choice])
        model, _ = choose_model(opened)
        if isinstance(opened.content, Tape):
            check_tape(opened.content)
        elif isinstance(opened.content, Listing):
            check_listing(opened.content, model)
        else:
            check_conversions(opened.content, ["szx", "zxstate", "z80", "sna", "scr"])


def check_tape(tape):
    from tests.formats.samples import windows
    from zxemu import basic
    from zxemu.formats.tape.contents import programs
    from zxemu.formats.tape.playing.playback import next_rom_block, progress
    from zxemu.formats.writing import tape_from_bytes, tape_to_bytes

    assert all(block.description.isprintable() for block in tape.blocks)
    assert tape_from_bytes(tape_to_bytes(tape)) == tape
    for window in islice(windows(tape), 40):
        assert len(window.durations) == len(window.levels) and (window.durations > 0).all()
        assert 0 <= progress(tape, window.after) <= 1
        next_rom_block(tape, window.after)
    for found in programs(tape):
        dialect = basic.DIALECTS[found.model or basic.detect_dialect(found.program)]
        basic.list_program(found.program, dialect)
        basic.list_program(found.program, dialect, exact=True)
        basic.read_variables(found.variables, dialect)
    is_short = tape.start_tstates[-1] < 10**8
    check_conversions(tape, ["tap", "tzx", "p81", *["pzx", "csw"] * is_short])


def check_listing(listing, model):
    from zxemu import basic
    from zxemu.models import MODELS

    dialect = basic.DIALECTS[MODELS[model].dialect]
    basic.list_program(basic.parse_listing(listing.data, listing.name, dialect).program, dialect)


def check_conversions(content, suffixes):
    from zxemu.errors import FormatError
    from zxemu.formats.writing import encode

    for suffix in suffixes:
        with suppress(FormatError):
            encode(content, f"x.{suffix}")


if __name__ == "__main__":
    import atheris

    with atheris.instrument_imports(include=["zxemu"]):
        for number, seed in enumerate(seeds()):
            check(seed)
            (Path(sys.argv[1]) / f"seed-{number}").write_bytes(seed)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
