"""Pasting at the prompt, and elsewhere."""

import pytest

import zxemu
from zxemu.firmware.basic import RefusedLine
from zxemu.firmware.pasting import pasting, takes_lines
from zxemu.machine.machine import board_of
from zxemu.models import MODELS

every_model = pytest.mark.parametrize("model", MODELS)


def at_prompt(model):
    zx = zxemu.Machine(model)
    zx.basic.wait_for_prompt()
    return zx


def paste(zx, text):
    for _ in pasting(board_of(zx), text):
        zx.run(frames=1)


@every_model
def test_lines_are_entered_and_input_is_typed(model):
    zx = at_prompt(model)
    paste(zx, '10 PRINT "HELLO"\r\n\n20 INPUT A')
    assert zx.basic.listing().split() == ["10", "PRINT", '"HELLO"', "20", "INPUT", "A"]
    paste(zx, "RUN\n4")
    assert not takes_lines(board_of(zx))
    paste(zx, "2\n")
    zx.basic.wait_for_report()
    assert (zx.basic.variables["a"], takes_lines(board_of(zx))) == (42, True)


@every_model
def test_a_line_that_was_begun_is_not_lost(model):
    zx = at_prompt(model)
    zx.basic.enter("1 REM")
    zx.type("2")
    before = zx.tstates
    assert (takes_lines(board_of(zx)), zx.tstates) == (False, before)


def test_a_refused_line_is_named_and_ends_the_paste():
    zx = at_prompt("48k")
    with pytest.raises(RefusedLine, match="line 20"):
        paste(zx, "10 CLS\n20 PRINT )\n30 CLS")
    assert zx.basic.listing().split() == ["10", "CLS"]
