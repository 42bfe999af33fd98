"""Our WORDSQUARE, checked on the printer's paper."""

import re

import numpy as np
import pytest

from tests.programs.playing import answer_pause, next_frame, paper, rows, wait_for_pause_0

pytestmark = pytest.mark.zx_models("ts2068")

DIRECTIONS = {(dy, dx) for dy in (-1, 0, 1) for dx in (-1, 0, 1)} - {(0, 0)}
WORDS = """ACCUMULATOR BORDER CASSETTE DISPLAY EDITOR FLASH GRAPHICS HALT INTERRUPT JOYSTICK
           KEYWORD LOADER MEMORY NUMBER OPCODE PRINTER QUOTE REGISTER STACK TIMEX"""


def start(zx):
    zx.load("wordsquare")
    zx.run_until(text="Press a key")
    assert re.search(r"re-creation of the program\s+that James Dupuy", zx.screen.text())
    zx.type(" ")
    zx.run_until(text="Word 1:")


def enter(zx, words, watch):
    zx.type("".join(word.lower() + "\n" for word in words) + "\n" * (len(words) < 20))
    zx.run_until(text="Y or N")
    zx.type("y" if watch else "n")


def grid_in(lines):
    return [line[1:21] for line in lines[1:21]]


def places(word, grid):
    """Each direction and list of cells in which the word can be read."""
    letters = {(y, x): letter for y, row in enumerate(grid) for x, letter in enumerate(row)}
    for y, x in letters:
        for dy, dx in DIRECTIONS:
            cells = [(y + n * dy, x + n * dx) for n in range(len(word))]
            if all(letters.get(cell) == letter for cell, letter in zip(cells, word, strict=True)):
                yield (dy, dx), cells


def printed_grid(zx, words):
    """Print the puzzle, and check that every word is both listed and hidden on the paper."""
    wait_for_pause_0(zx, timeout=600)
    zx.printer.clear()
    answer_pause(zx, "p")
    lines = zx.printer.text().split("\n")
    grid = grid_in(lines)
    assert all(re.fullmatch("[A-Z]{20}", row) for row in grid), lines
    assert [line for line in lines[25:] if line] == words
    assert [word for word in words if not any(places(word, grid))] == []
    return grid


def inverse_cells(dots):
    """The top line of a letter is clear, unless it is in inverse."""
    return {(y, x) for y, x in np.argwhere(dots[8:168:8, 8:168:8]).tolist()}


def test_every_word_entered_is_found_on_the_paper(zx):
    words, directions, grids = WORDS.split(), set(), []
    start(zx)
    enter(zx, words, watch=False)
    while len(grids) < 2 or (directions != DIRECTIONS and len(grids) < 8):
        grids.append(grid := printed_grid(zx, words))
        assert grid == grid_in(rows(zx))
        directions |= {direction for word in words for direction, _ in places(word, grid)}
        zx.press("m")
    assert grids[0] != grids[1]
    assert directions == DIRECTIONS


@pytest.mark.parametrize("watch", [True, False])
def test_the_words_are_seen_going_in_only_if_asked(zx, watch):
    words = ["SINCLAIR", "TIMEX"]
    start(zx)
    enter(zx, words, watch)
    zx.run_until(text="Filling the gaps")
    grid = grid_in(rows(zx))
    assert [any(places(word, grid)) for word in words] == [watch, watch]
    assert watch or not "".join(grid).strip()


def test_the_answers_are_revealed_printed_and_hidden_again(zx):
    words = ["SPECTRUM", "RAINBOW", "RUBBER"]
    start(zx)
    enter(zx, words, watch=False)
    grid = printed_grid(zx, words)
    assert not inverse_cells(zx.printer.image)
    puzzle = next_frame(zx).image

    answer_pause(zx, "a")
    answers = {cell for word in words for _, cells in places(word, grid) for cell in cells}
    assert inverse_cells(paper(next_frame(zx).image) == 0) == answers
    printed_grid(zx, words)
    assert inverse_cells(zx.printer.image) == answers

    answer_pause(zx, "a")
    assert (next_frame(zx).image == puzzle).all()


def test_twenty_words_of_twenty_letters_still_fit(zx):
    # The first ten cross each other easily, which leaves the rest no clear line.
    words = [("A" * 9 + letter).ljust(20, "A") for letter in "BCDEFGHIJK"]
    words += [letter * 20 for letter in "LMNOPQRSTU"]
    start(zx)
    enter(zx, words, watch=False)
    grid = printed_grid(zx, words)
    assert all(word in grid or word[::-1] in grid for word in words)


def test_bad_words_are_refused_and_nothing_is_lost(zx):
    start(zx)
    zx.type("it's\n")
    for typed, complaint in [
        ("", "needs two words"),
        ("r2d2", "Letters only"),
        ("a", "2 to 20 letters"),
        ("its", "have that one already"),
        ("x" * 21, "2 to 20 letters"),
        ('"', "Letters only"),
    ]:
        zx.type(typed + "\n")
        zx.run_until(text=re.compile(complaint + r".*\nWord 2:"), timeout=10)
    zx.press("DOWN")  # which would stop a bare INPUT LINE
    enter(zx, ["A MUCH-LONGER ONE"], watch=False)
    printed_grid(zx, ["ITS", "AMUCHLONGERONE"])


def test_new_words_replace_the_old_and_q_quits(zx):
    start(zx)
    enter(zx, ["FIRST", "SECOND", "THIRD"], watch=True)
    wait_for_pause_0(zx)
    answer_pause(zx, "x")  # no command
    zx.type("n")
    enter(zx, ["UP", "DOWN"], watch=True)
    printed_grid(zx, ["UP", "DOWN"])
    zx.type("q")
    zx.run_until(text="0 OK")
