"""What the AY's generators put out, from how many steps each has made."""

import numpy as np

from zxemu.core.build.jit import inline, widen
from zxemu.core.sound.generators import (
    ENVELOPE,
    FIRST_LEVEL,
    MIXER,
    NOISE,
    SHAPE,
    register,
    ticks_to_step,
)
from zxemu.core.sound.state import Generators
from zxemu.core.z80.state import NEVER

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
def _envelope_is_over(ay: Generators) -> bool:
    repeats = register(ay, SHAPE) & (_CONTINUE | _HOLD) == _CONTINUE
    return widen(ay.steps[ENVELOPE]) >= 16 and not repeats


@inline
def _envelope_level(ay: Generators) -> int:
    shape, steps = register(ay, SHAPE), widen(ay.steps[ENVELOPE])
    attacks, alternates = shape & _ATTACK != 0, shape & _ALTERNATE != 0
    if _envelope_is_over(ay):
        return 15 if shape & _CONTINUE and attacks != alternates else 0
    rising = attacks != (alternates and steps & 16 != 0)
    return steps & 15 if rising else ~steps & 15


@inline
def amplitude(ay: Generators, channel: int) -> int:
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
def next_audible_tick(ay: Generators) -> int:
    """When the output may next change, if no register is written."""
    ticks = NEVER >> 8
    for channel in range(3):
        level, switched_off = register(ay, FIRST_LEVEL + channel), register(ay, MIXER) >> channel
        if level and not switched_off & 1:
            ticks = min(ticks, ticks_to_step(ay, channel))
        if level and not switched_off & 8:
            ticks = min(ticks, ticks_to_step(ay, NOISE))
        if level & _FOLLOWS_ENVELOPE and not _envelope_is_over(ay):
            ticks = min(ticks, ticks_to_step(ay, ENVELOPE))
    return ay.tick + ticks
