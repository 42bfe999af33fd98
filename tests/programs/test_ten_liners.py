"""Matthew Begg's ASCII Ascent and ZX Letterpress, played on every Spectrum."""

from collections import deque

import numpy as np
import pytest
from PIL import Image

from tests.outside import media
from tests.programs.playing import (
    BLUE,
    GREEN,
    RED,
    SPECTRUMS,
    WHITE,
    answer_pause,
    next_frame,
    paper,
    rows,
    wait_for_pause_0,
)

pytestmark = pytest.mark.zx_models(*SPECTRUMS)

SCREENSHOT_SCALE = 6
STEPS = {"UP": (-1, 0), "DOWN": (1, 0), "LEFT": (0, -1), "RIGHT": (0, 1)}
BOARD_TOP, BOARD_LEFT = 8, 13


def start(zx, name):
    media(f"tenliners/{name}.tap")
    zx.load(name)
    wait_for_pause_0(zx)


def without_black_margins(pixels):
    ys, xs = pixels.any(axis=2).nonzero()
    return pixels[ys.min() : ys.max() + 1, xs.min() : xs.max() + 1]


def first_step_to_the_lift(zx):
    """By a breadth-first search around the walls. Monsters in the way get fought."""
    lines, variables = rows(zx), zx.basic.variables
    here, lift = (variables["y"], variables["x"]), (variables["ey"], variables["ex"])
    first_steps, queue = {here: None}, deque([here])
    while lift not in first_steps:
        place = queue.popleft()
        for key, (dy, dx) in STEPS.items():
            y, x = int(place[0] + dy), int(place[1] + dx)
            if 1 <= y <= 20 and 0 <= x <= 31 and lines[y][x] != "_" and (y, x) not in first_steps:
                first_steps[y, x] = first_steps[place] or key
                queue.append((y, x))
    return first_steps[lift]


def test_ascii_ascent_after_one_step_right_is_the_authors_screenshot(zx):
    screenshot = Image.open(media("tenliners/ascii-ascent-screenshot-2.png")).convert("RGB")
    start(zx, "ascii-ascent")
    answer_pause(zx, "RIGHT")
    # His emulator's red is not quite ours, so compare which of red, green and blue are lit.
    expected = without_black_margins(np.asarray(screenshot) > 127)
    actual = without_black_margins(zx.screen.pixels > 127)
    assert np.array_equal(actual.repeat(SCREENSHOT_SCALE, 0).repeat(SCREENSHOT_SCALE, 1), expected)
    assert zx.screen.cell(0, 0).bright


def test_ascii_ascent_is_played_to_level_2(zx):
    start(zx, "ascii-ascent")
    for _ in range(80):
        answer_pause(zx, first_step_to_the_lift(zx))
        if zx.basic.variables["l"] != 1:
            break
    assert zx.basic.variables["l"] == 2
    assert zx.basic.variables["h"] > 0
    assert rows(zx)[0].startswith("L2")
    assert "".join(rows(zx)).count("b") == 2  # as the author's guide to the levels says


def play_word(zx, tiles):
    letters = [row[BOARD_LEFT : BOARD_LEFT + 5] for row in rows(zx)[BOARD_TOP : BOARD_TOP + 5]]
    for y, x in tiles:
        down, right = (int(to + 2 - zx.basic.variables[v]) for to, v in ((y, "y"), (x, "x")))
        answer_pause(zx, *"d" * down, *"e" * -down, *"p" * right, *"o" * -right, "m")
    assert "".join(letters[y][x] for y, x in tiles) in "".join(rows(zx)[1:3])
    answer_pause(zx, "ENTER")


def scores(zx):
    return [int(row[:3]) for row in rows(zx)[1:3]]


def colours(zx, tiles):
    cells = [zx.screen.cell(BOARD_TOP + y, BOARD_LEFT + x) for y, x in tiles]
    return [(cell.paper, cell.bright) for cell in cells]


def test_letterpress_scores_steals_protects_and_ends_green(zx):
    start(zx, "zx-letterpress")
    corner = [(0, 0), (1, 0), (0, 1)]
    play_word(zx, [*corner, (1, 1)])  # the cursor is left on the last, and colours it
    assert scores(zx) == [4, 0]
    assert colours(zx, corner) == [(BLUE, True), (BLUE, False), (BLUE, False)]

    play_word(zx, [*corner, (0, 2)])
    assert scores(zx) == [2, 3]
    assert colours(zx, corner) == [(BLUE, False), (RED, False), (RED, False)]
    assert next_frame(zx).image[0, 0] == WHITE

    board = [(y, x if y % 2 == 0 else 4 - x) for y in range(5) for x in range(5)]
    play_word(zx, [tile for tile in board if tile not in [*corner, (1, 1), (0, 2)]])
    assert scores(zx) == [22, 3]
    border = next_frame(zx).image.copy()
    paper(border)[:] = GREEN
    assert (border == GREEN).all()
