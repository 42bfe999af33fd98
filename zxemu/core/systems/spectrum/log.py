"""The log of everything that can be seen, from which pictures are made on demand."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.systems.spectrum.state import (
    FIRST_SCREEN_PAGE,
    HI_RES,
    KEPT_FRAMES,
    LOG_EVENTS,
    MEMORY_BYTES,
    NO_SCREEN,
    PAGE_BYTES,
    SCREEN_BYTES,
    FrameLog,
    Spectrum,
)


@inline
def frame_log(z: Spectrum, frames_ago: int) -> FrameLog:
    return z.logs[(z.log_number - frames_ago) & (KEPT_FRAMES - 1)]


@compiled
def log_event(z: Spectrum, target: int, value: int) -> None:
    log = frame_log(z, 0)
    index = log.event_count
    if 0 <= index < LOG_EVENTS:
        log.event_tstates[index] = z.t
        log.event_targets[index] = target
        log.event_values[index] = value
        log.event_count = index + 1


@inline
def _copy_screen(z: Spectrum, page: int, log: FrameLog, start: int) -> None:
    source = page * PAGE_BYTES & (MEMORY_BYTES - PAGE_BYTES)
    for offset in range(SCREEN_BYTES):
        log.screens[start + offset] = z.memory[source + offset]


@inline
def start_picture_log(z: Spectrum) -> None:
    z.log_number = (z.log_number + 1) % KEPT_FRAMES
    log = frame_log(z, 0)
    log.event_count = 0
    log.border, log.video_mode = z.port_fe & 7, z.video_mode
    log.has_hi_res = z.video_mode & HI_RES
    _copy_screen(z, FIRST_SCREEN_PAGE, log, 0)
    if z.second_screen_page != NO_SCREEN:
        _copy_screen(z, z.second_screen_page, log, PAGE_BYTES)
