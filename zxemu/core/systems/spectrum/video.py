"""Drawing the last frame from its log, as the beam met it.

The beam draws a cell of 8 pixels in 4 T. A change shows in the cell that is in progress, and in
all later ones. Writes to memory are logged when they end, which with contention puts them before
or after the ULA's fetches just as the floating bus shows those.

A `Picture` remembers what it shows, and only what differs is drawn again. The border and the paper
are drawn apart, each as far as the beam has come when something is about to change it.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, rarely, widen
from zxemu.core.systems.spectrum.log import frame_log
from zxemu.core.systems.spectrum.state import (
    BORDER,
    BORDER_CELLS,
    DOUBLED_CELL,
    GROUP_CELLS,
    HI_COLOUR,
    HI_RES,
    LINE_CELLS,
    LOG_EVENTS,
    PAGE_BYTES,
    PAPER_CELLS,
    PAPER_LINES,
    SCREEN_BYTES,
    SECOND_SCREEN,
    SNOW,
    VIDEO_MODE,
    FrameLog,
    Picture,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import attribute_offset, bitmap_offset
from zxemu.core.z80.state import NEVER

_PAPER_END = LINE_CELLS - BORDER_CELLS
_LINE_GROUPS = PAPER_CELLS // GROUP_CELLS
_MIXED = -1  # the colour of a line's border, if it changed on the way
_FLASH_FRAMES = 16
_FLASH, _BRIGHT = 0x80, 0x40
_EVERY_BYTE = 0x0101010101010101

_BYTES = np.arange(256, dtype=np.uint8)
_BITS = np.unpackbits(_BYTES).reshape(256, 8)
_INK_MASKS = (_BITS * np.uint8(0xFF)).view(np.int64).ravel()
_DOUBLED_BITS = np.packbits(_BITS.repeat(2, axis=1)).view(">u2").astype(np.uint16)
_INKS = (_BYTES & 7 | _BYTES >> 3 & 8).astype(np.int64) * _EVERY_BYTE
_PAPERS = (_BYTES >> 3 & 15).astype(np.int64) * _EVERY_BYTE
# By attribute, whose FLASH bit is left set only while the colours are swapped.
_BACKGROUNDS = np.where(_BYTES & _FLASH != 0, _INKS, _PAPERS)
_CONTRASTS = _INKS ^ _PAPERS
# Masks for so many of a group's cells.
_FIRST_CELLS = np.array([(1 << 8 * cells) - 1 for cells in range(GROUP_CELLS)] + [-1], np.int64)


@inline
def _pixels(bitmap: int, attribute: int) -> int:
    background = widen(_BACKGROUNDS[attribute & 0xFF])
    return background ^ widen(_CONTRASTS[attribute & 0xFF] & _INK_MASKS[bitmap & 0xFF])


@inline
def _screen_byte(picture: Picture, offset: int) -> int:
    return widen(picture.screens[offset & (2 * PAGE_BYTES - 1)])


@inline
def _screen_group(picture: Picture, offset: int) -> int:
    return widen(picture.screen_groups[(offset & (2 * PAGE_BYTES - 1)) // GROUP_CELLS])


@inline
def _hi_res_attribute(picture: Picture) -> int:
    ink = picture.video_mode >> 3 & 7
    return _BRIGHT | (7 - ink) << 3 | ink


@inline
def _sources(picture: Picture, paper_line: int) -> tuple[int, int]:
    """Where the line's bitmap and attribute bytes begin."""
    screen = PAGE_BYTES if picture.video_mode & SECOND_SCREEN else 0
    bitmap = bitmap_offset(paper_line)
    if picture.video_mode & HI_COLOUR:
        return screen + bitmap, PAGE_BYTES + bitmap
    return screen + bitmap, screen + attribute_offset(paper_line)


@inline
def _beam(z: Spectrum, tstates: int, lines: int, line_cells: int) -> tuple[int, int]:
    """Its line in an area, and the cells of that which are complete, this long after the corner."""
    line, phase = divmod(max(tstates, 0), z.line_tstates)
    return (line, min(phase >> 2, line_cells)) if line < lines else (lines, 0)


# The border


@inline
def _fill(picture: Picture, line: int, first_cell: int, end_cell: int, colour: int) -> None:
    first_word = (line * LINE_CELLS + first_cell) << picture.is_wide & 0xFFFF
    for word in range((end_cell - first_cell) << picture.is_wide):
        picture.words[first_word + word] = colour * _EVERY_BYTE


