"""One test for each program that `zxemu tapes` lists. The two ten-liners are downloaded once."""

import re

import pytest


def test_the_demo_paints_its_border_and_plays_a_tune(zx):
    zx.load("demo")
    zx.run_until(pc=32768)
    zx.run(seconds=1)
    frames = list(zx.frames(10))
    left_border = frames[-1].image[:, 0]
    assert len(set(left_border)) >= 6
    assert any(frame.audio.min() < frame.audio.max() for frame in frames)


@pytest.mark.zx_models("48k", "128k")
def test_ascii_ascent_starts_with_full_health(zx):
    zx.load("ascii-ascent")
    zx.run_until(text="@", timeout=30)
    zx.run(seconds=1)
    zx.press("RIGHT")
    zx.run_until(text="H:10(10)")
    assert zx.basic.variables["h"] == 10
    assert zx.screen.cell(0, 0).ink == 2


def test_zx_letterpress_moves_its_cursor(zx):
    zx.load("zx-letterpress")
    zx.run_until(text=re.compile(r"( {13}[A-Z]{5} {14}\n){5}"))  # the whole board
    zx.run(seconds=3)
    column = zx.basic.variables["x"]
    zx.type("p")
    zx.run_until(lambda: zx.basic.variables["x"] == column + 1, timeout=5)


@pytest.mark.zx_models("zx80", ram=8)
def test_boggle_shakes_sixteen_dice(zx):
    zx.load("boggle")
    zx.run_until(text="PRESS NEWLINE")
    zx.type("\nada\nbob\n")
    zx.run_until(text="NEWLINE SHAKES THE DICE")
    zx.type("\n")
    zx.run_until(text="3 MINUTES")
    assert len(re.findall(r"▒ *(?:QU|[A-Z]) *(?=▒)", zx.screen.text())) == 16


@pytest.mark.zx_models("ts2068")
def test_wordsquare_prints_its_words(zx):
    zx.load("wordsquare")
    zx.run_until(text="Press a key")
    zx.type(" ")
    zx.run_until(text="Word 1:")
    zx.type("timex\nsinclair\n\n")
    zx.run_until(text="Y or N")
    zx.type("n")
    zx.run(seconds=60)
    zx.type("p")
    zx.run_until(lambda: "SINCLAIR" in zx.printer.text().split())


@pytest.mark.zx_models("ts2068")
def test_spellbug_starts_from_the_joystick(zx):
    zx.load("spellbug")
    zx.run_until(text="Joystick: press FIRE")
    zx.run(seconds=1)  # it first waits for the button to be up
    zx.joystick(1).set("fire")
    zx.run_until(text="Without:", timeout=5)
