"""Lines typed key by key into the real editors give the bytes that the tokeniser gives."""

import re

import pytest

from tests.basic.helpers import machine, program_of
from tests.outside import media
from zxemu.basic import DIALECTS, split_lines
from zxemu.basic.keyboards import KEYBOARDS
from zxemu.basic.lines import without_hidden_numbers
from zxemu.firmware.basic import stored_program
from zxemu.models import MODELS

NUMBERS = "10 PRINT 0;.5;1.0;65535;65536;3.14159265;1E9;2.5E-7;007\n"
SPECTRUM = '''\
20 DEF FN a(x,y$)=x*LEN y$: DEF FN b()=-1
30 IF a1<=BIN 101 OR BIN THEN GO TO 5e1: REM 12 x
40 PRINT AT 1,2; INK 3;"9 £""";a$(2 TO )
'''
LISTINGS = {
    "48k": NUMBERS + SPECTRUM,
    "tc2048": NUMBERS,
    "ts2068": NUMBERS + "20 ON ERR GO TO 10: SOUND 8,FREE;1,STICK (1,2)\n",
    "zx80": '10 IF A1>2**3 THEN PRINT CHR$(38);"(A,B)▞"\n20 REM A-B 1\n30 FOR I=1 TO 9\n',
    "zx81": NUMBERS + '20 IF A1<=2**3 THEN PRINT AT 1,2;"A""1";RND\n30 REM 1 A\n',
}


def chords_for(legend, dialect):
    """The key presses that give a keyword or a character, from the legends on the keys."""
    keyboard = KEYBOARDS[dialect]
    shift = keyboard.shift
    extend = ("CAPS", "SYM") if shift == "CAPS" else ("SHIFT", "ENTER")
    for name, key in keyboard.keys.items():
        plain = key.character.lower() if shift == "CAPS" else key.character
        ways = {
            key.extended_symbol: [extend, ("SYM", name)],
            key.extended: [extend, (name,)],
            key.symbol: [("SYM", name)],
            key.shifted or key.character: [(shift, name)],
            key.keyword: [(name,)],
            plain: [(name,)],
        }
        if legend in ways:
            return ways[legend]
    raise AssertionError(f"no key gives {legend}")


def type_program(zx, program, dialect):
    legends = DIALECTS[dialect].characters | DIALECTS[dialect].keywords
    for line in split_lines(program, DIALECTS[dialect]):
        typed = [legends[code] for code in without_hidden_numbers(line.body, DIALECTS[dialect])]
        for legend in [*str(line.number), *typed]:
            for chord in chords_for(legend, dialect):
                zx.press(*chord)
        zx.press("ENTER")
        zx.basic.wait_for_prompt()


@pytest.mark.parametrize("model", LISTINGS)
def test_typed_lines(model):
    zx, dialect = machine(model), MODELS[model].dialect
    program = program_of(LISTINGS[model], dialect)
    type_program(zx, program, dialect)
    assert without_placeholders(stored_program(zx._board)[0]) == without_placeholders(program)


def without_placeholders(program):
    """The five bytes after a DEF FN parameter are whatever was in memory."""
    return re.sub(rb"(?s)(?<=[a-z$]\x0e).{5}(?=[,)])", bytes(5), program)


@pytest.mark.parametrize("model", ["128k", "plus3"])
def test_lines_spelled_out_in_the_128k_editor(model):
    zx = machine(model)
    zx.press("DOWN")
    zx.press("ENTER")
    listing = NUMBERS + '20 if total>=1 then play "a":goto 10\n'
    for line in listing.splitlines(keepends=True):
        zx.basic.wait_for_prompt()
        zx.type(line)
    zx.basic.wait_for_prompt()
    assert stored_program(zx._board)[0] == program_of(listing, "128k")


def test_a_whole_ten_liner_typed_in():
    zx = machine("48k")
    program = program_of(media("tenliners/zx-letterpress-listing.txt").read_bytes())
    type_program(zx, program, "48k")
    assert without_placeholders(stored_program(zx._board)[0]) == without_placeholders(program)
