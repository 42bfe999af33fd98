"""What the Next's AYs put out. They are YM2149s, whose envelope has 32 steps, in either mode."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.generators import (
    ENVELOPE,
    FIRST_LEVEL,
    MIXER,
    NOISE,
    SHAPE,
    period_ticks,
    register,
    run_to_tick,
    ticks_to_step,
)
from zxemu.core.sound.state import MOST_TICKS, Generators, Sound
from zxemu.core.sound.tracks import add_step
from zxemu.core.systems.next.sound_state import AY_TICK_TICKS, IS_AY, VOICES, Mixer
from zxemu.core.z80.state import NEVER

_GAIN = 12  # with which the widest swing of all the sources together fits in 16 bits
_FOLLOWS_ENVELOPE = 0x10
_YM_LEVELS = bytes.fromhex("00010102020303040607090A0C0E1113171B20252C353E4754667788A1C0E0FF")
_AY_LEVELS = bytes.fromhex("000304060A0F152228415B7290B5D7FF")
_AMPLITUDES = np.array([list(_YM_LEVELS), np.repeat(list(_AY_LEVELS), 2)], np.uint8)

# Each shape's first ramp, and the two that it then repeats.
_UP, _DOWN, _LOW, _HIGH = range(32), range(31, -1, -1), [0] * 32, [31] * 32
_FALL, _RISE = (_DOWN, _LOW, _LOW), (_UP, _LOW, _LOW)
_ENVELOPES = np.array(
    [
        *[_FALL] * 4, *[_RISE] * 4,
        (_DOWN, _DOWN, _DOWN), _FALL, (_DOWN, _UP, _DOWN), (_DOWN, _HIGH, _HIGH),
        (_UP, _UP, _UP), (_UP, _HIGH, _HIGH), (_UP, _DOWN, _UP), _RISE,
    ],
    np.uint8,
).reshape(16, -1)  # fmt: skip


def _noise_cycle() -> list[int]:
    """The output of a 17-bit shift register, whose taps here are at bits 0 and 2."""
    bits, shifter = [], 1 << 16
    while True:
        bits.append(shifter & 1)
        shifter = shifter >> 1 | ((shifter ^ shifter >> 2) & 1) << 16
        if shifter == 1 << 16:
            return bits


_NOISE_CYCLE = _noise_cycle()
_NOISE_PERIOD_STEPS = len(_NOISE_CYCLE)
_NOISE_BITS = np.packbits(_NOISE_CYCLE, bitorder="little")


@inline
def _noise_bit(steps: int) -> int:
    position = steps % _NOISE_PERIOD_STEPS
    return widen(_NOISE_BITS[position >> 3]) >> (position & 7) & 1


@inline
def _envelope_position(ay: Generators) -> tuple[int, int]:
    """In halves of the generator's steps, and the ticks to the next. The first is over at once."""
    ticks_to_half = period_ticks(ay, ENVELOPE) // 2 - widen(ay.counters[ENVELOPE])
    position = 2 * widen(ay.steps[ENVELOPE]) + 1
    if ticks_to_half > 0:
        return position, ticks_to_half
    return position + 1, ticks_to_step(ay, ENVELOPE)


@inline
def _amplitude(mixer: Mixer, ay: Generators, volume: int, position: int) -> int:
    """0 to FF, while the voice's tone and noise are both high."""
    level = 2 * volume + 1 if volume else 0
    if volume & _FOLLOWS_ENVELOPE:
        place = position if 0 <= position < 32 else 32 + ((position - 32) & 63)
        level = widen(_ENVELOPES[register(ay, SHAPE) & 15, place])
    return widen(_AMPLITUDES[1 if mixer.routing & IS_AY else 0, level & 31])


