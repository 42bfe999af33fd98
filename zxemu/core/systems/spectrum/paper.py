"""Drawing the groups of the paper's cells that differ from what the picture shows."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, rarely, widen
from zxemu.core.systems.spectrum.beam import (
    CELL_TSTATES,
    EVERY_BYTE,
    FLASH,
    NO_LINE,
    beam,
    disturbed_offset,
    fetched_cell,
    hi_res_attribute,
)
from zxemu.core.systems.spectrum.state import (
    BORDER,
    BORDER_CELLS,
    GROUP_CELLS,
    HI_COLOUR,
    HI_RES,
    LINE_CELLS,
    LOG_EVENTS,
    PAGE_BYTES,
    PAPER_CELLS,
    PAPER_LINES,
    SECOND_SCREEN,
    FrameLog,
    Picture,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import attribute_offset, bitmap_offset
from zxemu.core.z80.state import NEVER

_LINE_GROUPS = PAPER_CELLS // GROUP_CELLS

_BYTES = np.arange(256, dtype=np.uint8)
_BITS = np.unpackbits(_BYTES).reshape(256, 8)
_INK_MASKS = (_BITS * np.uint8(0xFF)).view(np.int64).ravel()
_DOUBLED_BITS = np.packbits(_BITS.repeat(2, axis=1)).view(">u2").astype(np.uint16)
_INKS = (_BYTES & 7 | _BYTES >> 3 & 8).astype(np.int64) * EVERY_BYTE
_PAPERS = (_BYTES >> 3 & 15).astype(np.int64) * EVERY_BYTE
# By attribute, whose FLASH bit is left set only while the colours are swapped.
_BACKGROUNDS = np.where(_BYTES & FLASH != 0, _INKS, _PAPERS)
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
def _sources(picture: Picture, paper_line: int) -> tuple[int, int]:
    """Where the line's bitmap and attribute bytes begin."""
    screen = PAGE_BYTES if picture.video_mode & SECOND_SCREEN else 0
    bitmap = bitmap_offset(paper_line)
    if picture.video_mode & HI_COLOUR:
        return screen + bitmap, PAGE_BYTES + bitmap
    return screen + bitmap, screen + attribute_offset(paper_line)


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
            bitmap, attribute = bitmap << 8 | attribute, hi_res_attribute(picture.video_mode)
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
    line, tstates = beam(z, tstate - z.first_paper_tstate, PAPER_LINES, PAPER_CELLS * CELL_TSTATES)
    return line, tstates >> 2


@inline
def draw_paper_until(z: Spectrum, picture: Picture, tstate: int) -> None:
    line, column = _paper_beam(z, tstate)
    _draw_paper_to(z, picture, line, column)


@inline
def draw_writes(z: Spectrum, picture: Picture, log: FrameLog, index: int) -> int:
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
def draw_disturbed_cell(z: Spectrum, picture: Picture, tstate: int, target: int, r: int) -> None:
    """The fetch at this time went to the wrong address."""
    line, column = fetched_cell(z, tstate)
    if picture.is_wide or line == NO_LINE:
        return
    _draw_paper_to(z, picture, line, column + 1)
    bitmaps, attributes = _sources(picture, line)
    group, shift = column // GROUP_CELLS, column % GROUP_CELLS * 8
    bitmap = _screen_byte(picture, disturbed_offset(bitmaps, column, target, r))
    attribute = _screen_byte(picture, disturbed_offset(attributes, column, target, r))
    _draw_group(z, picture, line, group, bitmap << shift, attribute << shift, 0xFF << shift)
