"""From the levels of the voices to samples.

Every change of level is added as a band-limited step, so there is no aliasing. Then the average
of the preceding 12 ms is taken off, which removes DC as a capacitor would. The arithmetic is
exact, so steps can be added in any order.
"""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.build.vectors import scaled_adder
from zxemu.core.sound.state import (
    BEEPER,
    MOST_SAMPLES,
    STEP_PHASES,
    STEP_SCALE_BITS,
    STEP_TAPS,
    VOICES,
    Sound,
    Track,
)

_add_taps = scaled_adder(STEP_TAPS)


@inline
def _window_samples(sound: Sound) -> int:
    return sound.window_samples & (MOST_SAMPLES - 1)


@inline
def ringing_samples(sound: Sound) -> int:
    """How long a step goes on being heard."""
    return _window_samples(sound) + STEP_TAPS + 1


@inline
def clear_tracks(sound: Sound) -> None:
    sound.unsettled_samples = 0
    for channel in range(sound.channel_count):
        track = sound.tracks[channel & 1]
        track.scaled_level = track.window_total = 0
        for voice in range(VOICES):
            track.voice_levels[voice] = 0
        for index in range(STEP_TAPS):
            track.changes[index] = 0
        for index in range(_window_samples(sound)):
            track.levels[index] = 0


@inline
def voice_level(sound: Sound, channel: int, voice: int, amplitude: int) -> int:
    if voice == BEEPER:
        return amplitude
    return amplitude * widen(sound.ay_gains[3 * (channel & 1) + voice]) >> 16


@inline
def move_voice(sound: Sound, voice: int, tstate: int, amplitude: int) -> None:
    for channel in range(sound.channel_count):
        track, level = sound.tracks[channel & 1], voice_level(sound, channel, voice, amplitude)
        change = level - widen(track.voice_levels[voice])
        if change:
            track.voice_levels[voice] = level
            add_step(sound, track, tstate, change)


@inline
def add_step(sound: Sound, track: Track, tstate: int, change: int) -> None:
    units = max(sound.origin + tstate * sound.sample_rate, 0)
    position = units * STEP_PHASES // max(sound.clock_hz, 1)
    sample = position // STEP_PHASES & (MOST_SAMPLES - 1)
    shape = (position & (STEP_PHASES - 1)) * STEP_TAPS
    _add_taps(track.changes, sample, sound.step_shapes, shape, change)
    sound.unsettled_samples = max(sound.unsettled_samples, sample + ringing_samples(sound))


@compiled
def take_samples(sound: Sound, count: int) -> None:
    """Write them to `samples`. The tracks then begin at the one that comes next."""
    count &= MOST_SAMPLES - 1
    if sound.unsettled_samples:
        for channel in range(sound.channel_count):
            _filter(sound, channel & 1, count)
            _move_on(sound.tracks[channel & 1], count, _window_samples(sound))
    else:
        for index in range(count * min(sound.channel_count, 2)):
            sound.samples[index] = 0
    sound.unsettled_samples = max(sound.unsettled_samples - count, 0)


@inline
def _filter(sound: Sound, channel: int, count: int) -> None:
    """Sum the changes into levels, and write those less their running average."""
    track, window_samples = sound.tracks[channel], _window_samples(sound)
    scaled_level, total = track.scaled_level, track.window_total
    reciprocal = (1 << 32) // window_samples + 1
    stride = 2 if sound.channel_count == 2 else 1
    for index in range(count):
        scaled_level += widen(track.changes[index])
        track.levels[window_samples + index] = level = scaled_level >> STEP_SCALE_BITS
        total += level - widen(track.levels[index])
        sample = level - (total * reciprocal >> 32)
        sound.samples[index * stride + channel] = min(max(sample, -0x8000), 0x7FFF)
    track.scaled_level, track.window_total = scaled_level, total


@inline
def _move_on(track: Track, count: int, window_samples: int) -> None:
    for index in range(window_samples):
        track.levels[index] = track.levels[count + index]
    for index in range(STEP_TAPS):  # the ends of the last steps
        track.changes[index] = track.changes[count + index]
    for index in range(count):
        track.changes[STEP_TAPS + index] = 0
