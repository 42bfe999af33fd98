"""Each rule of the audition, on a small program that is written to need it."""

import json

import pytest
from click.testing import CliRunner

import zxemu
from zxemu.basic import DIALECTS, detect_dialect, parse_listing
from zxemu.cli.info import command as info
from zxemu.formats.content import Listing
from zxemu.formats.tape.contents import Kind, Tape, spectrum_file
from zxemu.formats.writing import encode
from zxemu.launch.audition import stage
from zxemu.launch.building import listing_to_tape
from zxemu.models import MODELS

WAIT = "fb 76 18fc"  # EI, HALT, and again
PAGE = "01fd7f ed79"  # OUT (7FFD),A
# Stores 1 in bank 1 and 0 in bank 0, and leaves A as what bank 1 then holds.
TEST_BANKS = f"f3 3e11 {PAGE} 2100c0 3601 3e10 {PAGE} 3600 3e11 {PAGE} 7e"


def blocks_of(text, model="48k"):
    listing = Listing(name="game.bas", data=text.encode())
    return list(listing_to_tape(listing, MODELS[model], autorun=True, ram_k=None).blocks)


def code_file(code, address=32768):
    return spectrum_file(Kind.CODE, "code", bytes.fromhex(code), address)


@pytest.fixture
def tape(tmp_path):
    def write(blocks, suffix="tap"):
        path = tmp_path / f"game.{suffix}"
        path.write_bytes(encode(Tape(blocks), path.name))
        return path

    return write


@pytest.fixture
def game(tape):
    loader = '10 CLEAR 32767: LOAD ""CODE: RANDOMIZE USR 32768'
    return lambda code: tape(blocks_of(loader) + code_file(code))


@pytest.fixture
def zx81(tape):
    zxemu.Machine("zx81")  # skips without the ROM
    return lambda text: tape(blocks_of(text, "zx81"), "p")


def poked(code):
    """ZX81 BASIC that runs machine code from its first line."""
    data = bytes.fromhex(code)
    pokes = "".join(f"{10 + n} POKE {16514 + n},{byte}\n" for n, byte in enumerate(data))
    return f"1 REM {'X' * len(data)}\n2 FAST\n{pokes}90 SLOW\n91 RAND USR 16514\n92 GOTO 92"


def filling(address):
    return f"21{address & 255:02x}{address >> 8:02x} 0664 36aa 23 10fb"


@pytest.mark.parametrize(
    ("death", "seen"),
    [("c7", "resets"), ("76", "halts for good"), ("cf0a", 'stops with "B Integer out of range"')],
)
def test_a_tape_that_dies_without_128k_gets_it(game, death, seen):
    alive = len(bytes.fromhex(death))
    path = game(f"{TEST_BANKS} b7 20{alive:02x} {death} {WAIT}")
    zx = zxemu.open(path)
    assert zx.model == "128k"
    assert f"it {seen} on the ZX Spectrum 48K" in zx.model_reason
    facts = json.loads(CliRunner().invoke(info, [str(path), "--json"]).output)
    assert (facts["model"], facts["model_reason"]) == (zx.model, zx.model_reason)
    assert zxemu.open(path, "48k").model == "48k"


def test_a_tape_that_runs_is_left_as_if_it_had_not_been_tried(game):
    path = game(f"{TEST_BANKS} {WAIT}")
    zx, untried = zxemu.open(path), zxemu.open(path, "48k")
    assert (zx.model, zx.load_notes) == ("48k", ())
    assert (zx.tstates, zx.memory[:]) == (untried.tstates, untried.memory[:])


def test_a_tape_that_goes_on_filling_banks_gets_128k(game):
    fill = f"3e11 {PAGE} 2100c0 1101c0 010010 36aa edb0 3e10 {PAGE}"
    assert zxemu.open(game(f"{fill} fb 76 c30080")).model == "128k"


def test_usr0_mode_is_chosen_where_128_basic_loses_its_paging_code(tape):
    path = tape(blocks_of("10 FOR a=23296 TO 23330: POKE a,199: NEXT a: PRINT 6*7: PAUSE 0"))
    zx = zxemu.open(path, "128k")
    assert "USR 0 mode" in zx.model_reason
    zx.run_until(text="42")
    zx = zxemu.Machine("128k")
    zx.load(path)
    zx.run_until(text="42")


def test_music_is_preferred_only_when_asked_and_only_if_there_is_some(game):
    tune = "01fdff 3e08 ed79 06bf 3e0f ed79 06ff af ed79 06bf 14 ed51 fb 76 c30080"
    assert zxemu.open(game(tune)).model == "48k"
    assert zxemu.open(game(tune), prefer_music=True).model == "128k"
    after_enter = "3ebf dbfe 1f 38f9" + tune.replace("c30080", "c30780")
    assert zxemu.open(game(after_enter), prefer_music=True).model == "128k"
    assert zxemu.open(game(WAIT), prefer_music=True).model == "48k"


