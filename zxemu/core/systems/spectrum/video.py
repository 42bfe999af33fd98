"""Drawing the last frame from its log, as the beam met it.

The beam draws a cell of 8 pixels in 4 T. A change shows in the cell that is in progress, and in
all later ones, though some models' borders have finer steps.

Writes to memory are logged when they end, which with contention puts them before
or after the ULA's fetches just as the floating bus shows those.

A `Picture` remembers what it shows, and only what differs is drawn again. The border and the paper
are drawn apart, each as far as the beam has come when something is about to change it.
"""

from zxemu.core.build.jit import inline, widen
from zxemu.core.systems.spectrum.beam import (
    EVERY_BYTE,
    FLASH,
    mode_change_tstate,
    was_flash_swapped,
)
from zxemu.core.systems.spectrum.border import draw_border_until
from zxemu.core.systems.spectrum.log import frame_log
from zxemu.core.systems.spectrum.paper import draw_disturbed_cell, draw_paper_until, draw_writes
from zxemu.core.systems.spectrum.state import (
    BORDER,
    DOUBLED_CELL,
    LOG_EVENTS,
    PAGE_BYTES,
    SCREEN_BYTES,
    SNOW,
    VIDEO_MODE,
    Picture,
    Spectrum,
)
from zxemu.core.z80.state import NEVER


@inline
def _draw_until(z: Spectrum, picture: Picture, tstate: int) -> None:
    """Draw the cells that are complete at this time."""
    draw_border_until(z, picture, tstate)
    draw_paper_until(z, picture, tstate)


def draw_picture(z: Spectrum, picture: Picture) -> None:
    log = frame_log(z, 1)
    picture.border, picture.video_mode = log.border & 7, log.video_mode
    picture.flash_mask = -1 if was_flash_swapped(z) else (0xFF ^ FLASH) * EVERY_BYTE
    picture.border_line = picture.border_phase = picture.paper_line = picture.paper_column = 0
    for screen in (0, PAGE_BYTES):
        for offset in range(SCREEN_BYTES):
            picture.screens[screen + offset] = log.screens[screen + offset]

    index = 0
    while index < min(log.event_count, LOG_EVENTS):
        tstate = widen(log.event_tstates[index])
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        index += 1
        if target < BORDER:
            index = draw_writes(z, picture, log, index - 1)
        elif target == BORDER:
            draw_border_until(z, picture, tstate)
            picture.border = value & 7
        elif target == VIDEO_MODE:
            _draw_until(z, picture, mode_change_tstate(z, tstate))
            picture.video_mode = value
        elif target in (SNOW, DOUBLED_CELL):
            draw_disturbed_cell(z, picture, tstate, target, value)
    _draw_until(z, picture, NEVER)  # a Pentagon's frame ends before its last lines of border
