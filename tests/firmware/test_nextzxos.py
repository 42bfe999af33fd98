"""`zx.basic` and typing, through NextZXOS's editor."""

import pytest

import zxemu
from tests.outside import media
from zxemu.basic.next_basic import is_next_basic


@pytest.fixture(scope="module")
def at_menu():
    media("roms/enNextZX.rom")
    media("next/sd")
    zx = zxemu.Machine("next")
    zx.basic.wait_for_prompt()
    return zx


@pytest.fixture
def zx(at_menu):
    return at_menu.fork()


@pytest.mark.parametrize("text", ["LAYER 0", "PRINT %a", ".ls", "CLS: .cd x", "PRINT %REG 7"])
def test_nextbasic_is_told_by_its_syntax(text):
    assert is_next_basic(text)


@pytest.mark.parametrize("text", ["LET tile=1", 'PRINT "5%"', "REM on", "IF reg THEN STOP", "PRNT"])
def test_older_basic_is_not_taken_for_it(text):
    assert not is_next_basic(text)


@pytest.mark.parametrize("keys", ["", "m", "b", "c", "l", "nhalf a line"])
def test_lines_are_entered_from_any_menu_or_mode(zx, keys):
    zx.type(keys)
    zx.basic.enter('20 LET b$="x"\n10 LAYER 0: LET a=6*7')
    assert zx.basic.execute("RUN") == ("0", "OK", 20)
    assert zx.basic.variables == {"a": 42, "b$": "x"}
    assert zx.basic.listing() == '10 LAYER 0: LET a=6*7\n20 LET b$="x"\n'


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("PRINT 1/0", "Number too big"),
        ('LOAD "absent"', "File not found"),
        ("PROC absent()", "No DEFPROC"),
        (".nexload absent", "No such file or dir"),
    ],
)
def test_reports_have_the_systems_words(zx, command, message):
    with pytest.raises(zxemu.BasicError) as caught:
        zx.basic.execute(command)
    assert caught.value.message == message


def test_a_refused_line_leaves_nothing_behind(zx):
    with pytest.raises(zxemu.BasicError, match="refuses line 10"):
        zx.basic.enter("10 LAYER LAYER")
    zx.basic.execute("LET a=%REG 0")
    assert (zx.basic.listing(), zx.basic.variables) == ("", {"a": 10})


def test_typing_reaches_the_editor_input_and_inkey(zx):
    zx.type('n10 INPUT a$\n20 LET k$=INKEY$: IF k$="" THEN GO TO 20\nrun\nHello, all\nq')
    zx.basic.wait_for_report()
    assert zx.basic.variables == {"a$": "Hello, all", "k$": "q"}


def test_a_program_is_saved_to_tape_by_the_rom_and_by_zxemu(zx, tmp_path):
    zx.basic.enter("10 PRINT 1")
    zx.save(tmp_path / "a.tap")
    zx.tape.record_to(tmp_path / "b.tap")
    zx.basic.execute('SAVE "t:": SAVE "a"')
    line = b"\0\x0a\x09\0\xf51\x0e\0\0\1\0\0\r"
    assert [(tmp_path / name).read_bytes()[24:-1] for name in ("a.tap", "b.tap")] == [line] * 2


def test_pasting_enters_whole_lines(zx):
    from zxemu.firmware.pasting import takes_lines
    from zxemu.machine.machine import board_of

    zx.type("n")
    assert takes_lines(board_of(zx))
    zx.type("abc")
    assert not takes_lines(board_of(zx))


def test_the_multiface_opens_its_menu(zx):
    zx.basic.enter("10 GO TO 10\nRUN")
    zx.nmi()
    zx.run_until(text="Snapshot", timeout=3)