def test_a_loader_that_follows_its_code_is_loaded_first(tape):
    loader = blocks_of('10 CLEAR 64999: LOAD ""CODE: PRINT PEEK 65000: PAUSE 0')
    zx = zxemu.open(tape(code_file("2a" + "00" * 535, 65000) + loader))
    zx.run_until(text="42")
    assert zx.model == "48k"


def test_code_that_would_cover_the_stack_gets_a_clear(tape):
    zx = zxemu.open(tape(code_file("00" * 536, 65000)))
    assert zx.basic.wait_for_report().code == "0"
    assert "after CLEAR" in zx.model_reason


@pytest.mark.parametrize(
    "code",
    [
        f"3e0e d3f5 dbf6 {WAIT[:-4]} c30080",  # its joysticks
        f"3e02 cd3012 {WAIT}",  # its CHAN-OPEN
    ],
)
def test_a_tape_for_the_ts2068_gets_one(game, code):
    zxemu.Machine("ts2068")  # skips without the ROM
    assert zxemu.open(game(code)).model == "ts2068"


def test_when_nothing_works_it_says_what_was_seen_and_what_is_untried(game, monkeypatch):
    find_rom = stage.find_rom
    monkeypatch.setattr(
        stage, "find_rom", lambda name, folder: None if "2068" in name else find_rom(name, folder)
    )
    zx = zxemu.open(game("c7"))
    [note] = zx.load_notes
    assert zx.model == "48k"
    assert "it resets" in note
    assert "--model ts2068" in note


@pytest.mark.parametrize("line", [b"\x3f\xff\x02\x00\x7f\r", b"\x00\x0a\x06\x00\x7f1987\r"])
def test_a_copyright_notice_is_no_timex_keyword(line):
    assert detect_dialect(line) == "48k"
    reset = parse_listing(b"10 RESET #2", "a.bas", DIALECTS["ts2068"]).program
    assert detect_dialect(reset) == "ts2068"


@pytest.mark.parametrize(
    ("code", "addons", "has_ram_at_9000"),
    [
        ("", (), False),
        (filling(0x2000), ("lowram",), False),
        (filling(0x3000) + "3e31 ed47", ("chr128",), False),
        (filling(0x8400), ("qs-chars",), False),
        (filling(0x9000), (), True),
    ],
)
def test_a_zx81_gets_the_ram_that_its_program_fills(zx81, code, addons, has_ram_at_9000):
    zx = zxemu.open(zx81(poked(code + "c9")))
    zx.memory[0x9000] = 0x5A
    assert (zx.addons, zx.memory[0x9000] == 0x5A) == (addons, has_ram_at_9000)


def test_the_ram_that_is_asked_for_is_kept(zx81):
    zx = zxemu.open(zx81(poked(filling(0x9000) + filling(0x2000) + "c9")), ram=16)
    zx.memory[0x9000] = 0x5A
    assert (zx.addons, zx.memory[0x9000] == 0x5A) == (("lowram",), False)


def test_a_zx81_gets_the_ram_that_its_program_looks_for(zx81):
    path = zx81("10 POKE 9000,7\n20 IF PEEK 9000<>7 THEN PRINT X\n30 GOTO 30")
    assert zxemu.open(path).addons == ("lowram",)


@pytest.mark.parametrize(
    "line", ["IF PEEK 16389>103 THEN PRINT X", "DIM A$(9000)\n15 DIM B$(9000)"]
)
def test_ramtop_is_moved_for_a_program_that_needs_it(zx81, line):
    zxemu.open(zx81(f"10 {line}\n20 PRINT 6*7\n30 GOTO 30")).run_until(text="42", timeout=20)


def test_sound_and_colour_boards_are_fitted_only_when_preferred(zx81):
    path = zx81(poked("3e01 d30f 3c d30f 3c d30f 01ef7f ed78 c9"))
    assert zxemu.open(path).addons == ()
    assert zxemu.open(path, prefer_music=True).addons == ("chroma", "zonx")


@pytest.mark.parametrize(("line", "shown"), [("PRINT A(1)", "7"), ("DIM B(250)", "DONE")])
def test_a_zx80_keeps_its_variables_unless_they_do_harm(tmp_path, line, shown):
    zx = zxemu.Machine("zx80")
    zx.basic.enter(f'10 {line}\n20 PRINT "DONE"')
    zx.basic.execute("DIM A(200)\nLET A(1)=7")
    zx.save(tmp_path / "game.o")
    zxemu.open(tmp_path / "game.o", ram=1).run_until(text=shown, timeout=5)
