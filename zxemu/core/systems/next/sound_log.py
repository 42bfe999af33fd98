"""Logging what a Next could be heard to do. Samples are made only if someone listens."""

from zxemu.core.build.jit import compiled, handler, inline, widen
from zxemu.core.sound.generators import copy_generators, run_to_tick
from zxemu.core.sound.state import HEARD_FRAMES
from zxemu.core.systems.next.registers import PERIPHERALS_2, PERIPHERALS_3, PERIPHERALS_4, register
from zxemu.core.systems.next.sound_state import (
    AY_TICK_TICKS,
    CHIPS,
    DAC_WEIGHT,
    EVENTS,
    IS_AY,
    LEVEL_BITS,
    LEVELS,
    ROUTING,
    VOICES,
    Audio,
    Log,
)
from zxemu.core.systems.next.state import Next

AY_MODE, _BEEPS_ONLY_INSIDE = 0x01, 0x40  # in NextReg 06
TURBOSOUND, _INSIDE_SPEAKER, _ACB = 0x02, 0x10, 0x20  # in NextReg 08
_FIRST_MONO = 0x20  # in NextReg 09
_A, _B, _C = 1, 2, 4
_SPEAKER_LEVEL, _MIC_LEVEL = 512, 128
# Changes of level that come closer are logged as one, so that no stream of them fills the log.
# A CPU at 3.5 MHz is not so quick.
_CLOSEST_LEVELS_TICKS = 80


@inline
def log_of(audio: Audio, frames_ago: int) -> Log:
    return audio.logs[(audio.log_number - frames_ago) % HEARD_FRAMES]


@inline
def heard_at(z: Next) -> int:
    """Since power-on. An instruction that straddles two frames is heard at the boundary."""
    return z.epoch + min(z.t - z.write_lag_ticks, z.frame_ticks)


@compiled
def log_event(z: Next, audio: Audio, target: int, value: int) -> None:
    log = log_of(audio, 0)
    tick, last = min(max(heard_at(z) - log.started_at, 0), z.frame_ticks), log.event_count - 1
    if 0 <= last < EVENTS:
        gap_ticks = tick - widen(log.event_ticks[last])
        if target == LEVELS == log.event_targets[last] and gap_ticks < _CLOSEST_LEVELS_TICKS:
            log.event_values[last] = value
            return
        tick -= min(gap_ticks, 0)
    if log.event_count < EVENTS:
        index = log.event_count & (EVENTS - 1)
        log.event_ticks[index], log.event_targets[index] = tick, target
        log.event_values[index] = value
        log.event_count += 1


@compiled
def log_routing(z: Next, audio: Audio) -> None:
    """The middle voice is at its full level on both sides."""
    settings = register(z, PERIPHERALS_3)
    routing = IS_AY if register(z, PERIPHERALS_2) & AY_MODE else 0
    for chip in range(CHIPS):
        left, right = _A | (_C if settings & _ACB else _B), _B | _C
        if register(z, PERIPHERALS_4) & _FIRST_MONO << chip:
            left = right = _A | _B | _C
        if settings & TURBOSOUND or chip == audio.selected_chip:
            sides = widen(audio.sides[chip])
            routing |= (left * (sides >> 1 & 1) | right * (sides & 1) << VOICES) << 3 * chip
    if routing != audio.routing:
        audio.routing = routing
        log_event(z, audio, ROUTING, routing)


@compiled
def log_levels(z: Next, audio: Audio) -> None:
    beeper = (audio.speaker >> 1) * _SPEAKER_LEVEL
    beeper += ((audio.speaker ^ audio.tape_level) & 1) * _MIC_LEVEL
    is_kept_inside = register(z, PERIPHERALS_2) & _BEEPS_ONLY_INSIDE
    if is_kept_inside and register(z, PERIPHERALS_3) & _INSIDE_SPEAKER:
        beeper = 0
    left = beeper + DAC_WEIGHT * (widen(audio.dacs[0]) + widen(audio.dacs[1]))
    right = beeper + DAC_WEIGHT * (widen(audio.dacs[2]) + widen(audio.dacs[3]))
    levels = right << LEVEL_BITS | left
    if levels != audio.levels:
        audio.levels = levels
        log_event(z, audio, LEVELS, levels)


@handler
def start_frame(z: Next, audio: Audio, _none: int, value: int) -> int:
    log_of(audio, 0).length_ticks = z.last_frame_ticks
    audio.log_number = (audio.log_number + 1) % HEARD_FRAMES
    log = log_of(audio, 0)
    log.started_at, log.routing, log.levels = z.epoch, audio.routing, audio.levels
    log.event_count = log.length_ticks = 0
    for chip in range(CHIPS):
        run_to_tick(audio.chips[chip], z.epoch // AY_TICK_TICKS)
        copy_generators(audio.chips[chip], log.chips[chip])
    # Python may have set NextRegs without writing to them.
    log_routing(z, audio)
    log_levels(z, audio)
    return value