@inline
def _draw_border(
    z: Spectrum, picture: Picture, line: int, first_cell: int, end_cell: int, colour: int
) -> None:
    if rarely(picture.shown_borders[line & 0x1FF] != colour):
        is_whole = end_cell - first_cell == LINE_CELLS
        picture.shown_borders[line & 0x1FF] = colour if is_whole else _MIXED
        if 0 <= line - z.top_border_lines < PAPER_LINES:
            _fill(picture, line, first_cell, min(end_cell, BORDER_CELLS), colour)
            _fill(picture, line, max(first_cell, _PAPER_END), end_cell, colour)
        else:
            _fill(picture, line, first_cell, end_cell, colour)


@compiled
def _draw_border_until(z: Spectrum, picture: Picture, tstate: int) -> None:
    corner_tstate = z.first_paper_tstate - z.top_border_lines * z.line_tstates - 4 * BORDER_CELLS
    end_line, end_cell = _beam(z, tstate - corner_tstate, z.picture_lines, LINE_CELLS)
    colour = _hi_res_attribute(picture) >> 3 if picture.video_mode & HI_RES else picture.border
    line, cell = picture.border_line, picture.border_phase
    while line < end_line:
        _draw_border(z, picture, line, cell, LINE_CELLS, colour)
        line, cell = line + 1, 0
    if line == end_line and cell < end_cell:
        _draw_border(z, picture, line, cell, end_cell, colour)
        cell = end_cell
    picture.border_line, picture.border_phase = line, cell


# The paper


@inline
def _draw_group(
    z: Spectrum, picture: Picture, line: int, group: int, bitmaps: int, attributes: int, cells: int
) -> None:
    """Make those of the group's cells that are in the mask `cells` show these bytes."""
    index = (line & 0xFF) * _LINE_GROUPS + group
    bitmap_changes = (picture.shown_bitmaps[index] ^ bitmaps) & cells
    attribute_changes = (picture.shown_attributes[index] ^ attributes & picture.flash_mask) & cells
    if rarely(bitmap_changes | attribute_changes):
        picture.shown_bitmaps[index] ^= bitmap_changes
        picture.shown_attributes[index] ^= attribute_changes
        bitmaps, attributes = picture.shown_bitmaps[index], picture.shown_attributes[index]
        word = (z.top_border_lines + line) * LINE_CELLS + BORDER_CELLS + group * GROUP_CELLS
        for cell in range(GROUP_CELLS):
            pixels = _pixels(bitmaps >> 8 * cell, attributes >> 8 * cell)
            picture.words[(word & 0x3FFF) + cell] = pixels


@inline
def _cells_before(group: int, column: int) -> int:
    return widen(_FIRST_CELLS[min(max(column - group * GROUP_CELLS, 0), GROUP_CELLS)])


@inline
def _draw_narrow_paper(z: Spectrum, picture: Picture, line: int, first: int, end: int) -> None:
    first_bitmap, first_attribute = _sources(picture, line)
    for group in range(_LINE_GROUPS):
        bitmaps = _screen_group(picture, first_bitmap + group * GROUP_CELLS)
        attributes = _screen_group(picture, first_attribute + group * GROUP_CELLS)
        cells = _cells_before(group, end) & ~_cells_before(group, first)
        _draw_group(z, picture, line, group, bitmaps, attributes, cells)


@inline
def _draw_wide_paper(z: Spectrum, picture: Picture, line: int, first: int, end: int) -> None:
    bitmaps, attributes = _sources(picture, line)
    for column in range(first, end):
        bitmap = _screen_byte(picture, bitmaps + column)
        attribute = _screen_byte(picture, attributes + column)
        if picture.video_mode & HI_RES:  # the attribute byte is shown as eight more pixels
            bitmap, attribute = bitmap << 8 | attribute, _hi_res_attribute(picture)
        else:
            bitmap, attribute = widen(_DOUBLED_BITS[bitmap]), attribute & picture.flash_mask
        word = 2 * ((z.top_border_lines + line) * LINE_CELLS + BORDER_CELLS + column)
        picture.words[word] = _pixels(bitmap >> 8, attribute)
        picture.words[word + 1] = _pixels(bitmap, attribute)


@compiled
def _draw_columns(z: Spectrum, picture: Picture, line: int, first: int, end: int) -> None:
    if picture.is_wide:
        _draw_wide_paper(z, picture, line, first, end)
    else:
        _draw_narrow_paper(z, picture, line, first, end)


