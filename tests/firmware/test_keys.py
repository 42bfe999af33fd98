"""Keys, typing and joysticks."""

import string

import pytest

import zxemu
from tests.assembling import read_port, write_port
from tests.blank import blank
from zxemu.models import MODELS

SPECTRUMS = [name for name, model in MODELS.items() if model.ula]
HALF_ROWS = ["CAPS Z X C V", "A S D F G", "Q W E R T", "1 2 3 4 5"]
HALF_ROWS += ["0 9 8 7 6", "P O I U Y", "ENTER L K J H", "SPACE SYM M N B"]


def held(zx):
    rows = ((keys, read_port(zx, 0xFFFE ^ 0x100 << row)) for row, keys in enumerate(HALF_ROWS))
    return {
        key for keys, bits in rows for bit, key in enumerate(keys.split()) if not bits >> bit & 1
    }


def test_every_key_has_its_place():
    zx = blank("48k")
    for key in " ".join(HALF_ROWS).split():
        zx.key_down(key.lower())
        assert held(zx) == {key}
        zx.key_up(key)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("LEFT", "CAPS 5"),
        ("UP", "CAPS 7"),
        ("DELETE", "CAPS 0"),
        ("BREAK", "CAPS SPACE"),
        ("SHIFT", "CAPS"),
        ('"', "SYM P"),
    ],
)
def test_named_chords(name, keys):
    zx = blank("48k")
    zx.key_down(name)
    assert held(zx) == set(keys.split())


def test_what_cannot_be_typed_is_refused_before_anything_is(zx):
    before = zx.tstates
    with pytest.raises(zxemu.ZxError, match="cannot type 'é'"):
        zx.type("café")
    with pytest.raises(zxemu.ZxError, match="no key 'ESC'"):
        zx.press("ESC")
    assert zx.tstates == before


@pytest.mark.zx_models(*SPECTRUMS)
def test_every_character_arrives(zx):
    symbols = string.punctuation.replace('"', "").replace("^", "↑").replace("`", "£") + "©"
    if zx.model == "ts2068":
        symbols = symbols.translate(dict.fromkeys(map(ord, "{|}~©")))  # keywords there
    text = "aAbbb 0011" + symbols + "▘▚█"
    zx.basic.enter("FOR i=1 TO 500: NEXT i: INPUT a$")
    zx.type(text + "\n")
    zx.basic.wait_for_report()
    assert zx.basic.variables["a$"] == text


@pytest.mark.zx_models("zx80", "zx81")
def test_typing_waits_while_the_rom_computes(zx):
    text = "AAB 0011$(£:?)-+*/=><;,.▒▘"
    zx.basic.enter("10 FOR I=1 TO 300\n20 NEXT I\n30 INPUT A$\nRUN")
    zx.type(text + "\n")
    zx.basic.wait_for_report()
    assert zx.basic.variables["a$"] == text


@pytest.mark.parametrize(
    ("model", "keys"), [("48k", "p"), ("ts2068", "p"), ("zx80", "o"), ("zx81", "p")]
)
def test_typing_from_power_on(model, keys):
    zx = zxemu.Machine(model)
    zx.type(keys + "111*7\n")
    zx.run_until(text="777", timeout=1)


@pytest.mark.zx_models("48k", "128k", "zx81")
def test_typing_into_a_program_that_polls(zx):
    zx.basic.enter(
        '10 IF INKEY$="" THEN GOTO 10\n20 PRINT INKEY$;\n'
        '30 IF INKEY$<>"" THEN GOTO 30\n40 GOTO 10\nRUN'
    )
    zx.type("1122")
    assert zx.screen.text().split() == ["1122"]


@pytest.mark.zx_models("48k", "zx80", "zx81")
def test_presses_of_one_key_all_count(zx):
    for _ in range(4):
        zx.press("7")
    assert "7777" in zx.screen.text()


def test_kempston():
    zx, readings = blank("48k"), []
    for directions in ("right", "left", "down", "up", "fire", "up fire", ""):
        zx.joystick(1).set(*directions.split())
        readings.append(read_port(zx, 0x1F))
    assert readings == [1, 2, 4, 8, 16, 24, 0]
    assert read_port(blank("48k", joystick="cursor"), 0x1F, at=0) == 0xFF


@pytest.mark.parametrize(
    ("kind", "number", "keys"),
    [("sinclair", 1, "67890"), ("sinclair", 2, "12345"), ("cursor", 1, "58670")],
)
def test_sticks_that_are_keys(kind, number, keys):
    zx = blank("48k", joystick=kind)
    zx.key_down("A")
    for direction, key in zip(("left", "right", "down", "up", "fire"), keys, strict=True):
        zx.joystick(number).set(direction)
        assert held(zx) == {key, "A"}


def test_timex_sticks_at_their_port():
    zx = blank("ts2068")
    zx.joystick(1).set("up", "fire")
    zx.joystick(2).set("right")
    write_port(zx, 0xF5, 14)
    assert [read_port(zx, port) for port in (0x01F6, 0x02F6, 0x00F6)] == [0x7E, 0xF7, 0xFF]


@pytest.mark.zx_models("ts2068")
def test_timex_sticks_in_basic(zx):
    zx.joystick(1).set("down", "left")
    zx.joystick(2).set("fire")
    zx.basic.execute("PRINT STICK (1,1); STICK (2,1); STICK (1,2); STICK (2,2)")
    assert zx.screen.text().split()[0] == "6001"


def test_a_press_at_power_on_waits_for_the_rom():
    zx = zxemu.Machine("48k")
    zx.press("P")
    assert "PRINT" in zx.screen.text()


@pytest.mark.zx_models("48k", "128k", "ts2068", "zx81")
def test_inkey_never_sees_a_key_without_its_shift(zx):
    zx.basic.enter('10 LET k$=INKEY$\n20 IF k$="" THEN GO TO 10\n30 LET t$=t$+k$')
    zx.basic.enter('40 IF INKEY$<>"" THEN GO TO 40\n50 GO TO 10\n5 LET t$=""\nRUN')
    text = "A+B$" * 15
    zx.type(text)
    zx.run(seconds=1)
    assert zx.basic.variables["t$"] == text


def press_each(zx, keys):
    for key in keys:
        zx.press(key)
    zx.run(seconds=3)


@pytest.mark.zx_models("all")
@pytest.mark.parametrize("before", ["PRINT 7", "10 REM", "10 REM " + "X" * 400 + "\nLIST"])
def test_no_press_is_lost_while_the_editor_redraws(zx, before):
    zx.basic.execute(before)
    if zx.model == "zx80" and before == "PRINT 7":
        zx.press("SPACE")  # a ZX80 spends a key on clearing its report
    press_each(zx, "1234567")
    assert "1234567" in zx.screen.text()


@pytest.mark.zx_models("48k", "128k", "plus3", "ts2068", "zx81")
def test_no_press_is_lost_after_a_line_is_entered(zx):
    zx.basic.execute("\n".join(f"{n} REM {'X' * 60}" for n in range(2, 12)) + "\nCLS")
    press_each(zx, ["1", "ENTER", *"1234567"])
    assert "1234567" in zx.screen.text()


@pytest.mark.zx_models("48k", "128k", "ts2068")
def test_no_press_is_lost_in_a_long_input(zx):
    zx.basic.execute("10 INPUT a$")
    zx.basic.enter("RUN")
    zx.type("x" * 400)
    press_each(zx, [*"1234567", "ENTER"])
    assert zx.basic.variables["a$"] == "x" * 400 + "1234567"
