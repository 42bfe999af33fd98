"""The two ten-liners, played under NextZXOS. Its RND is its own, so the levels differ."""

import pytest

from tests.outside import media
from tests.programs.playing import BLUE, RED, answer_pause, rows
from tests.programs.test_ten_liners import (
    colours,
    first_step_to_the_lift,
    play_word,
    scores,
    start,
)
from zxemu import Machine


@pytest.fixture
def zx():
    media("roms/enNextZX.rom")
    media("next/sd")
    return Machine("next")


def test_ascii_ascent_is_played_to_level_2(zx):
    start(zx, "ascii-ascent")
    for _ in range(80):
        answer_pause(zx, first_step_to_the_lift(zx))
        if zx.basic.variables["l"] != 1:
            break
    assert rows(zx)[0].startswith("L2")
    assert zx.basic.variables["h"] > 0


def test_letterpress_scores_and_steals(zx):
    start(zx, "zx-letterpress")
    corner = [(0, 0), (1, 0), (0, 1)]
    play_word(zx, [*corner, (1, 1)])
    assert scores(zx) == [4, 0]
    play_word(zx, [*corner, (0, 2)])
    assert scores(zx) == [2, 3]
    assert colours(zx, corner) == [(BLUE, False), (RED, False), (RED, False)]
