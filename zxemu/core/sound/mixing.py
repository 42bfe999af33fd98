"""Making the last frame's samples from its log.

A step rings for less than a frame, so the samples follow from this frame's log and the one before,
and do not depend on which frames were listened to. The earlier one is played again, unless it is
just what the tracks played last.
"""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.ay_output import hear_ay, play_ay_until
from zxemu.core.sound.generators import copy_generators, set_register
from zxemu.core.sound.log import are_same_logs, copy_log, sound_log
from zxemu.core.sound.state import (
    BEEPER,
    SOUND_EVENTS,
    SPEAKER,
    TAPE_LEVEL,
    Sound,
    SoundLog,
    SoundLogs,
)
from zxemu.core.sound.tracks import clear_tracks, move_voice, ringing_samples, take_samples

_SPEAKER_LEVEL, _MIC_LEVEL, _TAPE_LEVEL = 11_000, 1_000, 2_000


@inline
def _beeper_level(pins: int, tape_level: int) -> int:
    speaker, mic = pins >> 1 & 1, pins & 1
    return speaker * _SPEAKER_LEVEL + mic * _MIC_LEVEL + (tape_level & 1) * _TAPE_LEVEL


@compiled
def _play_frame(sound: Sound, log: SoundLog, frame_epoch: int, frame_tstates: int) -> None:
    pins, tape_level = log.speaker, log.tape_level
    move_voice(sound, BEEPER, 0, _beeper_level(pins, tape_level))
    copy_generators(log.ay, sound.ay)
    hear_ay(sound, 0, log.has_ay != 0)
    for index in range(min(log.event_count, SOUND_EVENTS)):
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        # An instruction that straddles two frames is heard at the boundary.
        tstate = min(widen(log.event_tstates[index]), frame_tstates)
        if target >= SPEAKER:
            pins = value if target == SPEAKER else pins
            tape_level = value if target == TAPE_LEVEL else tape_level
            move_voice(sound, BEEPER, tstate, _beeper_level(pins, tape_level))
        elif log.has_ay:
            play_ay_until(sound, frame_epoch, tstate)
            set_register(sound.ay, target, value)
            hear_ay(sound, tstate, True)
    if log.has_ay:
        play_ay_until(sound, frame_epoch, frame_tstates)


@inline
def _was_played_last(sound: Sound, log: SoundLog, end: int, frame_tstates: int) -> bool:
    """By its contents, since machines share the record, and can be forked and rewound."""
    is_same_time = sound.played_end == end and sound.played_tstates == frame_tstates
    is_same_clock = sound.played_clock_hz == sound.clock_hz
    return is_same_time and is_same_clock and are_same_logs(log, sound.played)


@inline
def mix_last_frame(
    logs: SoundLogs, sound: Sound, end: int, frame_tstates: int, earlier_frame_tstates: int
) -> None:
    """The frame ended `end` T-states after power-on."""
    log, earlier_log, frame_epoch = sound_log(logs, 1), sound_log(logs, 2), end - frame_tstates
    first_fraction = frame_epoch % sound.clock_hz * sound.sample_rate % sound.clock_hz
    lead_samples = ringing_samples(sound)
    if not _was_played_last(sound, earlier_log, frame_epoch, earlier_frame_tstates):
        clear_tracks(sound)
        earlier_units = earlier_frame_tstates * sound.sample_rate
        sound.origin = lead_samples * sound.clock_hz + first_fraction - earlier_units
        _play_frame(sound, earlier_log, frame_epoch - earlier_frame_tstates, earlier_frame_tstates)
        take_samples(sound, lead_samples)

    sound.origin = first_fraction
    sound.sample_count = (first_fraction + frame_tstates * sound.sample_rate) // sound.clock_hz
    _play_frame(sound, log, frame_epoch, frame_tstates)
    take_samples(sound, sound.sample_count)

    copy_log(log, sound.played)
    sound.played_end, sound.played_tstates = end, frame_tstates
    # In a very short frame, the one before is still ringing at the end.
    sound.played_clock_hz = sound.clock_hz if sound.sample_count > lead_samples else 0
