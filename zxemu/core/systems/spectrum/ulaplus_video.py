"""Drawing the last frame as a ULAplus showed it.

The timing is that of `video`. But one write can recolour any pixel, so all of them are drawn.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.records import Array, Record, array
from zxemu.core.systems.spectrum.beam import (
    CELL_TSTATES,
    END_PHASE,
    FLASH,
    NO_LINE,
    PAPER_PHASE,
    RIGHT_BORDER_PHASE,
    corner_tstate,
    disturbed_offset,
    fetched_cell,
    hi_res_attribute,
    mode_change_tstate,
    was_flash_swapped,
)
from zxemu.core.systems.spectrum.log import frame_log
from zxemu.core.systems.spectrum.state import (
    BORDER,
    DOUBLED_CELL,
    HI_COLOUR,
    HI_RES,
    KEPT_FRAMES,
    LAST_TARGET,
    LOG_EVENTS,
    MOST_PICTURE_LINES,
    PAGE_BYTES,
    PAPER_LINES,
    SECOND_SCREEN,
    SNOW,
    VIDEO_MODE,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import attribute_offset, bitmap_offset
from zxemu.core.systems.spectrum.ulaplus import (
    FIRST_REGISTER,
    GREYSCALE,
    MODE,
    PALETTE_ON,
    TIMEX_MODE,
    UPPER_SCREENS,
    UlaPlus,
    shown_screens,
)
from zxemu.core.z80.state import NEVER

_PAPER_COLOURS = 8  # where they begin in a table of 16


class UlaPlusPicture(Record):
    """Each pixel is the mode register times 256, plus a register's value or an ordinary colour."""

    is_wide: int
    modes_seen: int  # a bit for each value of the mode register
    # How far this frame has been drawn.
    line: int
    phase: int
    # The screens, the border, the modes and the registers now, each at the target of its events.
    latest: Array = array(np.uint8, LAST_TARGET + 1)
    pixels: Array = array(np.uint16, 4 * END_PHASE * MOST_PICTURE_LINES)


@inline
def _latest(picture: UlaPlusPicture, target: int) -> int:
    return widen(picture.latest[target & LAST_TARGET])


@inline
def _screens(z: Spectrum, picture: UlaPlusPicture) -> tuple[int, int, int]:
    timex_mode = _latest(picture, FIRST_REGISTER + TIMEX_MODE)
    return shown_screens(z, _latest(picture, VIDEO_MODE), timex_mode)


@inline
def _sources(z: Spectrum, picture: UlaPlusPicture, paper_line: int) -> tuple[int, int]:
    """Where the line's bitmap and attribute bytes begin."""
    mode, lower, upper = _screens(z, picture)
    screen, row = upper if mode & SECOND_SCREEN else lower, bitmap_offset(paper_line)
    return screen + row, upper + row if mode & HI_COLOUR else screen + attribute_offset(paper_line)


@inline
def _ink_and_paper(
    z: Spectrum, picture: UlaPlusPicture, attribute: int, is_hi_res: bool
) -> tuple[int, int]:
    mode = _latest(picture, FIRST_REGISTER + MODE) & (PALETTE_ON | GREYSCALE)
    picture.modes_seen |= 1 << mode
    ink, paper = attribute & 7, attribute >> 3 & 7
    if mode & PALETTE_ON:
        table = FIRST_REGISTER + (attribute >> 6) * 16
        ink = _latest(picture, table + ink + (_PAPER_COLOURS if is_hi_res else 0))
        paper = _latest(picture, table + paper + _PAPER_COLOURS)
    else:
        ink, paper = ink | attribute >> 3 & 8, paper | attribute >> 3 & 8
        if attribute & FLASH and was_flash_swapped(z):
            ink, paper = paper, ink
    return mode << 8 | ink, mode << 8 | paper


@inline
def _pixel_index(picture: UlaPlusPicture, line: int, phase: int) -> int:
    return 2 * (line * END_PHASE + phase) << picture.is_wide


