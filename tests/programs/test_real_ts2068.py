"""Other people's TS2068 tapes."""

import pytest

import zxemu
from tests.outside import media
from tests.programs.playing import rows


@pytest.mark.parametrize(
    ("name", "first_screen"),
    [
        ("cyberzone", "RAYMOND FOWKES"),
        ("musicola", "7..EDIT/CHANGE"),
        ("soundes", "PRE-RECORDED SOUND"),
        ("statescap", "PRESS SELECTION"),
        ("wordcross", "Press any key"),
    ],
)
def test_a_tape_picks_the_ts2068_and_reaches_its_first_screen(name, first_screen):
    zx = zxemu.open(media(f"ts2068/{name}.tap"))
    assert zx.model == "ts2068"
    assert "Timex keywords" in zx.model_reason
    zx.run_until(text=first_screen)


def test_cyberzone_answers_the_stick():
    def base_column():
        return len(rows(zx)[23]) - len(rows(zx)[23].lstrip())

    def hold(direction, frames):
        zx.joystick(1).set(direction)
        zx.run(frames=frames)
        zx.joystick(1).set()
        zx.run(frames=4)

    zx = zxemu.open(media("ts2068/cyberzone.tap"))
    zx.run(seconds=4)
    zx.press("a", frames=30)
    zx.run_until(text="WRITTEN & ©")
    zx.run_until(text="watch the demonstration")
    hold("fire", 40)
    zx.run_until(lambda: "HIGH SCORE" in rows(zx)[0] and rows(zx)[23].strip(), timeout=10)
    start = base_column()
    zx.run(frames=20)
    assert base_column() == start
    hold("right", 20)
    furthest = base_column()
    hold("left", 10)
    assert start < base_column() < furthest < 32
