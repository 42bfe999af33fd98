"""Making the last frame's samples from its log and the one before, as `sound.mixing` does."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.generators import copy_generators, set_register
from zxemu.core.sound.state import Sound
from zxemu.core.sound.tracks import clear_tracks, ringing_samples, take_samples
from zxemu.core.systems.next.sound_log import log_of
from zxemu.core.systems.next.sound_state import (
    AY_TICK_TICKS,
    CHIPS,
    DAC_AT_REST,
    DAC_WEIGHT,
    EVENTS,
    LEVEL_BITS,
    LEVELS,
    ROUTING,
    VOICES,
    Audio,
    Log,
    Mixer,
)
from zxemu.core.systems.next.sound_voices import (
    add_changes,
    hear_chip,
    move_source,
    play_chip_until,
)
from zxemu.core.systems.next.state import Next

_RESTING_LEVEL = 2 * DAC_WEIGHT * DAC_AT_REST
_LEVEL_MASK = (1 << LEVEL_BITS) - 1


@inline
def _hear_levels(mixer: Mixer, sound: Sound, tick: int, levels: int) -> None:
    left, right = levels & _LEVEL_MASK, levels >> LEVEL_BITS & _LEVEL_MASK
    move_source(mixer, sound, VOICES, tick, left - _RESTING_LEVEL, right - _RESTING_LEVEL)


@compiled
def _play_frame(mixer: Mixer, sound: Sound, log: Log, length_ticks: int) -> None:
    mixer.started_at, mixer.routing = log.started_at, log.routing
    _hear_levels(mixer, sound, 0, log.levels)
    for chip in range(CHIPS):
        copy_generators(log.chips[chip], mixer.chips[chip])
        mixer.chips[chip].tick = log.started_at // AY_TICK_TICKS
        hear_chip(mixer, sound, chip, 0)
    for index in range(min(log.event_count, EVENTS)):
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        tick = min(widen(log.event_ticks[index]), length_ticks)
        if target >= LEVELS:
            _hear_levels(mixer, sound, tick, value)
        elif target == ROUTING:
            for chip in range(CHIPS):
                play_chip_until(mixer, sound, chip, tick)
            mixer.routing = value
            for chip in range(CHIPS):
                hear_chip(mixer, sound, chip, tick)
        else:
            play_chip_until(mixer, sound, target >> 4, tick)
            set_register(mixer.chips[target >> 4], target & 15, value)
            hear_chip(mixer, sound, target >> 4, tick)
    for chip in range(CHIPS):
        play_chip_until(mixer, sound, chip, length_ticks)
    add_changes(mixer, sound, length_ticks)


@inline
def _stir(digest: int, value: int) -> int:
    stirred = (digest ^ value) * 0x2545F4914F6CDD1D
    return stirred ^ stirred >> 32 & 0xFFFFFFFF


@compiled
def _digest(log: Log, end: int, length_ticks: int) -> int:
    """A frame is known by its contents, since machines share a mixer, and fork and rewind."""
    digest = _stir(_stir(_stir(1, end), length_ticks), log.started_at)
    digest = _stir(digest, log.routing << 32 | log.levels)
    for chip in range(CHIPS):
        ay = log.chips[chip]
        for number in range(16):
            digest = _stir(digest, widen(ay.registers[number]))
        for generator in range(5):
            digest = _stir(_stir(digest, widen(ay.counters[generator])), widen(ay.steps[generator]))
    for index in range(min(log.event_count, EVENTS)):
        event = widen(log.event_ticks[index]) << 8 | widen(log.event_targets[index])
        digest = _stir(digest, event << 32 | widen(log.event_values[index]))
    return digest


def make_sound(z: Next, audio: Audio, mixer: Mixer, sound: Sound) -> None:
    log, earlier_log, length_ticks = log_of(audio, 1), log_of(audio, 2), z.last_frame_ticks
    start, lead_samples, sound.clock_hz = z.epoch - length_ticks, ringing_samples(sound), z.clock_hz
    first_fraction = start % z.clock_hz * sound.sample_rate % z.clock_hz
    earlier_digest = _digest(earlier_log, start, earlier_log.length_ticks)
    # Other families use the same tracks, and leave their own clock there.
    if sound.played_clock_hz != z.clock_hz or mixer.played_digest != earlier_digest:
        clear_tracks(sound)
        for index in range(len(mixer.heard)):
            mixer.heard[index] = 0
        earlier_units = earlier_log.length_ticks * sound.sample_rate
        sound.origin = lead_samples * z.clock_hz + first_fraction - earlier_units
        _play_frame(mixer, sound, earlier_log, earlier_log.length_ticks)
        take_samples(sound, lead_samples)

    sound.origin = first_fraction
    sound.sample_count = (first_fraction + length_ticks * sound.sample_rate) // z.clock_hz
    _play_frame(mixer, sound, log, length_ticks)
    take_samples(sound, sound.sample_count)
    sound.played_clock_hz, mixer.played_digest = z.clock_hz, _digest(log, z.epoch, length_ticks)
