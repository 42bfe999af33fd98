"""The copper. Times are counted from copper.vhd."""

import pytest

from tests.assembling import start
from tests.core.systems.next.workshop import (
    LINE_0_TICK,
    LINE_TICKS,
    move,
    quiet_next,
    run_copper,
    set_registers,
    wait,
)

USER, HALT = 0x7F, 0xFFFF


@pytest.fixture
def zx():
    zx = quiet_next(3)
    start(zx, "HALT")
    return zx


def time_of(zx, value, earliest):
    """Of the CPU's first fetch, at one in five ticks, at which the register holds the value."""
    zx.run(tstates=earliest - 20 - zx.tstates)
    for _ in range(20):
        if zx.nextregs[USER] == value:
            break
        zx.step()
    return zx.tstates


@pytest.mark.parametrize(("column", "pixel"), [(0, 12), (10, 92), (63, 4)])
@pytest.mark.parametrize(("offset", "noops"), [(0, 0), (7, 0), (0, 700)])
def test_a_move_follows_its_wait(zx, column, pixel, offset, noops):
    zx.nextregs[0x64] = offset
    run_copper(zx, wait(20, column), *[0] * noops, move(USER, 1), HALT)
    expected = LINE_0_TICK + (20 - offset) * LINE_TICKS + 4 * pixel + 1 + noops + 2
    assert 0 <= time_of(zx, 1, expected) - expected < 5


def test_a_wait_passes_later_in_its_line_but_not_in_a_later_line(zx):
    run_copper(zx, wait(20, 9), wait(20, 1), move(USER, 1), wait(19), move(USER, 2), HALT)
    assert [zx.nextregs[USER] for _ in zx.frames(2)] == [1, 2]


@pytest.mark.parametrize(("mode", "expected"), [(0, 9), (1, 9), (3, 1)])
def test_only_mode_3_restarts_each_frame(zx, mode, expected):
    run_copper(zx, move(USER, 1), HALT, mode=mode)
    zx.run(frames=1)
    zx.nextregs[USER] = 9
    zx.run(frames=1)
    assert zx.nextregs[USER] == expected


@pytest.mark.parametrize(("mode", "expected"), [(1, 1), (2, 2)])
def test_it_stops_itself_and_then_restarts_or_resumes(zx, mode, expected):
    run_copper(zx, move(USER, 1), move(0x62, 0), move(USER, 2), HALT)
    zx.run(tstates=100)
    set_registers(zx, {USER: 9, 0x62: mode << 6})
    zx.run(tstates=100)
    assert zx.nextregs[USER] == expected


def test_it_rewrites_itself(zx):
    run_copper(zx, move(0x61, 7), move(0x60, 0x55), 0, move(USER, 1), HALT)
    zx.run(tstates=100)
    assert (zx.nextregs[USER], zx.nextregs[0x61]) == (0x55, 8)


def test_half_an_instruction_is_held_back_only_by_nextreg_63(zx):
    run_copper(zx, mode=1)
    zx.nextregs[0x63] = USER
    zx.run(frames=1)
    assert zx.nextregs[USER] == 0xFF
    set_registers(zx, {0x61: 0, 0x60: USER})
    zx.run(frames=1)
    assert zx.nextregs[USER] == 0


def test_it_catches_up_within_an_instruction():
    zx = quiet_next()
    run_copper(zx, *[0] * 60, move(USER, 1), HALT)
    start(zx, f"DEFB 237,145,{USER},2 | HALT")  # NEXTREG, which writes after that
    zx.run(tstates=1000)
    assert zx.nextregs[USER] == 2
