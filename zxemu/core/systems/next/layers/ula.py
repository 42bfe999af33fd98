"""The ULA's layer: the border and the Spectrum's screen, with the Timex modes and scrolling."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.latches import SHADOW_SCREEN
from zxemu.core.systems.next.layers.lores import draw_lores
from zxemu.core.systems.next.layers.spans import clip, fill, overlap
from zxemu.core.systems.next.layers.ula_colours import (
    CLASSIC,
    border_index,
    colour_at,
    colouring,
    ink_and_paper,
    ula_palette_start,
)
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import AS_PENTAGON, PAGE_BYTES, Next
from zxemu.core.systems.next.video_state import (
    BORDER,
    CLEAR,
    LAYER_CONTROL,
    PAPER_CELLS,
    PAPER_COLUMNS,
    PAPER_LEFT,
    PAPER_ROWS,
    PAPER_TOP,
    ULA_CONTROL,
    ULA_WINDOW,
    Fetches,
    Video,
)

SCROLL_X, _SCROLL_Y = 0x26, 0x27
_HALF_PIXEL_SCROLL = 0x04  # in NextReg 68
_LORES = 0x80  # in NextReg 15
_SECOND_SCREEN, _HI_COLOUR, _HI_RES = 1, 2, 4  # in port FF
_SCREEN_PAGE, _SHADOW_PAGE = 10, 14
_BITMAP_BYTES = 0x1800
_FETCH_LEAD_COLUMNS = 9  # a cell's mode and scroll are taken this long before it shows
_FLASH_FRAMES = 16
_EVERY_DOT = 0x0001_0001_0001_0001

_BYTE_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1)
_DOUBLED_BITS = np.packbits(_BYTE_BITS.repeat(2, axis=1)).view(">u2").astype(np.uint16)
_QUAD_MASKS = (_BYTE_BITS[:16, 4:] * np.uint16(0xFFFF)).astype(np.uint16).view(np.int64).ravel()


@inline
def _screen_mode(z: Next) -> int:
    return 0 if z.port_7ffd & SHADOW_SCREEN else z.port_ff & 7


@inline
def _hi_res_attribute(z: Next) -> int:
    return 0x40 | ~z.port_ff & 0x38 | z.port_ff >> 3 & 7


@inline
def line_locations(z: Next, line: int) -> tuple[int, int]:
    """Where in memory a line of the paper has its pixels, and its attributes."""
    y, mode = (line + register(z, _SCROLL_Y)) % PAPER_ROWS, _screen_mode(z)
    bank = (_SHADOW_PAGE if z.port_7ffd & SHADOW_SCREEN else _SCREEN_PAGE) * PAGE_BYTES
    screen = bank + (mode & _SECOND_SCREEN) * PAGE_BYTES
    offset = (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2
    if mode & _HI_COLOUR:
        return screen + offset, bank + PAGE_BYTES + offset
    return screen + offset, screen + _BITMAP_BYTES + (y >> 3 << 5)


@inline
def _cells_fetched_by(column: int) -> int:
    return min(max((column + _FETCH_LEAD_COLUMNS - PAPER_LEFT + 7) >> 3, 0), PAPER_CELLS)


@inline
def _fetch(z: Next, fetches: Fetches, row: int, first: int, last: int) -> None:
    pixels, attributes = line_locations(z, row - PAPER_TOP)
    scroll = 2 * register(z, SCROLL_X) + (register(z, ULA_CONTROL) & _HALF_PIXEL_SCROLL != 0)
    is_hi_res, hi_res_attribute = _screen_mode(z) & _HI_RES != 0, _hi_res_attribute(z)
    for cell in range(_cells_fetched_by(first), _cells_fetched_by(last)):
        bits = pair = 0
        for source in (cell + (scroll >> 4), cell + (scroll >> 4) + 1):
            byte = widen(z.memory[pixels & 0x1FFE0 | source & 31])
            attribute = widen(z.memory[attributes & 0x1FFE0 | source & 31])
            bits = bits << 16 | (byte << 8 | attribute if is_hi_res else widen(_DOUBLED_BITS[byte]))
            pair = pair << 8 | (hi_res_attribute if is_hi_res else attribute)
        fetches.bits[cell & 31] = bits << (scroll & 15) >> 16 & 0xFFFF
        fetches.attributes[cell & 31] = pair
        fetches.scrolls[cell & 31], fetches.are_hi_res[cell & 31] = scroll & 15, is_hi_res


@inline
def _draw_cells(z: Next, video: Video, first: int, last: int) -> None:
    """Whole cells, four dots at a time."""
    fetches, style, start = video.fetches, colouring(z), ula_palette_start(z)
    flash = 0x80 if style == CLASSIC and z.frame_count & _FLASH_FRAMES else 0
    for number in range((first - PAPER_LEFT) >> 3, (last - PAPER_LEFT + 7) >> 3):
        cell = number & 31
        bits, pair = widen(fetches.bits[cell]), widen(fetches.attributes[cell])
        scroll, is_hi_res = widen(fetches.scrolls[cell]) & 15, widen(fetches.are_hi_res[cell])
        for side in range(2 if scroll else 1):
            attribute, owned = (pair & 0xFF, (1 << scroll) - 1) if side else (pair >> 8, 0xFFFF)
            ink_index, paper_index = ink_and_paper(style, attribute, is_hi_res)
            ink = colour_at(z, video, start, ink_index) * _EVERY_DOT
            paper = colour_at(z, video, start, paper_index) * _EVERY_DOT
            if attribute & flash:
                ink, paper = paper, ink
            for quad in range(4):
                shift, place = 12 - 4 * quad, PAPER_LEFT // 2 + 4 * cell + quad
                dots = paper ^ (ink ^ paper) & _QUAD_MASKS[bits >> shift & 15]
                if side:
                    kept = ~_QUAD_MASKS[owned >> shift & 15]
                    dots ^= (dots ^ video.ula_line.quads[place]) & kept
                video.ula_line.quads[place] = dots


@compiled
def _fill_border(z: Next, video: Video, first: int, last: int) -> None:
    index = border_index(colouring(z), video.fetches.border_attribute)
    fill(video.ula_line, first, last, BORDER | colour_at(z, video, ula_palette_start(z), index))


@inline
def _draw_border(z: Next, video: Video, first: int, last: int) -> None:
    """A new colour waits for the next cell, except with a Pentagon's timing."""
    change = first if z.timing == AS_PENTAGON else min((first + 7) & ~7, last)
    if first < change:
        _fill_border(z, video, first, change)
    if change < last:
        is_hi_res = _screen_mode(z) & _HI_RES
        video.fetches.border_attribute = _hi_res_attribute(z) if is_hi_res else (z.port_fe & 7) << 3
        _fill_border(z, video, change, last)


@compiled
def draw_ula(z: Next, video: Video, row: int, first: int, last: int) -> None:
    _draw_border(z, video, first, last)
    if not PAPER_TOP <= row < PAPER_TOP + PAPER_ROWS:
        return
    _fetch(z, video.fetches, row, first, last)
    first, last = overlap(first, last, PAPER_LEFT, PAPER_LEFT + PAPER_COLUMNS)
    left, right = clip(video, ULA_WINDOW, False, row, first, last)
    if register(z, LAYER_CONTROL) & _LORES:
        draw_lores(z, video, row, left, right)
    elif left < right:
        _draw_cells(z, video, left, right)
    fill(video.ula_line, first, left, CLEAR)
    fill(video.ula_line, right, last, CLEAR)