@compiled
def _draw_cell(
    z: Spectrum, picture: UlaPlusPicture, line: int, phase: int, bitmap_at: int, attribute_at: int
) -> None:
    mode, _, _ = _screens(z, picture)
    bitmap, attribute = _latest(picture, bitmap_at), _latest(picture, attribute_at)
    last_bit, doubling = 7, picture.is_wide
    if mode & HI_RES:  # the attribute byte is shown as eight more pixels
        bitmap, attribute, last_bit, doubling = (
            bitmap << 8 | attribute,
            hi_res_attribute(mode),
            15,
            0,
        )
    ink, paper = _ink_and_paper(z, picture, attribute, mode & HI_RES != 0)
    first = _pixel_index(picture, line, phase)
    for x in range(8 << picture.is_wide):
        picture.pixels[first + x] = ink if bitmap >> (last_bit - (x >> doubling)) & 1 else paper


@inline
def _draw_border(z: Spectrum, picture: UlaPlusPicture, line: int, first: int, end: int) -> None:
    mode, _, _ = _screens(z, picture)
    attribute = hi_res_attribute(mode) if mode & HI_RES else (_latest(picture, BORDER) & 7) << 3
    _, colour = _ink_and_paper(z, picture, attribute, False)
    first_pixel = _pixel_index(picture, line, first)
    for x in range(2 * (end - first) << picture.is_wide):
        picture.pixels[first_pixel + x] = colour


@compiled
def _draw_until(z: Spectrum, picture: UlaPlusPicture, tstate: int) -> None:
    """Draw the cells, and the steps of the border, that are complete at this time."""
    line, phase = picture.line, picture.phase
    while line < z.picture_lines:
        beam_phase = tstate - corner_tstate(z) - line * z.line_tstates
        paper_line = line - z.top_border_lines
        is_beside_paper = 0 <= paper_line < PAPER_LINES and phase < RIGHT_BORDER_PHASE
        if is_beside_paper and phase >= PAPER_PHASE:
            end = phase + CELL_TSTATES
            if end > beam_phase:
                break
            bitmaps, attributes = _sources(z, picture, paper_line)
            column = (phase - PAPER_PHASE) >> 2
            _draw_cell(z, picture, line, phase, bitmaps + column, attributes + column)
        else:
            edge = PAPER_PHASE if is_beside_paper else END_PHASE
            end = min(beam_phase & -z.border_step_tstates, edge)
            if end <= phase:
                break
            _draw_border(z, picture, line, phase, end)
        line, phase = (line + 1, 0) if end == END_PHASE else (line, end)
    picture.line, picture.phase = line, phase


@inline
def _draw_disturbed_cell(
    z: Spectrum, picture: UlaPlusPicture, tstate: int, target: int, r: int
) -> None:
    paper_line, column = fetched_cell(z, tstate)
    if picture.is_wide or paper_line == NO_LINE:
        return
    line, phase = z.top_border_lines + paper_line, PAPER_PHASE + column * CELL_TSTATES
    _draw_until(z, picture, corner_tstate(z) + line * z.line_tstates + phase + CELL_TSTATES)
    bitmaps, attributes = _sources(z, picture, paper_line)
    bitmap_at = disturbed_offset(bitmaps, column, target, r)
    _draw_cell(z, picture, line, phase, bitmap_at, disturbed_offset(attributes, column, target, r))


def draw_ulaplus_picture(z: Spectrum, chip: UlaPlus, picture: UlaPlusPicture) -> None:
    log, frame = frame_log(z, 1), chip.frames[(z.log_number - 1) & (KEPT_FRAMES - 1)]
    picture.modes_seen = picture.line = picture.phase = 0
    picture.latest[BORDER], picture.latest[VIDEO_MODE] = log.border, log.video_mode
    for offset in range(2 * PAGE_BYTES):
        picture.latest[offset] = log.screens[offset]
        picture.latest[UPPER_SCREENS + offset] = frame.upper_screens[offset]
    for register in range(len(frame.registers)):
        picture.latest[FIRST_REGISTER + register] = frame.registers[register]

    for index in range(min(log.event_count, LOG_EVENTS)):
        tstate = widen(log.event_tstates[index])
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        if target in (SNOW, DOUBLED_CELL):
            _draw_disturbed_cell(z, picture, tstate, target, value)
        else:
            is_mode = target in (VIDEO_MODE, FIRST_REGISTER + TIMEX_MODE)
            _draw_until(z, picture, mode_change_tstate(z, tstate) if is_mode else tstate)
            picture.latest[target] = value
    _draw_until(z, picture, NEVER)