@inline
def _channel_levels(sound: Sound, left: int, right: int) -> tuple[int, int]:
    """In mono, the one channel is the average of the sides."""
    if sound.channel_count == 2:
        return left * _GAIN, right * _GAIN
    return (left + right) * (_GAIN // 2), 0


@compiled
def move_source(mixer: Mixer, sound: Sound, source: int, tick: int, left: int, right: int) -> None:
    levels = _channel_levels(sound, left, right)
    for channel in range(2):
        change = levels[channel] - widen(mixer.heard[2 * source + channel])
        if change:
            mixer.heard[2 * source + channel] = levels[channel]
            add_step(sound, sound.tracks[channel], tick, change)


@inline
def _sides(mixer: Mixer, source: int) -> tuple[int, int]:
    return mixer.routing >> source & 1, mixer.routing >> (VOICES + source) & 1


@compiled
def hear_chip(mixer: Mixer, sound: Sound, chip: int, tick: int) -> None:
    """Move its voices to where the registers, the generators and the routing now put them."""
    ay = mixer.chips[chip]
    position, noise = _envelope_position(ay)[0], _noise_bit(widen(ay.steps[NOISE]))
    for voice in range(3):
        off = register(ay, MIXER) >> voice
        is_high = (off | widen(ay.steps[voice])) & (off >> 3 | noise) & 1
        level = is_high * _amplitude(mixer, ay, register(ay, FIRST_LEVEL + voice), position)
        left, right = _sides(mixer, 3 * chip + voice)
        move_source(mixer, sound, 3 * chip + voice, tick, left * level, right * level)


@compiled
def _play_voice(mixer: Mixer, sound: Sound, chip: int, voice: int, ticks: int) -> None:
    """Add to `changes` what it does in so many of the AY's ticks. The generators stay put."""
    ay, source = mixer.chips[chip], 3 * chip + voice
    off, volume = register(ay, MIXER) >> voice, register(ay, FIRST_LEVEL + voice)
    left, right = _sides(mixer, source)
    first_gain, second_gain = _channel_levels(sound, left, right)
    position, envelope_at = _envelope_position(ay)
    repeats = register(ay, SHAPE) & 9 == 8
    if not volume & _FOLLOWS_ENVELOPE or (position >= 32 and not repeats):
        envelope_at = NEVER
    amplitude = _amplitude(mixer, ay, volume, position)
    if not (left or right) or (amplitude == 0 and envelope_at == NEVER):
        return
    tone_at = NEVER if off & 1 else ticks_to_step(ay, voice)
    noise_at = NEVER if off & 8 else ticks_to_step(ay, NOISE)
    tone_ticks, noise_ticks = period_ticks(ay, voice), period_ticks(ay, NOISE)
    noise_steps, first_tick = widen(ay.steps[NOISE]), ay.tick - mixer.started_at // AY_TICK_TICKS
    tone, noise = (off | widen(ay.steps[voice])) & 1, (off >> 3 | _noise_bit(noise_steps)) & 1
    level = amplitude * (tone & noise)
    tick = min(tone_at, noise_at, envelope_at)
    mixer.has_changes |= tick <= ticks
    while tick <= ticks:
        if tick == tone_at:
            tone, tone_at = tone ^ 1, tick + tone_ticks
        if tick == noise_at:
            noise_steps += 1
            noise, noise_at = _noise_bit(noise_steps), tick + noise_ticks
        if tick == envelope_at:
            position, envelope_at = position + 1, tick + period_ticks(ay, ENVELOPE) // 2
            amplitude = _amplitude(mixer, ay, volume, position)
        change, place = amplitude * (tone & noise) - level, (first_tick + tick) & (MOST_TICKS - 1)
        mixer.changes[place] += change * first_gain
        mixer.changes[MOST_TICKS + place] += change * second_gain
        level += change
        tick = min(tone_at, noise_at, envelope_at)
    mixer.heard[2 * source], mixer.heard[2 * source + 1] = level * first_gain, level * second_gain


@compiled
def play_chip_until(mixer: Mixer, sound: Sound, chip: int, tick: int) -> None:
    """With no register written on the way."""
    ay, end = mixer.chips[chip], (mixer.started_at + tick) // AY_TICK_TICKS
    for voice in range(3):
        _play_voice(mixer, sound, chip, voice, end - ay.tick)
    run_to_tick(ay, end)


@compiled
def add_changes(mixer: Mixer, sound: Sound, length_ticks: int) -> None:
    """One step for all the voices that changed on a tick."""
    first_tick = -(mixer.started_at % AY_TICK_TICKS)
    for channel in range(sound.channel_count if mixer.has_changes else 0):
        track, start = sound.tracks[channel & 1], (channel & 1) * MOST_TICKS
        for place in range(min(length_ticks // AY_TICK_TICKS + 2, MOST_TICKS)):
            change = widen(mixer.changes[start + place])
            if change:
                add_step(sound, track, first_tick + place * AY_TICK_TICKS, change)
                mixer.changes[start + place] = 0
    mixer.has_changes = 0
