"""The tilemap: 40 or 80 by 32 tiles of 8 by 8, with 4 bits to a pixel, or 1 in text mode."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.layers.spans import clip, fill, look_up, palette_start, unsigned
from zxemu.core.systems.next.layers.turning import row_through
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
    Line,
    Video,
)

SCROLL_X_HIGH, SCROLL_X, SCROLL_Y = 0x2F, 0x30, 0x31
DEFAULT_ATTRIBUTE, MAP_BASE, TILES_BASE = 0x6C, 0x6E, 0x6F
_TRANSPARENT_INDEX = 0x4C
# In NextReg 6B.
HAS_80_COLUMNS, HAS_NO_ATTRIBUTES, TEXT_MODE, HAS_512_TILES = 0x40, 0x20, 0x08, 0x02
_SECOND_PALETTE, _IS_ON_TOP = 0x10, 0x01
_IN_BANK_7 = 0x80  # in a base


@inline
def locate(base: int, offset: int) -> int:
    """In bank 5, or in the first half of bank 7. `base` is as in NextReg 6E or 6F."""
    address = (base << 8) + offset
    if base & _IN_BANK_7:
        return 14 * PAGE_BYTES + (address & 0x1FFF)
    return 10 * PAGE_BYTES + (address & 0x3FFF)


@inline
def tilemap_palette_start(z: Next) -> int:
    return palette_start(TILEMAP_PALETTE, register(z, TILEMAP_CONTROL) & _SECOND_PALETTE)


@inline
def _put(line: Line, place: int, pixel: int, pixel_dots: int, dot: int) -> None:
    for each in range(pixel_dots):
        line.dots[unsigned(place + pixel * pixel_dots + each)] = dot


@inline
def _text_dot(video: Video, start: int, index: int, transparent_colour: int) -> int:
    """Text is transparent by its colour, and tiles by their index."""
    colour = look_up(video, start, index) & COLOUR
    return CLEAR if colour >> 1 == transparent_colour else colour


@inline
def _draw_tiles(z: Next, video: Video, row: int, first: int, last: int, pixel_dots: int) -> None:
    """Whole tiles, which may reach beyond the span."""
    control, line = register(z, TILEMAP_CONTROL), video.tilemap_line
    start = tilemap_palette_start(z)
    map_base, tiles_base = register(z, MAP_BASE), register(z, TILES_BASE)
    clear_index, clear_colour = register(z, _TRANSPARENT_INDEX), register(z, TRANSPARENT_COLOUR)
    columns, y = 80 // pixel_dots, (row - WIDE_TOP + register(z, SCROLL_Y)) & 0xFF
    scroll_x = register(z, SCROLL_X_HIGH) << 8 | register(z, SCROLL_X)
    x = 2 * (first - WIDE_LEFT) // pixel_dots + scroll_x
    place, column = 2 * first - (x & 7) * pixel_dots, (x >> 3) % columns
    while place < 2 * last:
        entry = (y >> 3) * columns + column
        if control & HAS_NO_ATTRIBUTES:
            tile = widen(z.memory[locate(map_base, entry)])
            attribute = register(z, DEFAULT_ATTRIBUTE)
        else:
            location = locate(map_base, 2 * entry)
            tile, attribute = widen(z.memory[location]), widen(z.memory[location + 1])
        if control & HAS_512_TILES:
            tile |= (attribute & 1) << 8
        is_below = (attribute & 1 or control & HAS_512_TILES) and not control & _IS_ON_TOP
        depth = BELOW_ULA if is_below else 0
        if control & TEXT_MODE:
            bits = widen(z.memory[locate(tiles_base, 8 * tile + (y & 7))])
            paper = _text_dot(video, start, attribute & 0xFE, clear_colour) | depth
            ink = _text_dot(video, start, attribute | 1, clear_colour) | depth
            for pixel in range(8):
                _put(line, place, pixel, pixel_dots, ink if bits << pixel & 0x80 else paper)
        else:
            location = locate(tiles_base, 32 * tile)
            nibble, step = row_through(attribute, y & 7, 8)
            for pixel in range(8):
                byte = widen(z.memory[unsigned(location + (nibble >> 1))])
                index = byte >> (~nibble << 2 & 4) & 15
                dot = look_up(video, start, attribute & 0xF0 | index)
                dot = CLEAR if index == clear_index else dot
                _put(line, place, pixel, pixel_dots, dot | depth)
                nibble += step
        place, column = place + 8 * pixel_dots, column + 1 if column + 1 < columns else 0


@compiled
def draw_tilemap(z: Next, video: Video, row: int, first: int, last: int) -> None:
    control, left, right = register(z, TILEMAP_CONTROL), first, first
    if control & TILEMAP_IS_ON:
        left, right = clip(video, TILEMAP_WINDOW, True, row, first, last)
    if left < right and control & HAS_80_COLUMNS:
        _draw_tiles(z, video, row, left, right, 1)
    elif left < right:
        _draw_tiles(z, video, row, left, right, 2)
    nothing = CLEAR if control & _IS_ON_TOP else CLEAR | BELOW_ULA
    fill(video.tilemap_line, first, left, nothing)
    fill(video.tilemap_line, right, last, nothing)
