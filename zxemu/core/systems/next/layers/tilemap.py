"""The tilemap: 40 or 80 by 32 tiles of 8 by 8, with 4 bits to a pixel, or 1 in text mode."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.layers.spans import clip, fill, narrow, palette_start, unsigned
from zxemu.core.systems.next.layers.turning import TURNS, row_through
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import PAGE_BYTES, Next
from zxemu.core.systems.next.video_state import (
    BELOW_ULA,
    CLEAR,
    COLOUR,
    TILEMAP_CONTROL,
    TILEMAP_IS_ON,
    TILEMAP_PALETTE,
    TILEMAP_WINDOW,
    TRANSPARENT_COLOUR,
    WIDE_LEFT,
    WIDE_TOP,
    Video,
)

SCROLL_X_HIGH, SCROLL_X, SCROLL_Y = 0x2F, 0x30, 0x31
DEFAULT_ATTRIBUTE, MAP_BASE, TILES_BASE = 0x6C, 0x6E, 0x6F
_TRANSPARENT_INDEX = 0x4C
# In NextReg 6B.
HAS_80_COLUMNS, HAS_NO_ATTRIBUTES, TEXT_MODE, HAS_512_TILES = 0x40, 0x20, 0x08, 0x02
_SECOND_PALETTE, _IS_ON_TOP = 0x10, 0x01
_IN_BANK_7 = 0x80  # in a base
_BELOW = 256  # in `tile_dots`

# Where each pixel of a tile's row is, by the row's number and the attribute's low four bits.
_WAYS = np.array([row_through(turns, y, 8) for y in range(8) for turns in range(16)])
_NIBBLES = _WAYS[:, :1] + _WAYS[:, 1:] * np.arange(8)
_BYTES, _SHIFTS = (_NIBBLES >> 1).astype(np.uint8), (4 - 4 * (_NIBBLES & 1)).astype(np.uint8)


@inline
def locate(base: int, offset: int) -> int:
    """In bank 5, or in the first half of bank 7. `base` is as in NextReg 6E or 6F."""
    page, mask = (14, 0x1FFF) if base & _IN_BANK_7 else (10, 0x3FFF)
    return page * PAGE_BYTES + ((base << 8) + offset & mask)


@inline
def tilemap_palette_start(z: Next) -> int:
    return palette_start(TILEMAP_PALETTE, register(z, TILEMAP_CONTROL) & _SECOND_PALETTE)


@inline
def _choose_dots(z: Next, video: Video) -> None:
    """For each index, above the ULA and then below. Text is clear by colour, and tiles by index."""
    start, is_text = tilemap_palette_start(z), register(z, TILEMAP_CONTROL) & TEXT_MODE != 0
    clear = narrow(register(z, TRANSPARENT_COLOUR if is_text else _TRANSPARENT_INDEX))
    for index in range(256):
        colour = narrow(video.palettes[(start & 0x700) + index] & COLOUR)
        key = narrow(colour >> 1) if is_text else narrow(index & 15)
        dot = narrow(CLEAR) if key == clear else colour
        video.tile_dots[index], video.tile_dots[_BELOW + index] = dot, dot | BELOW_ULA


@inline
def _put(video: Video, place: int, pixel_dots: int, index: int) -> None:
    dot = video.tile_dots[unsigned(index)]
    for each in range(pixel_dots):
        video.tilemap_line.dots[unsigned(place + each)] = dot


@inline
def _draw_tiles(z: Next, video: Video, row: int, first: int, last: int, pixel_dots: int) -> None:
    """Whole tiles, which may reach beyond the span."""
    control, default_attribute = register(z, TILEMAP_CONTROL), register(z, DEFAULT_ATTRIBUTE)
    map_base, tiles_base = register(z, MAP_BASE), register(z, TILES_BASE)
    # An attribute's bit 0 puts its tile below the ULA, or else is the ninth bit of its number.
    ninth_bit, may_be_below = 1 if control & HAS_512_TILES else 0, ~control & _IS_ON_TOP
    columns, y = 80 // pixel_dots, (row - WIDE_TOP + register(z, SCROLL_Y)) & 0xFF
    scroll_x = register(z, SCROLL_X_HIGH) << 8 | register(z, SCROLL_X)
    x = 2 * (first - WIDE_LEFT) // pixel_dots + scroll_x
    place, column = 2 * first - (x & 7) * pixel_dots, (x >> 3) % columns
    while place < 2 * last:
        entry = (y >> 3) * columns + column
        if control & HAS_NO_ATTRIBUTES:
            tile, attribute = widen(z.memory[unsigned(locate(map_base, entry))]), default_attribute
        else:
            location = locate(map_base, 2 * entry)
            tile = widen(z.memory[unsigned(location)])
            attribute = widen(z.memory[unsigned(location + 1)])
        tile |= (attribute & ninth_bit) << 8
        depth = ((attribute | ninth_bit) & may_be_below) * _BELOW
        if control & TEXT_MODE:
            bits = widen(z.memory[unsigned(locate(tiles_base, 8 * tile + (y & 7)))])
            for pixel in range(8):
                index = (depth | attribute & 0xFE) + (bits >> 7 - pixel & 1)
                _put(video, place + pixel * pixel_dots, pixel_dots, index)
        else:
            location = locate(tiles_base, 32 * tile)
            way = (y & 7) << 4 | attribute & TURNS
            for pixel in range(8):
                byte = widen(z.memory[unsigned(location + widen(_BYTES[way, pixel]))])
                nibble = byte >> (widen(_SHIFTS[way, pixel & 1]) & 4) & 15
                index = (depth | attribute & 0xF0) + nibble
                _put(video, place + pixel * pixel_dots, pixel_dots, index)
        place, column = place + 8 * pixel_dots, column + 1 if column + 1 < columns else 0


@compiled
def draw_tilemap(z: Next, video: Video, row: int, first: int, last: int) -> None:
    control, left, right = register(z, TILEMAP_CONTROL), first, first
    if control & TILEMAP_IS_ON:
        left, right = clip(video, TILEMAP_WINDOW, True, row, first, last)
    if left < right:
        _choose_dots(z, video)
        if control & HAS_80_COLUMNS:
            _draw_tiles(z, video, row, left, right, 1)
        else:
            _draw_tiles(z, video, row, left, right, 2)
    nothing = CLEAR if control & _IS_ON_TOP else CLEAR | BELOW_ULA
    fill(video.tilemap_line, first, left, nothing)
    fill(video.tilemap_line, right, last, nothing)
