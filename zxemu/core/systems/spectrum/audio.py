"""Making the last frame's samples from its log.

Every change of level is added as a band-limited step, so there is no aliasing. Then the average
of the preceding 12 ms is taken off, which removes DC as a capacitor would. Both filters are
finite and start afresh from the frame before, so the samples do not depend on which frames were
listened to.
"""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.chips import ay
from zxemu.core.systems.spectrum.log import copy_ay, frame_log
from zxemu.core.systems.spectrum.state import (
    AY_REGISTER,
    LOG_EVENTS,
    MOST_SAMPLES,
    PORT_FE,
    STEP_PHASES,
    STEP_SCALE_BITS,
    STEP_TAPS,
    TAPE_LEVEL,
    FrameLog,
    Sound,
    Spectrum,
)

_AVERAGINGS_PER_SECOND = 86
_SPEAKER_LEVEL, _MIC_LEVEL, _TAPE_LEVEL = 11_000, 1_000, 2_000


@inline
def _beeper_level(port_fe: int, tape_level: int) -> int:
    speaker, mic = port_fe >> 4 & 1, port_fe >> 3 & 1
    return speaker * _SPEAKER_LEVEL + mic * _MIC_LEVEL + (tape_level & 1) * _TAPE_LEVEL


@compiled
def _output_changes(z: Spectrum, sound: Sound, tstate: int) -> None:
    level = sound.beeper_level
    if z.ay_ports:
        for channel in range(3):
            gain = widen(sound.ay_gains[3 * sound.channel + channel])
            level += ay.amplitude(sound.ay, channel) * gain >> 16
    change, sound.level = level - sound.level, level
    if not change:
        return
    position = max(sound.origin + tstate * sound.sample_rate, 0) * STEP_PHASES // z.clock_hz
    sample = position // STEP_PHASES
    if sample < MOST_SAMPLES:
        shape = (position & (STEP_PHASES - 1)) * STEP_TAPS
        for tap in range(STEP_TAPS):
            sound.changes[(sample & (MOST_SAMPLES - 1)) + tap] += (
                change * sound.step_shapes[shape + tap]
            )


@inline
def _play_ay_until(z: Spectrum, sound: Sound, frame_epoch: int, tstate: int) -> None:
    end_tick = (frame_epoch + tstate) // ay.TICK_TSTATES
    # What comes before the first sample needs only to be skipped.
    inaudible_tick = (frame_epoch - sound.origin // sound.sample_rate) // ay.TICK_TSTATES - 1
    while sound.ay.tick < end_tick:
        tick = min(max(ay.next_audible_tick(sound.ay), inaudible_tick), end_tick)
        ay.run_to_tick(sound.ay, tick)
        _output_changes(z, sound, tick * ay.TICK_TSTATES - frame_epoch)


@compiled
def _play_frame(z: Spectrum, sound: Sound, log: FrameLog, frame_epoch: int) -> None:
    port_fe, tape_level = log.port_fe, log.tape_level
    sound.beeper_level = _beeper_level(port_fe, tape_level)
    copy_ay(log.ay, sound.ay)
    _output_changes(z, sound, 0)
    for index in range(min(log.event_count, LOG_EVENTS)):
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        if target != PORT_FE and target != TAPE_LEVEL and target < AY_REGISTER:
            continue
        # An instruction that straddles two frames is heard at the boundary.
        tstate = min(widen(log.event_tstates[index]), z.frame_tstates)
        if z.ay_ports:
            _play_ay_until(z, sound, frame_epoch, tstate)
        if target == PORT_FE:
            port_fe = value
        elif target == TAPE_LEVEL:
            tape_level = value
        else:
            ay.write_register(sound.ay, target - AY_REGISTER, value)
        sound.beeper_level = _beeper_level(port_fe, tape_level)
        _output_changes(z, sound, tstate)
    if z.ay_ports:
        _play_ay_until(z, sound, frame_epoch, z.frame_tstates)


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


def make_sound(z: Spectrum, sound: Sound) -> None:
    frame_epoch = z.epoch - z.frame_tstates
    frame_units = z.frame_tstates * sound.sample_rate
    first_fraction = frame_epoch % z.clock_hz * sound.sample_rate % z.clock_hz
    sound.sample_count = (first_fraction + frame_units) // z.clock_hz
    average_samples = sound.sample_rate // _AVERAGINGS_PER_SECOND
    lead_samples = average_samples + STEP_TAPS + 1
    for channel in range(sound.channel_count):
        sound.channel, sound.level = channel, 0
        for index in range(lead_samples + sound.sample_count + 2 * STEP_TAPS):
            sound.changes[index] = 0
        sound.origin = lead_samples * z.clock_hz + first_fraction - frame_units
        _play_frame(z, sound, frame_log(z, 2), frame_epoch - z.frame_tstates)
        sound.origin += frame_units
        _play_frame(z, sound, frame_log(z, 1), frame_epoch)
        _integrate(sound, lead_samples, average_samples)
