"""The programs of ZXSpectrumNextTests for the DMA, the copper and the interrupts."""

import re

import numpy as np
import pytest

from tests.core.systems.next.test_board_pictures import colours, started, tap

GREEN, YELLOW = 4, 6


@pytest.mark.parametrize("name", ["!dma", "zilogDMA"])
def test_each_transfer_fills_just_its_squares(name):
    corners = colours(started(name))[55:240:8, 55:304:8]
    squares = (corners & 0o700 > 0) * 2 + (corners & 0o070 > 0) * 4 + (corners & 0o007 > 0)
    for top in (1, 9):
        for left, width in ((6, 4), (18, 4), (30, 1)):
            expected = np.full((4, width + 2), GREEN)
            expected[3, 1:-1] = YELLOW  # from a port
            assert np.array_equal(squares[top : top + 4, left - 1 : left + width + 1], expected)
    assert (squares[[6, 14], 13:22] == GREEN).all()


def test_the_zilog_mode_reads_back_and_takes_its_time_as_on_a_board():
    zx = started("zilogDMA")
    lines = zx.screen.text().splitlines()
    assert lines[7] == "3A3A1A03042A1A1A03D1041A1A03D508"
    assert lines[13].split() == ["1A1A6500FE", "1A", "1A650B0097FE00"]
    border = colours(zx)[:, 10]
    heights = np.diff(np.flatnonzero(np.diff(border)))
    assert list(heights[heights > 20]) == pytest.approx([6.5 * 8] * 2, abs=1.5)


def test_the_coppers_flags_and_line_are_where_a_board_has_them():
    zx = started("!Copper")
    picture = next(zx.frames(1)).image[::2].astype(int)[48:190]
    is_blue, is_yellow = (picture & 7) > (picture >> 6) + 1, (picture >> 6) > (picture & 7) + 1
    flags = np.zeros(picture.shape, bool)
    for x, y in ((1, 64), (65, 77), (248, 91), (-32, 105), (241, 118)):
        place = np.s_[y : y + 10, 96 + 2 * x : 112 + 2 * x]
        flags[place] = True
        assert list(is_yellow[place].sum(1)) == [2] * 4 + [16] * 2 + [2] * 4
        assert abs(is_yellow[place][0].argmax() - 5) <= 1  # a change shows at a whole pixel
    assert np.array_equal((is_blue | is_yellow)[:140], flags[:140])
    assert list(np.flatnonzero(is_blue[140]) - 96) == list(range(256, 384))
    assert zx.screen.text().count("03F3") == 2


def test_the_line_interrupt_marks_its_line():
    zx = started("linesIRQ")
    tap(zx, "Z")
    column = colours(zx)[:, 60]
    assert 200 in np.flatnonzero(column[240:] != column[287]) + 192


@pytest.mark.slow
def test_prefixes_hold_interrupts_back():
    text = started("int_skip", 350).screen.text()
    assert re.findall(r"\|(OK|ERR)", text) == ["OK"] * 4
    assert "per /INT signal:  2" in text
