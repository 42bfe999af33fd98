"""The AY-3-8912 sound chip: three tones, noise and an envelope, each stepped by a counter.

    registers 0-5 tone periods, 6 noise period, 7 mixer, 8-10 levels, 11-12 envelope period,
    13 envelope shape, 14-15 I/O ports

A generator's output is a function of how many steps it has made, so any stretch of time can be
crossed at once, whether or not anyone listens.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.chips.state import AY_USED_BITS, Ay
from zxemu.core.z80.state import NEVER

TICK_TSTATES = 16
NOISE, ENVELOPE = 3, 4
MIXER, FIRST_LEVEL, SHAPE, PORT_A = 7, 8, 13, 14

_FOLLOWS_ENVELOPE = 0x10
_HOLD, _ALTERNATE, _ATTACK, _CONTINUE = 1, 2, 4, 8

# The logarithmic levels, as Fuse has them.
_AMPLITUDES = np.array(
    [0x0000, 0x0385, 0x053D, 0x0770, 0x0AD7, 0x0FD5, 0x15B0, 0x230C,
     0x2B4C, 0x43C1, 0x5A4B, 0x732F, 0x9204, 0xAFF1, 0xD921, 0xFFFF]
)  # fmt: skip

_NOISE_PERIOD_STEPS = (1 << 17) - 1


def _noise_sequence() -> list[int]:
    """The output of a 17-bit shift register with taps at bits 0 and 3."""
    bits = [1] + [0] * 16
    for step in range(_NOISE_PERIOD_STEPS - 17):
        bits.append(bits[step] ^ bits[step + 3])
    return bits


_NOISE_BITS = np.packbits(_noise_sequence(), bitorder="little")


@inline
def is_selected(ay: Ay) -> bool:
    """The high four bits of an address are a chip select, which must be 0000."""
    return ay.selected < 16


@inline
def register(ay: Ay, number: int) -> int:
    return widen(ay.registers[number & 15])


@inline
def _period_ticks(ay: Ay, generator: int) -> int:
    if generator == NOISE:
        return 2 * max(register(ay, 6), 1)
    if generator == ENVELOPE:
        return 2 * max(register(ay, 12) << 8 | register(ay, 11), 1)
    return max(register(ay, 2 * generator + 1) << 8 | register(ay, 2 * generator), 1)


@inline
def _ticks_to_step(ay: Ay, generator: int) -> int:
    """A counter that is already past a shortened period steps at the next tick."""
    return max(_period_ticks(ay, generator) - widen(ay.counters[generator]), 1)


@compiled
def run_to_tick(ay: Ay, tick: int) -> None:
    ticks = max(tick - ay.tick, 0)
    ay.tick += ticks
    for generator in range(5):
        period_ticks = _period_ticks(ay, generator)
        after_step = ticks - _ticks_to_step(ay, generator)
        if after_step < 0:
            ay.counters[generator] += ticks
        elif after_step < period_ticks:
            ay.steps[generator] += 1
            ay.counters[generator] = after_step
        else:
            ay.steps[generator] += 1 + after_step // period_ticks
            ay.counters[generator] = after_step % period_ticks


@inline
def write_register(ay: Ay, number: int, value: int) -> None:
    ay.registers[number & 15] = value & widen(AY_USED_BITS[number & 15])
    if number == SHAPE:
        ay.steps[ENVELOPE] = ay.counters[ENVELOPE] = 0


@inline
def _envelope_is_over(ay: Ay) -> bool:
    repeats = register(ay, SHAPE) & (_CONTINUE | _HOLD) == _CONTINUE
    return widen(ay.steps[ENVELOPE]) >= 16 and not repeats


@inline
def _envelope_level(ay: Ay) -> int:
    shape, steps = register(ay, SHAPE), widen(ay.steps[ENVELOPE])
    attacks, alternates = shape & _ATTACK != 0, shape & _ALTERNATE != 0
    if _envelope_is_over(ay):
        return 15 if shape & _CONTINUE and attacks != alternates else 0
    rising = attacks != (alternates and steps & 16 != 0)
    return steps & 15 if rising else ~steps & 15


@inline
def amplitude(ay: Ay, channel: int) -> int:
    """0 to FFFF. A tone or noise that the mixer has switched off counts as high."""
    switched_off = register(ay, MIXER) >> channel
    if not (switched_off | widen(ay.steps[channel])) & 1:
        return 0
    if not switched_off & 8:
        position = widen(ay.steps[NOISE]) % _NOISE_PERIOD_STEPS
        if not widen(_NOISE_BITS[position >> 3]) >> (position & 7) & 1:
            return 0
    level = register(ay, FIRST_LEVEL + channel)
    return widen(_AMPLITUDES[(_envelope_level(ay) if level & _FOLLOWS_ENVELOPE else level) & 15])


@inline
def next_audible_tick(ay: Ay) -> int:
    """When the output may next change, if no register is written."""
    ticks = NEVER >> 8
    for channel in range(3):
        level, switched_off = register(ay, FIRST_LEVEL + channel), register(ay, MIXER) >> channel
        if level and not switched_off & 1:
            ticks = min(ticks, _ticks_to_step(ay, channel))
        if level and not switched_off & 8:
            ticks = min(ticks, _ticks_to_step(ay, NOISE))
        if level & _FOLLOWS_ENVELOPE and not _envelope_is_over(ay):
            ticks = min(ticks, _ticks_to_step(ay, ENVELOPE))
    return ay.tick + ticks
