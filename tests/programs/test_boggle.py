"""Whole games of our Boggle, on the real ROM in 8K."""

import re
from itertools import groupby

import pytest

from tests.programs.playing import rows

pytestmark = pytest.mark.zx_models("zx80", ram=8)

# As Jim Waterman lists them, with Q for Qu.
DICE = """TTRELY NHNLZR LREIXD MUOCTI OWTOAT TOESIS BBAOOJ EEGNAA
          EEUSNI CSOAPH SPFAFK YRDVLE UNHIMQ TSTIYD ERWTHV GEWNHE"""


def start(zx, names="ada\nbob\n"):
    zx.load("boggle")
    zx.run_until(text="PRESS NEWLINE")
    zx.type("\n" + names)
    zx.run_until(text="NEWLINE SHAKES THE DICE")


def read_grid(zx):
    faces = [face.strip() for row in rows(zx)[4:17:4] for face in row.split("▒")[1:5]]
    assert len(faces) == 16
    assert all(re.fullmatch("[A-PR-Z]|QU", face) for face in faces), faces
    return "".join(face[0] for face in faces)


def uses_every_die_once(grid):
    """Whether the letters can be matched with the dice, by augmenting paths."""
    owners = {}

    def claim(place, tried):
        for die in DICE.split():
            if grid[place] in die and die not in tried:
                tried.add(die)
                if die not in owners or claim(owners[die], tried):
                    owners[die] = place
                    return True
        return False

    return all(claim(place, set()) for place in range(16))


def shake_and_stop(zx):
    zx.type("\n")
    zx.run_until(text="3 MINUTES")
    grid = read_grid(zx)
    zx.press("s")
    zx.run_until(text="TIME IS UP")
    return grid


def score(zx, *players):
    """Each player's numbers of words with 3 or 4, 5, 6, 7, and 8 or more letters."""
    zx.type("\n")
    for counts in players:
        zx.type("".join(f"{count}\n" for count in counts) + "\n")
    zx.run_until(text="SCORES AFTER")
    table = (row.strip().split(maxsplit=1) for row in rows(zx)[3:5])
    return {name: int(points) for points, name in table}


def time_the_round(zx, frame_tstates):
    """Shake, and return the seconds for which one picture stands still."""
    zx.type("\n")
    frames = zx.frames(round(183 * zx.clock_hz / frame_tstates))
    looks = ((frame.synced, frame.tstates, frame.image.tobytes()) for frame in frames)
    count, synced, tstates = max((sum(1 for _ in run), *look[:2]) for look, run in groupby(looks))
    assert (synced, tstates) == (True, frame_tstates)
    assert "TIME IS UP" in zx.screen.text()
    return count * frame_tstates / zx.clock_hz


def test_a_whole_game_to_its_prize(zx):
    start(zx)
    assert time_the_round(zx, 64_167) == pytest.approx(180, abs=1)
    grids = [read_grid(zx)]
    first = 1 * 1 + 2 * 2 + 3 * 3 + 4 * 5 + 5 * 11
    assert score(zx, (1, 2, 3, 4, 5), (0, 0, 0, 0, 9)) == {"ADA": first, "BOB": 99}

    grids.append(shake_and_stop(zx))
    assert score(zx, (0, 0, 0, 0, 1), (0, 0, 0, 0, 0)) == {"ADA": 100, "BOB": 99}
    assert "SHAKES THE DICE" in zx.screen.text()  # 100 is not past 100

    grids.append(shake_and_stop(zx))
    assert score(zx, (1, 0, 0, 0, 0), (0, 1, 0, 0, 0)) == {"ADA": 101, "BOB": 101}
    assert "A TIE" in zx.screen.text()

    grids.append(shake_and_stop(zx))
    assert score(zx, (0, 0, 1, 0, 0), (10, 0, 0, 0, 0)) == {"ADA": 104, "BOB": 111}
    assert re.search(r"BOB WINS BY 7\s+YOUR PRIZE IS +\n[A-Z]", zx.screen.text())

    assert all(map(uses_every_die_once, grids))
    assert len(set(grids)) == len(grids)


@pytest.mark.zx_models("zx80", ram=8, refresh_hz=60)
def test_the_timer_lasts_as_long_at_60_hz(zx):
    start(zx)
    assert time_the_round(zx, 54_231) == pytest.approx(180, abs=1)


def test_any_die_can_land_anywhere(zx):
    start(zx)
    places = set()
    for seed in range(300):
        zx.memory[0x401C:0x401E] = (seed * 211).to_bytes(2, "little")
        zx.call(16427, iff1=0)
        faces = "".join(chr(code - 38 + ord("A")) for code in zx.memory[zx.cpu.hl : zx.cpu.hl + 96])
        dice = ["".join(sorted(faces[at : at + 6])) for at in range(0, 96, 6)]
        assert sorted(dice) == sorted("".join(sorted(die)) for die in DICE.split())
        places |= set(enumerate(dice))
    assert len(places) == 16 * 16


def test_slips_are_forgiven(zx):
    start(zx, names="a name that is too long\nada\n\n")
    shake_and_stop(zx)
    zx.type("\n" + "9\n" * 5 + "n\n")  # the first player starts again
    zx.type("x\n-1\n100\n1 2\n99\n" + "\n" * 4 + "\n")
    zx.type("\n" * 4 + "99\n\n")
    zx.run_until(text="PLAYER 2 WINS BY 990")
    assert "99  ADA" in zx.screen.text()

    zx.type("what\ny\n")
    shake_and_stop(zx)
    assert score(zx, (0,) * 5, (0, 0, 0, 0, 10)) == {"ADA": 0, "PLAYER 2": 110}
    zx.type("n\n")
    zx.run_until(text="9/440")
    zx.type("\n")  # the listing that follows must leave out the machine code
    zx.run_until(text="REM BOGGLE")


def test_it_names_the_original_and_uses_all_eight_integral_functions(zx):
    zx.load("boggle")
    zx.run_until(text=re.compile(r"RE-CREATION OF THE ZX80\s+GAME BY JIM WATERMAN"))
    assert "██" in zx.screen.text()
    listing = zx.basic.listing()
    for function in ("PEEK", "CHR$", "CODE", "RND", "TL$", "USR", "STR$", "ABS"):
        assert function + "(" in listing
