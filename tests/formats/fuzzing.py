"""What must hold for any bytes at all. The property tests use it, and so does fuzzer.py."""

import gzip
import struct
import zlib
from contextlib import suppress
from itertools import islice

SUFFIXES = (
    "tap tzx pzx csw wav z80 sna szx zxstate dck o p p81 scr bas b80 b81 zip hex dsk trd scl rzx"
    " nex"
)
NAMES = [f"x.{suffix}" for suffix in SUFFIXES.split()]
STORED_TAPE = len(NAMES)


def seeds():
    """Small valid files, each behind a byte that chooses its name."""
    from tests.formats import next_programs, samples
    from tests.formats.disk import samples as disks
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
            ("dsk", disks.odd_dsk()),
            ("dsk", disks.standard_dsk()),
            ("dsk", encode(disks.with_files("plus3"), "x.dsk")[:0x3A00]),
            ("trd", encode(disks.with_files("beta"), "x.trd")[:0x1400]),
            ("scl", encode(disks.with_files("beta"), "x.scl")),
            ("nex", next_programs.nex({5: b"\xc9"})),
            ("nex", next_programs.nex({}, version="1.3", screens=0x42, later_screen=3)),
            ("rzx", encode(samples.replay(), "x.rzx")),
            ("rzx", plain_rzx(samples.replay())),
        ]
    records = zlib.decompress(tape_to_bytes(Tape([*mixed.blocks, *recorded.blocks]))[9:])
    named = [bytes([NAMES.index(f"x.{suffix}")]) + data for suffix, data in files]
    return [*named, bytes([STORED_TAPE]) + records]


def plain_csw(data):
    return data[:33] + b"\1" + data[34:52] + zlib.decompress(data[52:])


def plain_rzx(replay):
    """Its first snapshot and a few frames, unpacked, so that changing one byte gets somewhere."""
    from zxemu.formats.replay.rzx import read_snapshot
    from zxemu.formats.writing import encode

    first = replay.stretches[0]
    snapshot, frames = encode(read_snapshot(first.snapshot), "x.z80"), first.frames[:20]
    ins = b"".join(struct.pack("<HH", fetches, len(ins)) + ins for fetches, ins in frames)
    return (
        b"RZX!\0\x0d\0\0\0\0"
        + struct.pack("<BII4sI", 0x30, 17 + len(snapshot), 0, b"z80", len(snapshot))
        + snapshot
        + struct.pack("<BIIxII", 0x80, 18 + len(ins), len(frames), 0, 0)
        + ins
    )


def check(case):
    """The bytes are refused with FormatError, or everything can be done with them."""
    from tests.formats.samples import quietly
    from zxemu.errors import FormatError
    from zxemu.formats.content import NextProgram
    from zxemu.formats.disk.contents import Disk
    from zxemu.formats.reading import Listing, parse
    from zxemu.formats.replay.contents import Replay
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
        elif isinstance(opened.content, Disk):
            check_disk(opened.content, zlib.crc32(data))
        elif isinstance(opened.content, Replay):
            check_replay(opened.content)
        elif isinstance(opened.content, NextProgram):
            check_next_program(opened.content)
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


def read_back(content, suffix):
    """Writing may be refused, but what is written must open."""
    from zxemu.errors import FormatError
    from zxemu.formats.reading import parse
    from zxemu.formats.writing import encode

    data = encode(content, f"x.{suffix}")
    try:
        return parse(data, f"x.{suffix}").content
    except FormatError as error:
        raise AssertionError("our own file is refused") from error


def check_disk(disk, choice):
    """`choice` picks one of the costly checks."""
    from zxemu import basic
    from zxemu.cli.disk_info import disk_facts, disk_lines
    from zxemu.formats.disk import filing
    from zxemu.formats.tape.header import Header, Kind
    from zxemu.launch.mastering import disk_of

    match choice % 8:
        case 0:
            assert all(line.isprintable() for line in disk_lines(disk_facts(disk)))
        case 1:
            assert filing.catalogue(read_back(disk, "dsk")) == filing.catalogue(disk)
        case 2:
            read_back(disk, "trd")
        case 3:
            read_back(disk, "scl")
        case 4:
            disk_of(filing.tape_of(disk), disk.system)
        case 5:
            header = Header(Kind.CODE, b"", 3, 0, 0)
            filing.FILING_SYSTEMS[disk.system].add_file(disk, "NEW", header, b"new")
        case _:
            for found in filing.programs(disk)[:2]:
                basic.list_program(found.program[:2000], basic.DIALECTS["48k"])


def check_replay(replay):
    from zxemu.formats.replay.rzx import read_snapshot

    assert read_back(replay, "rzx") == replay
    for stretch in replay.stretches[1:4]:
        if stretch.snapshot:
            read_snapshot(stretch.snapshot)


def check_next_program(program):
    assert len(program.data) >= 512 + len(program.banks) * 0x4000 + program.extra_bytes
    assert max((*program.banks, program.entry_bank)) < 112
    check_conversions(program, ["szx", "tap"])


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