@compiled
def _draw_paper_to(z: Spectrum, picture: Picture, end_line: int, end_column: int) -> None:
    line, column = picture.paper_line, picture.paper_column
    while line < end_line:
        if rarely(column | picture.is_wide):
            _draw_columns(z, picture, line, column, PAPER_CELLS)
        else:
            _draw_narrow_paper(z, picture, line, 0, PAPER_CELLS)  # constants fold the masks away
        line, column = line + 1, 0
    if line == end_line and column < end_column:
        _draw_columns(z, picture, line, column, end_column)
        column = end_column
    picture.paper_line, picture.paper_column = line, column


@inline
def _paper_beam(z: Spectrum, tstate: int) -> tuple[int, int]:
    return _beam(z, tstate - z.first_paper_tstate, PAPER_LINES, PAPER_CELLS)


@inline
def _draw_writes(z: Spectrum, picture: Picture, log: FrameLog, index: int) -> int:
    """Those from this event on that come while the beam is on one line. Returns the next event.

    That line can wait, unless the beam has passed the byte on it.
    """
    line, _ = _paper_beam(z, widen(log.event_tstates[index & (LOG_EVENTS - 1)]))
    if line > picture.paper_line:
        _draw_paper_to(z, picture, line, 0)
    start_tstate = z.first_paper_tstate + line * z.line_tstates
    end_tstate = start_tstate + z.line_tstates if line < PAPER_LINES else NEVER
    bitmaps, attributes = _sources(picture, line)
    for event in range(index, min(log.event_count, LOG_EVENTS)):
        tstate = widen(log.event_tstates[event & (LOG_EVENTS - 1)])
        target = widen(log.event_targets[event & (LOG_EVENTS - 1)])
        if target >= BORDER or tstate >= end_tstate:
            return event
        if rarely(target & -PAPER_CELLS in (bitmaps, attributes)) and line < PAPER_LINES:
            column = min((tstate - start_tstate) >> 2, PAPER_CELLS)
            if target % PAPER_CELLS < column:
                _draw_paper_to(z, picture, line, column)
        picture.screens[target] = log.event_values[event & (LOG_EVENTS - 1)]
    return LOG_EVENTS


@compiled
def _draw_disturbed_cell(z: Spectrum, picture: Picture, tstate: int, target: int, r: int) -> None:
    """The fetch at this time went to the wrong address."""
    line, phase = divmod(tstate - z.first_fetch_tstate, z.line_tstates)
    if picture.is_wide or not (0 <= line < PAPER_LINES and phase < 128):
        return
    column = phase >> 3 << 1 | phase >> 1 & 1
    _draw_paper_to(z, picture, line, column + 1)
    bitmap, attribute = _sources(picture, line)
    if target == SNOW:
        bitmap, attribute = bitmap & ~0x7F | r, attribute & ~0x7F | r
    else:
        bitmap, attribute = bitmap + column - 1, attribute + column - 1
    group, shift = column // GROUP_CELLS, column % GROUP_CELLS * 8
    bitmap, attribute = _screen_byte(picture, bitmap), _screen_byte(picture, attribute)
    _draw_group(z, picture, line, group, bitmap << shift, attribute << shift, 0xFF << shift)


@inline
def _draw_until(z: Spectrum, picture: Picture, tstate: int) -> None:
    """Draw the cells that are complete at this time."""
    _draw_border_until(z, picture, tstate)
    line, column = _paper_beam(z, tstate)
    _draw_paper_to(z, picture, line, column)


def draw_picture(z: Spectrum, picture: Picture) -> None:
    log = frame_log(z, 1)
    picture.border, picture.video_mode = log.border & 7, log.video_mode
    is_swapped = max(z.frame_count - 1, 0) & _FLASH_FRAMES
    picture.flash_mask = -1 if is_swapped else (0xFF ^ _FLASH) * _EVERY_BYTE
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
            index = _draw_writes(z, picture, log, index - 1)
        elif target == BORDER:
            _draw_border_until(z, picture, tstate)
            picture.border = value & 7
        elif target == VIDEO_MODE:
            # The second cell of a pair is fetched 2 T after the first, not 4.
            is_after_pair = (tstate - z.first_paper_tstate) % z.line_tstates & 6 == 6
            _draw_until(z, picture, tstate + 2 if is_after_pair else tstate)
            picture.video_mode = value
        elif target in (SNOW, DOUBLED_CELL):
            _draw_disturbed_cell(z, picture, tstate, target, value)
    _draw_until(z, picture, z.frame_tstates)
