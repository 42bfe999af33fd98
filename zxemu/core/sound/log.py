"""Logging what could be heard. Times are from the start of the frame."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.sound.generators import are_same_generators, copy_generators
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


@inline
def copy_log(source: SoundLog, copy: SoundLog) -> None:
    copy.speaker, copy.tape_level, copy.has_ay = source.speaker, source.tape_level, source.has_ay
    copy_generators(source.ay, copy.ay)
    copy.event_count = source.event_count
    for index in range(min(source.event_count, SOUND_EVENTS)):
        copy.event_tstates[index] = source.event_tstates[index]
        copy.event_targets[index] = source.event_targets[index]
        copy.event_values[index] = source.event_values[index]


@inline
def are_same_logs(one: SoundLog, other: SoundLog) -> bool:
    difference = one.speaker ^ other.speaker | one.tape_level ^ other.tape_level
    difference |= one.has_ay ^ other.has_ay | one.event_count ^ other.event_count
    for index in range(min(one.event_count, SOUND_EVENTS)):
        difference |= widen(one.event_tstates[index] ^ other.event_tstates[index])
        difference |= widen(one.event_targets[index] ^ other.event_targets[index])
        difference |= widen(one.event_values[index] ^ other.event_values[index])
    return difference == 0 and are_same_generators(one.ay, other.ay)
