"""Speeds, frames and contention. The Next copies each Spectrum's documented figures."""

import pytest

from tests.assembling import execute, start
from tests.blank import blank

AS_48K, AS_128K, AS_PLUS_3, AS_PENTAGON = 1, 2, 3, 4
SINCLAIR, AMSTRAD = [6, 5, 4, 3, 2, 1, 0, 0], [7, 6, 5, 4, 3, 2, 1, 0]


def timed_as(timing, **options):
    zx = blank("next", **options)
    zx.nextregs[3] = 0x80 | timing << 4
    start(zx, "HALT")
    zx.run(frames=1)
    return zx


def tstates(zx, source, at, **registers):
    return execute(zx, source, at=8 * at, **registers) // 8


@pytest.mark.parametrize(("speed", "ticks"), [(0, 8 * 26), (1, 4 * 26), (2, 2 * 26), (3, 26 + 6)])
def test_each_speed_and_the_wait_of_each_read_at_28_mhz(speed, ticks):
    zx = blank("next")
    zx.nextregs[7] = speed
    assert execute(zx, "LD A,($9000) | LD (HL),A | INC HL", hl=0x9000) == ticks
    assert zx.nextregs[7] == speed * 0x11


@pytest.mark.parametrize(("page", "ticks"), [(14, 8), (15, 9), (10, 9)])
def test_only_page_14_is_read_without_a_wait(page, ticks):
    zx = blank("next")
    zx.nextregs[7], zx.nextregs[0x56] = 3, page
    assert execute(zx, "LD A,(HL)", hl=0xC000) == ticks


@pytest.mark.parametrize(
    ("timing", "refresh_hz", "frame_tstates"),
    [
        (AS_48K, 50, 69888),
        (AS_128K, 50, 70908),
        (AS_PLUS_3, 50, 70908),
        (AS_PENTAGON, 50, 71680),
        (AS_48K, 60, 224 * 264),
        (AS_PLUS_3, 60, 228 * 264),
        (AS_PENTAGON, 60, 71680),
    ],
)
def test_a_frames_length(timing, refresh_hz, frame_tstates):
    zx = timed_as(timing, refresh_hz=refresh_hz)
    before = zx.tstates - zx.frame_tstates
    zx.run(frames=1)
    assert zx.tstates - zx.frame_tstates - before == 8 * frame_tstates


@pytest.mark.parametrize(
    ("timing", "first", "line", "pattern"),
    [
        (AS_48K, 14335, 224, SINCLAIR),
        (AS_128K, 14361, 228, SINCLAIR),
        (AS_PLUS_3, 14361, 228, AMSTRAD),
    ],
)
def test_the_pattern_of_contention(timing, first, line, pattern):
    zx = timed_as(timing)

    def delays(start):
        return [tstates(zx, "LD A,(HL)", start + n - 4, hl=0x4000) - 7 for n in range(8)]

    assert delays(first) == delays(first + 191 * line + 120) == pattern
    assert delays(first - 8) == delays(first + 128) == delays(first + 192 * line) == [0] * 8


@pytest.mark.parametrize(
    ("timing", "banks"),
    [(AS_48K, [5]), (AS_128K, [1, 3, 5, 7]), (AS_PLUS_3, [4, 5, 6, 7]), (AS_PENTAGON, [])],
)
def test_which_banks_are_contended_in_any_slot(timing, banks):
    zx = timed_as(timing)

    def is_contended(bank):
        zx.nextregs[0x51] = 2 * bank + 1
        return any(tstates(zx, "LD (HL),A", at, hl=0x2000) > 7 for at in (14364, 14368))

    assert list(filter(is_contended, range(16))) == banks


@pytest.mark.parametrize(("register", "value", "ticks"), [(8, 0x40, 56), (7, 1, 28)])
def test_contention_can_be_turned_off_and_any_turbo_does_so(register, value, ticks):
    zx = timed_as(AS_48K)
    zx.nextregs[register] = value
    assert execute(zx, "LD A,(HL)", at=8 * 14333, hl=0x4000) == ticks


@pytest.mark.parametrize(
    ("timing", "port", "is_contended"),
    [
        (AS_48K, 0x00FE, True),
        (AS_48K, 0x00FF, False),
        (AS_48K, 0x40FF, True),
        (AS_48K, 0xBF3B, True),
        (AS_48K, 0x3FFD, False),
        (AS_128K, 0x3FFD, True),
        (AS_PLUS_3, 0x40FE, False),
    ],
)
def test_which_ports_are_contended(timing, port, is_contended):
    zx = timed_as(timing)
    assert (max(tstates(zx, "IN A,(C)", at, bc=port) for at in (14364, 14368)) > 12) == is_contended
