"""What the AY's generators put out, from how many steps each has made."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.generators import (
    ENVELOPE,
    FIRST_LEVEL,
    MIXER,
    NOISE,
    SHAPE,
    TICK_TSTATES,
    period_ticks,
    register,
    run_to_tick,
    ticks_to_step,
)
from zxemu.core.sound.state import MOST_TICKS, Generators, Sound, Track
from zxemu.core.sound.tracks import add_step, move_voice, voice_level
from zxemu.core.z80.state import NEVER

_FOLLOWS_ENVELOPE = 0x10
_HOLD, _ALTERNATE, _ATTACK, _CONTINUE = 1, 2, 4, 8
_STRIDE_TICKS = 250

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
def _envelope_is_over(shape: int, steps: int) -> bool:
    repeats = shape & (_CONTINUE | _HOLD) == _CONTINUE
    return steps >= 16 and not repeats


@inline
def _envelope_level(shape: int, steps: int) -> int:
    attacks, alternates = shape & _ATTACK != 0, shape & _ALTERNATE != 0
    if _envelope_is_over(shape, steps):
        return 15 if shape & _CONTINUE and attacks != alternates else 0
    rising = attacks != (alternates and steps & 16 != 0)
    return steps & 15 if rising else ~steps & 15


@inline
def _noise_bit(steps: int) -> int:
    position = steps if 0 <= steps < _NOISE_PERIOD_STEPS else steps % _NOISE_PERIOD_STEPS
    return widen(_NOISE_BITS[position >> 3]) >> (position & 7) & 1


@inline
def _is_high(ay: Generators, voice: int) -> tuple[int, int]:
    """Its tone and its noise. One that the mixer has switched off counts as high."""
    switched_off = register(ay, MIXER) >> voice
    noise = 1 if switched_off & 8 else _noise_bit(widen(ay.steps[NOISE]))
    return (switched_off | widen(ay.steps[voice])) & 1, noise


@inline
def _amplitude(ay: Generators, voice: int, envelope_steps: int) -> int:
    """0 to FFFF, while its tone and noise are both high."""
    level = register(ay, FIRST_LEVEL + voice)
    if level & _FOLLOWS_ENVELOPE:
        level = _envelope_level(register(ay, SHAPE), envelope_steps)
    return widen(_AMPLITUDES[level & 15])


@inline
def _ticks_to_heard_step(ay: Generators, generator: int, is_heard: bool) -> int:
    return ticks_to_step(ay, generator) if is_heard else NEVER


@compiled
def _play_voice(sound: Sound, channel: int, voice: int, ticks: int) -> bool:
    """Add its changes to `tick_changes`, going from step to step of the generators that it hears.

    They are left where they were. Returns whether any would have stepped.
    """
    ay, track = sound.ay, sound.tracks[channel & 1]
    switched_off, volume = register(ay, MIXER) >> voice, register(ay, FIRST_LEVEL + voice)
    tone_at = _ticks_to_heard_step(ay, voice, not switched_off & 1)
    noise_at = _ticks_to_heard_step(ay, NOISE, not switched_off & 8)
    envelope_at = _ticks_to_heard_step(ay, ENVELOPE, volume & _FOLLOWS_ENVELOPE != 0)
    tick = min(tone_at, noise_at, envelope_at)
    if tick > ticks:
        return False
    tone_ticks, noise_ticks = period_ticks(ay, voice), period_ticks(ay, NOISE)
    noise_steps = widen(ay.steps[NOISE]) % _NOISE_PERIOD_STEPS
    envelope_steps = widen(ay.steps[ENVELOPE])
    tone, noise = _is_high(ay, voice)
    high_level = voice_level(sound, channel, voice, _amplitude(ay, voice, envelope_steps))
    level = widen(track.voice_levels[voice])
    while tick <= ticks:
        if tick == tone_at:
            tone ^= 1
            tone_at += tone_ticks
        if tick == noise_at:
            noise_steps += 1
            noise = _noise_bit(noise_steps)
            noise_at += noise_ticks
        if tick == envelope_at:
            envelope_steps += 1
            high_level = voice_level(sound, channel, voice, _amplitude(ay, voice, envelope_steps))
            is_over = _envelope_is_over(register(ay, SHAPE), envelope_steps)
            envelope_at = NEVER if is_over else tick + period_ticks(ay, ENVELOPE)
        earlier_level, level = level, high_level * (tone & noise)
        sound.tick_changes[tick & (MOST_TICKS - 1)] += level - earlier_level
        tick = min(tone_at, noise_at, envelope_at)
    track.voice_levels[voice] = level
    return True


@compiled
def _add_tick_changes(sound: Sound, track: Track, first_tstate: int, ticks: int) -> None:
    """One step for all the voices that changed on a tick.

    The ticks are taken in strides, since the host is slow to add a step on top of the last. They
    are listed first, without a branch, since it cannot predict which have changes.
    """
    end, count = min(ticks + 1, MOST_TICKS), 0
    for first in range(min(end, _STRIDE_TICKS)):
        tick = first
        while tick < end:
            sound.changed_ticks[count & (MOST_TICKS - 1)] = tick
            count += sound.tick_changes[tick & (MOST_TICKS - 1)] != 0
            tick += _STRIDE_TICKS
    for index in range(count):
        tick = widen(sound.changed_ticks[index]) & (MOST_TICKS - 1)
        add_step(sound, track, first_tstate + tick * TICK_TSTATES, widen(sound.tick_changes[tick]))
        sound.tick_changes[tick] = 0


@compiled
def hear_ay(sound: Sound, tstate: int, is_present: bool) -> None:
    """Move its voices to where the registers and generators now put them."""
    for voice in range(3):
        tone, noise = _is_high(sound.ay, voice)
        amplitude = _amplitude(sound.ay, voice, widen(sound.ay.steps[ENVELOPE]))
        move_voice(sound, voice, tstate, amplitude * (tone & noise) if is_present else 0)


@compiled
def play_ay_until(sound: Sound, frame_epoch: int, tstate: int) -> None:
    """With no register written on the way."""
    ay, end_tick = sound.ay, (frame_epoch + tstate) // TICK_TSTATES
    # What comes before the first sample needs only to be skipped.
    inaudible_tick = (frame_epoch - sound.origin // sound.sample_rate) // TICK_TSTATES - 1
    if ay.tick < min(inaudible_tick, end_tick):
        run_to_tick(ay, min(inaudible_tick, end_tick))
        hear_ay(sound, ay.tick * TICK_TSTATES - frame_epoch, True)
    first_tstate, ticks = ay.tick * TICK_TSTATES - frame_epoch, end_tick - ay.tick
    for channel in range(sound.channel_count):
        has_changes = False
        for voice in range(3):
            if register(ay, FIRST_LEVEL + voice):
                has_changes |= _play_voice(sound, channel, voice, ticks)
        if has_changes:
            _add_tick_changes(sound, sound.tracks[channel & 1], first_tstate, ticks)
    run_to_tick(ay, end_tick)
