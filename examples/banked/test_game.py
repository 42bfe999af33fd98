"""A sjasmplus project with code in two banks. The top of game.asm says how to build it."""

from pathlib import Path

import pytest

HERE = Path(__file__).parent
FRAME_TSTATES = 70_908

pytestmark = pytest.mark.zx_models("128k")


@pytest.fixture
def zx(zx):
    """The plugin's machine, with the game and its symbols in it."""
    zx.load(HERE / "game.sna")
    zx.symbols.load(HERE / "game.sld")
    return zx


def test_the_tune_goes_round(zx):
    periods = []
    for _ in range(4):
        zx.call("play_music")
        periods.append(zx.ay.registers[0])
    assert periods == [212, 168, 141, 212]


@pytest.mark.parametrize(("level", "attribute"), [(0, 0b00_001_111), (1, 0b00_010_110)])
def test_a_level_is_drawn_within_a_frame(zx, level, attribute):
    tstates = zx.call("show_level", a=level)
    assert zx.memory[0x5800:0x5B00] == bytes([attribute]) * 768
    assert tstates < FRAME_TSTATES


def test_a_level_that_does_not_exist_is_refused(zx):
    zx.call("show_level", a=2, f=0)
    assert zx.cpu.f & 1  # carry


def test_the_level_is_drawn_once_and_the_music_plays_in_each_frame(zx):
    zx.run_until(pc="start.frame")
    with zx.debug.profile() as profile:
        zx.run(frames=11)
    assert profile.labels["music_play"].runs == 10
    assert "level_draw" not in profile.labels  # though it has the same address
