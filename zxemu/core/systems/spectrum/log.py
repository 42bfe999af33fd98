"""The log of everything that can be seen or heard, from which frames are made on demand."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.ay import TICK_TSTATES, run_to_tick
from zxemu.core.chips.state import Ay
from zxemu.core.systems.spectrum.state import (
    HI_RES,
    KEPT_FRAMES,
    LOG_EVENTS,
    MEMORY_BYTES,
    PAGE_BYTES,
    RAM_PAGE,
    SCREEN_BYTES,
    FrameLog,
    Spectrum,
)
from zxemu.models import Paging

FIRST_SCREEN_PAGE = RAM_PAGE + 2 * 5


@inline
def second_screen_page(z: Spectrum) -> int:
    return FIRST_SCREEN_PAGE + 1 if z.paging == Paging.TIMEX.value else RAM_PAGE + 2 * 7


@inline
def frame_log(z: Spectrum, frames_ago: int) -> FrameLog:
    return z.logs[(z.log_number - frames_ago) % KEPT_FRAMES]


@compiled
def log_event(z: Spectrum, target: int, value: int) -> None:
    log = frame_log(z, 0)
    if log.event_count < LOG_EVENTS:
        index = log.event_count & (LOG_EVENTS - 1)
        log.event_tstates[index] = z.t
        log.event_targets[index] = target
        log.event_values[index] = value
        log.event_count += 1


@inline
def copy_ay(source: Ay, copy: Ay) -> None:
    copy.tick = source.tick
    for number in range(16):
        copy.registers[number] = source.registers[number]
    for generator in range(5):
        copy.counters[generator] = source.counters[generator]
        copy.steps[generator] = source.steps[generator]


@inline
def _copy_screen(z: Spectrum, page: int, log: FrameLog, start: int) -> None:
    source = page * PAGE_BYTES & (MEMORY_BYTES - PAGE_BYTES)
    for offset in range(SCREEN_BYTES):
        log.screens[start + offset] = z.memory[source + offset]


@compiled
def start_next_log(z: Spectrum) -> None:
    z.log_number = (z.log_number + 1) % KEPT_FRAMES
    log = frame_log(z, 0)
    log.event_count = 0
    log.port_fe, log.video_mode, log.tape_level = z.port_fe, z.video_mode, z.tape_level
    log.has_hi_res = z.video_mode & HI_RES
    _copy_screen(z, FIRST_SCREEN_PAGE, log, 0)
    if z.paging:
        _copy_screen(z, second_screen_page(z), log, PAGE_BYTES)
    if z.ay_ports:
        run_to_tick(z.ay, z.epoch // TICK_TSTATES)
        copy_ay(z.ay, log.ay)
