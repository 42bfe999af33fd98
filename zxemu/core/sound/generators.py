"""The AY-3-8912's generators: three tones, noise and an envelope, each stepped by a counter.

    registers 0-5 tone periods, 6 noise period, 7 mixer, 8-10 levels, 11-12 envelope period,
    13 envelope shape, 14-15 I/O ports

A generator's output is a function of how many steps it has made, so any stretch of time can be
crossed at once, whether or not anyone listens.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.state import Generators

TICK_TSTATES = 16
NOISE, ENVELOPE = 3, 4
MIXER, FIRST_LEVEL, SHAPE = 7, 8, 13
USED_BITS = np.frombuffer(bytes.fromhex("FF0F FF0F FF0F 1F FF 1F1F1F FFFF 0F FFFF"), np.uint8)


@inline
def register(ay: Generators, number: int) -> int:
    return widen(ay.registers[number & 15])


@inline
def period_ticks(ay: Generators, generator: int) -> int:
    if generator == NOISE:
        return 2 * max(register(ay, 6), 1)
    if generator == ENVELOPE:
        return 2 * max(register(ay, 12) << 8 | register(ay, 11), 1)
    return max(register(ay, 2 * generator + 1) << 8 | register(ay, 2 * generator), 1)


@inline
def ticks_to_step(ay: Generators, generator: int) -> int:
    """A counter that is already past a shortened period steps at the next tick."""
    return max(period_ticks(ay, generator) - widen(ay.counters[generator]), 1)


@compiled
def run_to_tick(ay: Generators, tick: int) -> None:
    ticks = max(tick - ay.tick, 0)
    ay.tick += ticks
    for generator in range(5):
        period = period_ticks(ay, generator)
        after_step = ticks - ticks_to_step(ay, generator)
        if after_step < 0:
            ay.counters[generator] += ticks
        elif after_step < period:
            ay.steps[generator] += 1
            ay.counters[generator] = after_step
        else:
            ay.steps[generator] += 1 + after_step // period
            ay.counters[generator] = after_step % period


@inline
def set_register(ay: Generators, number: int, value: int) -> None:
    ay.registers[number & 15] = value & widen(USED_BITS[number & 15])
    if number == SHAPE:
        ay.steps[ENVELOPE] = ay.counters[ENVELOPE] = 0


@inline
def copy_generators(source: Generators, copy: Generators) -> None:
    copy.tick = source.tick
    for number in range(16):
        copy.registers[number] = source.registers[number]
    for generator in range(5):
        copy.counters[generator] = source.counters[generator]
        copy.steps[generator] = source.steps[generator]


@inline
def are_same_generators(one: Generators, other: Generators) -> bool:
    difference = one.tick ^ other.tick
    for number in range(16):
        difference |= register(one, number) ^ register(other, number)
    for generator in range(5):
        difference |= one.counters[generator] ^ other.counters[generator]
        difference |= one.steps[generator] ^ other.steps[generator]
    return difference == 0
