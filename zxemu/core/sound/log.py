"""Logging what could be heard. Times are from the start of the frame."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.sound.state import (
    HEARD_FRAMES,
    SOUND_EVENTS,
    SPEAKER,
    TAPE_LEVEL,
    SoundLog,
    SoundLogs,
)


@inline
def sound_log(logs: SoundLogs, frames_ago: int) -> SoundLog:
    return logs.frames[(logs.number - frames_ago) % HEARD_FRAMES]


@compiled
def log_sound(logs: SoundLogs, tstate: int, target: int, value: int) -> None:
    log = sound_log(logs, 0)
    if log.event_count < SOUND_EVENTS:
        index = log.event_count & (SOUND_EVENTS - 1)
        log.event_tstates[index] = tstate
        log.event_targets[index] = target
        log.event_values[index] = value
        log.event_count += 1


@inline
def move_speaker(logs: SoundLogs, tstate: int, pins: int) -> None:
    if pins != logs.speaker:
        logs.speaker = pins
        log_sound(logs, tstate, SPEAKER, pins)


@inline
def hear_tape(logs: SoundLogs, tstate: int, level: int) -> None:
    if level != logs.tape_level:
        logs.tape_level = level
        log_sound(logs, tstate, TAPE_LEVEL, level)


@inline
def start_sound_log(logs: SoundLogs) -> None:
    logs.number = (logs.number + 1) % HEARD_FRAMES
    log = sound_log(logs, 0)
    log.event_count = log.has_ay = 0
    log.speaker, log.tape_level = logs.speaker, logs.tape_level
