"""Our Spellbug, played from what is on the screen."""

import re

import numpy as np
import pytest

from tests.outside import REPOSITORY
from tests.programs.playing import WHITE, next_frame, paper, rows, wait_for_pause_0

pytestmark = pytest.mark.zx_models("ts2068")

ENTRIES = re.findall(
    r'^[89]\d+ DATA "(.*)","(.*)"$',
    (REPOSITORY / "tapes/spellbug/spellbug.bas").read_text(encoding="utf-8"),
    re.MULTILINE,
)
WORD_FOR_CLUE = {clue: word for word, clue in ENTRIES}
FONT = 0x3C00


def start(zx):
    zx.load("spellbug")
    zx.run_until(text="Joystick: press FIRE")
    zx.run(frames=10)


def start_by_keyboard(zx, clues=True):
    start(zx)
    zx.press("SPACE", frames=10)
    zx.run_until(text="Without:")
    zx.run(frames=10)
    zx.press("SPACE" if clues else "n", frames=10)


def push(zx, stick, direction):
    zx.joystick(stick).set(direction)
    zx.run(frames=12)
    zx.joystick(stick).set()
    zx.run(frames=24)


def giant_letters(zx):
    """The eight plots, read by taking each character cell as a dot of the ROM's font."""
    inked = (paper(next_frame(zx).image)[:128] != WHITE).reshape(16, 8, 32, 8).any(axis=(1, 3))
    plots = inked.reshape(2, 8, 4, 8).swapaxes(1, 2).reshape(8, 8, 8)
    plots[:, 7] = False  # where the bug walks
    font = {bytes(zx.memory[FONT + 8 * code :][:8]): chr(code) for code in (32, *range(65, 91))}
    return "".join(font[np.packbits(plot).tobytes()] for plot in plots)


def read_puzzle(zx, number):
    zx.run_until(text=re.compile(rf"(?s)Word {number} of 5.*(press ENTER|in order)"))
    zx.run(frames=10)
    word, letters = WORD_FOR_CLUE[rows(zx)[18].strip()], giant_letters(zx)
    assert sorted(letters) == sorted(word.ljust(8))
    assert letters.replace(" ", "") != word
    return word, letters


def steer(zx, stick, plot, target):
    for direction, steps in (("down", target // 4 - plot // 4), ("right", target % 4 - plot % 4)):
        for _ in range(abs(steps)):
            push(zx, stick, direction if steps > 0 else {"down": "up", "right": "left"}[direction])


def test_the_title_is_magnified_and_every_word_is_counted(zx):
    start(zx)
    assert giant_letters(zx) == "SPELLBUG"
    assert re.search(r"re-creation of a 1984 game\s+from CATS Library Tape 10", zx.screen.text())
    assert zx.basic.variables["words"] == len(ENTRIES) == len(WORD_FOR_CLUE) > 40
    assert all(re.fullmatch("[A-Z]{3,8}", word) and len(clue) <= 32 for word, clue in ENTRIES)


def test_a_game_won_by_keyboard(zx):
    start_by_keyboard(zx)
    words = set()
    for number in range(1, 6):
        word, _ = read_puzzle(zx, number)
        words.add(word)
        zx.type((word.lower() if number % 2 else word) + "\n")
        zx.run_until(text=f"Score {number}")
        assert (giant_letters(zx) == " " * 8) == (number % 2 == 1)  # gobbled, or left to vanish
    zx.run_until(text="You spelled 5 out of 5")
    assert len(words) == 5


@pytest.mark.parametrize("stick", [1, 2])
def test_a_round_won_by_joystick(zx, stick):
    start(zx)
    push(zx, stick, "fire")
    zx.run_until(text="Without:")
    push(zx, stick, "fire")
    word, letters = read_puzzle(zx, 1)
    push(zx, stick, "up")  # the edges hold the bug in
    push(zx, stick, "left")

    plot = next(at for at, letter in enumerate(letters) if letter not in (" ", word[0]))
    steer(zx, stick, 0, plot)
    push(zx, stick, "fire")
    zx.run_until(text="Tries 2", timeout=2)
    zx.run(frames=40)

    for count, letter in enumerate(word, 1):
        steer(zx, stick, plot, plot := letters.index(letter))
        push(zx, stick, "fire")
        zx.run_until(lambda: rows(zx)[20][12:20].rstrip() == word[:count], timeout=5)  # noqa: B023
        zx.run(frames=10)
        letters = letters.replace(letter, " ", 1)
        assert giant_letters(zx) == letters
    zx.run_until(text="Score 1", timeout=2)


def test_eight_calls_at_65000_make_the_screen_vanish(zx):
    start_by_keyboard(zx)
    word, _ = read_puzzle(zx, 1)
    zx.type(word + "\n")
    dots = []
    for _ in range(8):
        zx.run_until(pc=65000)
        dots.append(int.from_bytes(bytes(zx.memory[0x4000:0x5800])).bit_count())
    zx.run(frames=8)
    assert dots == sorted(set(dots), reverse=True)
    assert (paper(next_frame(zx).image)[:128] == WHITE).all()
    assert not any(zx.memory[0x4000:0x5800])


def test_it_keeps_up_with_ten_keys_a_second(zx):
    start_by_keyboard(zx)
    read_puzzle(zx, 1)
    for key in "abcdefgh":
        zx.key_down(key)
        zx.run(frames=4)
        zx.key_up(key)
        zx.run(frames=2)
    zx.run_until(text="ABCDEFGH", timeout=1)


def test_three_misses_give_the_word_away_and_slips_are_harmless(zx):
    start_by_keyboard(zx, clues=False)
    zx.run_until(text="press ENTER")
    wait_for_pause_0(zx)
    assert not rows(zx)[18].strip()
    letters = giant_letters(zx)
    zx.press("DELETE")
    zx.type('\n1 "abcdefghij')
    wait_for_pause_0(zx)
    zx.press("DELETE")
    wait_for_pause_0(zx)
    assert rows(zx)[20][12:19] == "ABCDEFG"
    assert "H" not in rows(zx)[20]
    assert "Tries 3" in zx.screen.text()

    zx.type("\nx\nx\n")
    zx.run_until(text="It is")
    zx.run(frames=10)
    assert sorted(rows(zx)[20][12:20]) == sorted(letters)
    zx.run_until(text="Word 2 of 5  Score 0  Tries 3")
