"""A BASIC listing, played to its end. `pytest --zx-lcov lcov.info` shows which lines ran."""

from pathlib import Path

import pytest

GAME = Path(__file__).with_name("guess.bas")


@pytest.mark.zx_models("16k", "48k", "128k")
def test_the_right_guess_ends_the_game(zx):
    zx.load(GAME)
    zx.run_until(text="Guess my number")
    zx.type(f"{zx.basic.variables['n']}\n")
    assert zx.basic.wait_for_report().message == "OK"
    assert "Right in 1" in zx.screen.text()


def test_the_last_screen_looks_as_it_did(zx, zx_picture):
    zx.load(GAME, autorun=False)
    zx.basic.execute("LET n=42: LET tries=0")  # the same number every time
    zx.basic.enter("GO TO 20")
    zx.type("50\n25\n42\n")
    zx.basic.wait_for_report()
    zx.run(frames=2)  # a picture is of the last whole frame
    zx_picture(zx)
