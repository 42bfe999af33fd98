"""Making the last frame's samples from its log.

Every change of level is added as a band-limited step, so there is no aliasing. Then the average
of the preceding 12 ms is taken off, which removes DC as a capacitor would. Both filters are
finite and start afresh from the frame before, so the samples do not depend on which frames were
listened to.
"""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.ay_output import amplitude, next_audible_tick
from zxemu.core.sound.generators import TICK_TSTATES, copy_generators, run_to_tick, set_register
from zxemu.core.sound.log import sound_log
from zxemu.core.sound.state import (
    MOST_SAMPLES,
    SOUND_EVENTS,
    SPEAKER,
    STEP_PHASES,
    STEP_SCALE_BITS,
    STEP_TAPS,
    TAPE_LEVEL,
    Sound,
    SoundLog,
    SoundLogs,
)

_AVERAGINGS_PER_SECOND = 86
_SPEAKER_LEVEL, _MIC_LEVEL, _TAPE_LEVEL = 11_000, 1_000, 2_000


@inline
def _beeper_level(pins: int, tape_level: int) -> int:
    speaker, mic = pins >> 1 & 1, pins & 1
    return speaker * _SPEAKER_LEVEL + mic * _MIC_LEVEL + (tape_level & 1) * _TAPE_LEVEL


@compiled
def _output_changes(sound: Sound, tstate: int) -> None:
    level = sound.beeper_level
    if sound.has_ay:
        for channel in range(3):
            gain = widen(sound.ay_gains[3 * sound.channel + channel])
            level += amplitude(sound.ay, channel) * gain >> 16
    change, sound.level = level - sound.level, level
    if not change:
        return
    position = max(sound.origin + tstate * sound.sample_rate, 0) * STEP_PHASES // sound.clock_hz
    sample = position // STEP_PHASES
    if sample < MOST_SAMPLES:
        shape = (position & (STEP_PHASES - 1)) * STEP_TAPS
        for tap in range(STEP_TAPS):
            sound.changes[(sample & (MOST_SAMPLES - 1)) + tap] += (
                change * sound.step_shapes[shape + tap]
            )


@inline
def _play_ay_until(sound: Sound, frame_epoch: int, tstate: int) -> None:
    end_tick = (frame_epoch + tstate) // TICK_TSTATES
    # What comes before the first sample needs only to be skipped.
    inaudible_tick = (frame_epoch - sound.origin // sound.sample_rate) // TICK_TSTATES - 1
    while sound.ay.tick < end_tick:
        tick = min(max(next_audible_tick(sound.ay), inaudible_tick), end_tick)
        run_to_tick(sound.ay, tick)
        _output_changes(sound, tick * TICK_TSTATES - frame_epoch)


@compiled
def _play_frame(sound: Sound, log: SoundLog, frame_epoch: int, frame_tstates: int) -> None:
    pins, tape_level = log.speaker, log.tape_level
    sound.beeper_level = _beeper_level(pins, tape_level)
    sound.has_ay = log.has_ay
    copy_generators(log.ay, sound.ay)
    _output_changes(sound, 0)
    for index in range(min(log.event_count, SOUND_EVENTS)):
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        # An instruction that straddles two frames is heard at the boundary.
        tstate = min(widen(log.event_tstates[index]), frame_tstates)
        if sound.has_ay:
            _play_ay_until(sound, frame_epoch, tstate)
        if target == SPEAKER:
            pins = value
        elif target == TAPE_LEVEL:
            tape_level = value
        else:
            set_register(sound.ay, target, value)
        sound.beeper_level = _beeper_level(pins, tape_level)
        _output_changes(sound, tstate)
    if sound.has_ay:
        _play_ay_until(sound, frame_epoch, frame_tstates)


@inline
def _integrate(sound: Sound, lead_samples: int, average_samples: int) -> None:
    """Sum the changes into levels, and write those less their running average."""
    level = total = 0
    for index in range(lead_samples + sound.sample_count):
        level += widen(sound.changes[index])
        sound.changes[index] = level >> STEP_SCALE_BITS
    for index in range((lead_samples - average_samples) & (MOST_SAMPLES - 1), lead_samples):
        total += widen(sound.changes[index])
    reciprocal = (1 << 32) // average_samples + 1
    channel, channel_count = sound.channel & 1, sound.channel_count & 3
    for index in range(sound.sample_count):
        level = widen(sound.changes[(lead_samples + index) & (MOST_SAMPLES - 1)])
        total += (
            level - sound.changes[(lead_samples + index - average_samples) & (MOST_SAMPLES - 1)]
        )
        sample = level - (total * reciprocal >> 32)
        sound.samples[index * channel_count + channel] = min(max(sample, -0x8000), 0x7FFF)


@inline
def mix_last_frame(
    logs: SoundLogs, sound: Sound, end: int, frame_tstates: int, earlier_frame_tstates: int
) -> None:
    """The frame ended `end` T-states after power-on."""
    frame_epoch = end - frame_tstates
    frame_units = frame_tstates * sound.sample_rate
    earlier_units = earlier_frame_tstates * sound.sample_rate
    first_fraction = frame_epoch % sound.clock_hz * sound.sample_rate % sound.clock_hz
    sound.sample_count = (first_fraction + frame_units) // sound.clock_hz
    average_samples = sound.sample_rate // _AVERAGINGS_PER_SECOND
    lead_samples = average_samples + STEP_TAPS + 1
    for channel in range(sound.channel_count):
        sound.channel, sound.level = channel, 0
        for index in range(lead_samples + sound.sample_count + 2 * STEP_TAPS):
            sound.changes[index] = 0
        sound.origin = lead_samples * sound.clock_hz + first_fraction - earlier_units
        earlier_epoch = frame_epoch - earlier_frame_tstates
        _play_frame(sound, sound_log(logs, 2), earlier_epoch, earlier_frame_tstates)
        sound.origin += earlier_units
        _play_frame(sound, sound_log(logs, 1), frame_epoch, frame_tstates)
        _integrate(sound, lead_samples, average_samples)
