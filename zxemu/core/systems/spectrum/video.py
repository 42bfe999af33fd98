"""Drawing the last frame from its log, as the beam met it.

The beam draws a cell of 8 pixels in 4 T. A change shows in the cell that is in progress, and in
all later ones. Writes to memory are logged when they end, which with contention puts them before
or after the ULA's fetches just as the floating bus shows those.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.spectrum.log import frame_log
from zxemu.core.systems.spectrum.state import (
    BORDER,
    BORDER_CELLS,
    DOUBLED_CELL,
    HI_COLOUR,
    HI_RES,
    LINE_CELLS,
    LOG_EVENTS,
    PAGE_BYTES,
    PAPER_LINES,
    SECOND_SCREEN,
    SNOW,
    VIDEO_MODE,
    Picture,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import attribute_offset, bitmap_offset

_PAPER_END = LINE_CELLS - BORDER_CELLS
_LINE_STARTS = 0x3FE0  # a mask that tells LLVM that the offset is not negative
_FLASH_FRAMES = 16
_FLASH, _BRIGHT = 0x80, 0x40
_EVERY_PIXEL = 0x0101010101010101

_BYTES = np.arange(256, dtype=np.uint8)
_BITS = np.unpackbits(_BYTES).reshape(256, 8)
_INK_MASKS = (_BITS * np.uint8(0xFF)).view(np.int64).ravel()
_DOUBLED_BITS = np.packbits(_BITS.repeat(2, axis=1)).view(">u2").astype(np.uint16)
_INKS = (_BYTES & 7 | _BYTES >> 3 & 8).astype(np.int64) * _EVERY_PIXEL
_PAPERS = (_BYTES >> 3 & 15).astype(np.int64) * _EVERY_PIXEL
_FLASHES = _BYTES & _FLASH != 0
# By attribute, and then the same for the half of the time when FLASH swaps the colours.
_BACKGROUNDS = np.concatenate([_PAPERS, np.where(_FLASHES, _INKS, _PAPERS)])
_CONTRASTS = _INKS ^ _PAPERS


@inline
def _pixels(bitmap: int, attribute: int, flash_mask: int) -> int:
    background = widen(_BACKGROUNDS[(flash_mask | attribute) & 0x1FF])
    return background ^ widen(_CONTRASTS[attribute & 0xFF] & _INK_MASKS[bitmap & 0xFF])


@inline
def _screen_byte(picture: Picture, offset: int) -> int:
    return widen(picture.screens[offset & (2 * PAGE_BYTES - 1)])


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


@compiled
def _draw_wide_paper(picture: Picture, paper_line: int, first_cell: int, end_cell: int) -> None:
    bitmaps, attributes = _sources(picture, paper_line)
    for cell in range(first_cell, end_cell):
        bitmap = _screen_byte(picture, bitmaps + cell - BORDER_CELLS)
        attribute = _screen_byte(picture, attributes + cell - BORDER_CELLS)
        if picture.video_mode & HI_RES:  # the attribute byte is shown as eight more pixels
            bitmap, attribute = bitmap << 8 | attribute, _hi_res_attribute(picture)
        else:
            bitmap = widen(_DOUBLED_BITS[bitmap])
        word = 2 * (picture.line * LINE_CELLS + cell)
        picture.words[word] = _pixels(bitmap >> 8, attribute, picture.flash_mask)
        picture.words[word + 1] = _pixels(bitmap, attribute, picture.flash_mask)


@inline
def _draw_paper(picture: Picture, paper_line: int, first_cell: int, end_cell: int) -> None:
    bitmaps, attributes = _sources(picture, paper_line)
    first_word, flash_mask = (picture.line * LINE_CELLS + BORDER_CELLS) & 0x3FFF, picture.flash_mask
    bitmaps, attributes = bitmaps & _LINE_STARTS, attributes & _LINE_STARTS
    for column in range((first_cell - BORDER_CELLS) & 0xFF, end_cell - BORDER_CELLS):
        bitmap, attribute = picture.screens[bitmaps + column], picture.screens[attributes + column]
        picture.words[first_word + column] = _pixels(bitmap, attribute, flash_mask)


@inline
def _draw_border(picture: Picture, first_cell: int, end_cell: int, is_wide: int) -> None:
    colour = _hi_res_attribute(picture) >> 3 if picture.video_mode & HI_RES else picture.border
    first_word = (picture.line * LINE_CELLS + first_cell) << is_wide & 0xFFFF
    for word in range((end_cell - first_cell) << is_wide):
        picture.words[first_word + word] = colour * _EVERY_PIXEL


@inline
def _draw_cells(
    z: Spectrum, picture: Picture, first_cell: int, end_cell: int, is_wide: int
) -> None:
    paper_line = picture.line - z.top_border_lines
    if not 0 <= paper_line < PAPER_LINES:
        _draw_border(picture, first_cell, end_cell, is_wide)
        return
    first_paper_cell, end_paper_cell = max(first_cell, BORDER_CELLS), min(end_cell, _PAPER_END)
    _draw_border(picture, first_cell, min(end_cell, BORDER_CELLS), is_wide)
    if is_wide:
        _draw_wide_paper(picture, paper_line, first_paper_cell, end_paper_cell)
    else:
        _draw_paper(picture, paper_line, first_paper_cell, end_paper_cell)
    _draw_border(picture, max(first_cell, _PAPER_END), end_cell, is_wide)


@compiled
def _draw_until(z: Spectrum, picture: Picture, tstate: int) -> None:
    """Draw the cells that are complete at this time."""
    top_left_tstate = z.first_paper_tstate - z.top_border_lines * z.line_tstates - 4 * BORDER_CELLS
    while picture.line < z.picture_lines:
        end_cell = min((tstate - top_left_tstate - picture.line * z.line_tstates) >> 2, LINE_CELLS)
        if end_cell <= picture.cell:
            break
        if end_cell - picture.cell == LINE_CELLS and not picture.is_wide:
            _draw_cells(z, picture, 0, LINE_CELLS, 0)  # most lines; constants unroll the loops
        else:
            _draw_cells(z, picture, picture.cell, end_cell, picture.is_wide)
        picture.line += end_cell // LINE_CELLS
        picture.cell = end_cell % LINE_CELLS


@compiled
def _draw_disturbed_cell(z: Spectrum, picture: Picture, tstate: int, target: int, r: int) -> None:
    """The fetch at this time went to the wrong address."""
    paper_line, phase = divmod(tstate - z.first_fetch_tstate, z.line_tstates)
    if not (0 <= paper_line < PAPER_LINES and phase < 128):
        return
    column = phase >> 3 << 1 | phase >> 1 & 1
    _draw_until(z, picture, z.first_paper_tstate + paper_line * z.line_tstates + 4 * column + 4)
    bitmap, attribute = _sources(picture, paper_line)
    if target == SNOW:
        bitmap, attribute = bitmap & ~0x7F | r, attribute & ~0x7F | r
    else:
        bitmap, attribute = bitmap + column - 1, attribute + column - 1
    word = (z.top_border_lines + paper_line) * LINE_CELLS + BORDER_CELLS + column
    picture.words[word] = _pixels(
        _screen_byte(picture, bitmap), _screen_byte(picture, attribute), picture.flash_mask
    )


def draw_picture(z: Spectrum, picture: Picture) -> None:
    log = frame_log(z, 1)
    picture.is_wide = log.has_hi_res != 0
    picture.border, picture.video_mode = log.border & 7, log.video_mode
    picture.flash_mask = 0x100 if max(z.frame_count - 1, 0) & _FLASH_FRAMES else 0
    picture.line = picture.cell = 0
    for offset in range(2 * PAGE_BYTES):
        picture.screens[offset] = log.screens[offset]

    for index in range(min(log.event_count, LOG_EVENTS)):
        tstate = widen(log.event_tstates[index])
        target, value = widen(log.event_targets[index]), widen(log.event_values[index])
        if target < BORDER:
            _draw_until(z, picture, tstate)
            picture.screens[target] = value
        elif target == BORDER:
            _draw_until(z, picture, tstate)
            picture.border = value & 7
        elif target == VIDEO_MODE:
            # The second cell of a pair is fetched 2 T after the first, not 4.
            is_after_pair = (tstate - z.first_paper_tstate) % z.line_tstates & 6 == 6
            _draw_until(z, picture, tstate + 2 if is_after_pair else tstate)
            picture.video_mode = value
        elif target in (SNOW, DOUBLED_CELL):
            _draw_disturbed_cell(z, picture, tstate, target, value)
    _draw_until(z, picture, z.frame_tstates)
