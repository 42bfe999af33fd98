"""The sprites' layer. While one row is shown, an engine paints the next, a sprite at a time.

It takes a tick to look at each sprite, and a tick for each pixel of those that are on the row.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.layers.spans import (
    clip,
    fill,
    look_up,
    overlap,
    palette_start,
    put_dots,
    unsigned,
)
from zxemu.core.systems.next.layers.sprite_attributes import SPRITE_SIZE, unpack_next
from zxemu.core.systems.next.layers.turning import row_through
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import TICKS_PER_PIXEL, Next
from zxemu.core.systems.next.video_state import (
    CLEAR,
    LAYER_CONTROL,
    PALETTE_CONTROL,
    PATTERN_BYTES,
    SPRITE_COUNT,
    SPRITE_PALETTE,
    SPRITE_WINDOW,
    WIDE_COLUMNS,
    WIDE_LEFT,
    WIDE_ROWS,
    WIDE_TOP,
    Sprite,
    Sprites,
    Video,
)

_TRANSPARENT_INDEX = 0x4B
_ARE_SHOWN, _OVER_BORDER, _CLIPPED_OVER_BORDER, _FIRST_ON_TOP = 0x01, 0x02, 0x20, 0x40  # NextReg 15
_SECOND_PALETTE = 0x08  # in NextReg 43
_COLLIDED, _TOO_MANY = 1, 2  # in the status
_SWAP_COLUMN = WIDE_LEFT - 1  # where the two rows change places
_START_TICKS = 3
_RIGHT_EDGE_TICKS = (WIDE_COLUMNS + 1) * TICKS_PER_PIXEL  # after the swap
_WRAP_PIXELS = 512
_CLEAR_QUAD = int(np.full(4, CLEAR, np.uint16).view(np.int64)[0])


@inline
def _paint(z: Next, sprites: Sprites, sprite: Sprite, row: int, is_4_bit: int) -> int:
    """Returns the ticks that it takes."""
    pixels, width = sprites.rows[row & 1].dots, SPRITE_SIZE << sprite.x_scale
    left = sprite.x - _WRAP_PIXELS if sprite.x + width >= _WRAP_PIXELS else sprite.x
    start, step = row_through(sprite.turns, _y_within(sprite, row) >> sprite.y_scale, SPRITE_SIZE)
    start += sprite.pattern << 8 if is_4_bit else sprite.pattern >> 1 << 8
    scale, palette_offset = sprite.x_scale & 3, sprite.palette_offset
    clear_index = register(z, _TRANSPARENT_INDEX) & (15 if is_4_bit else 0xFF)
    covers, right = not register(z, LAYER_CONTROL) & _FIRST_ON_TOP, min(left + width, WIDE_COLUMNS)
    all_were_clear = CLEAR
    for x in range(max(left, 0), right):
        pixel = start + (((x - left) & 0x7F) >> scale) * step
        index = widen(sprites.patterns[pixel >> is_4_bit & PATTERN_BYTES - 1])
        if is_4_bit:
            index = index >> (~pixel << 2 & 4) & 15
        if index != clear_index:
            earlier = widen(pixels[unsigned(x)])
            all_were_clear &= earlier
            if covers or earlier & CLEAR:
                pixels[unsigned(x)] = (index + palette_offset) & 0xFF
    sprites.status |= 0 if all_were_clear else _COLLIDED
    return max(right - left, 1)


@inline
def _y_within(sprite: Sprite, row: int) -> int:
    return (row - WIDE_TOP - sprite.y) & (_WRAP_PIXELS - 1)


@inline
def _first_on_row(sprites: Sprites, row: int, first: int, last: int) -> int:
    while sprites.unpacked_count < last:
        unpack_next(sprites)
    for number in range(first, last):
        sprite = sprites.unpacked[unsigned(number)]
        if _y_within(sprite, row) < sprite.height:
            return number
    return last


@compiled
def _paint_until(z: Next, sprites: Sprites, row: int, until_ticks: int) -> None:
    number, ticks = sprites.next_number, sprites.busy_ticks
    while number < SPRITE_COUNT and ticks < until_ticks:
        last = min(number + until_ticks - ticks, SPRITE_COUNT)
        found = _first_on_row(sprites, row, number, last)
        number, ticks = found, ticks + found - number
        if number == last:
            break
        sprite = sprites.unpacked[number & (SPRITE_COUNT - 1)]
        # It gives up at a sprite that it would still be painting at the right edge.
        if 0 < _RIGHT_EDGE_TICKS - ticks <= SPRITE_SIZE << sprite.x_scale:
            sprites.status |= _TOO_MANY
            number = SPRITE_COUNT
        elif sprite.is_4_bit:
            number, ticks = number + 1, ticks + 1 + _paint(z, sprites, sprite, row, 1)
        else:
            number, ticks = number + 1, ticks + 1 + _paint(z, sprites, sprite, row, 0)
    sprites.next_number, sprites.busy_ticks = number, ticks


@inline
def run_engine(z: Next, sprites: Sprites, row: int, first: int, last: int) -> None:
    """For as long as the beam takes over a span."""
    if row < WIDE_TOP - 2:
        return
    if first <= _SWAP_COLUMN < last:
        _paint_until(z, sprites, row, z.line_ticks)
        if sprites.next_number < SPRITE_COUNT or sprites.busy_ticks > z.line_ticks:
            sprites.status |= _TOO_MANY
        fill(sprites.rows[(row + 1) & 1], 0, WIDE_COLUMNS // 2, CLEAR)
        sprites.next_number, sprites.busy_ticks = 0, _START_TICKS
    ticks = (last - _SWAP_COLUMN) * TICKS_PER_PIXEL
    row, ticks = (row + 1, ticks) if ticks > 0 else (row, ticks + z.line_ticks)
    _paint_until(z, sprites, row, ticks)


@compiled
def draw_sprites(z: Next, video: Video, row: int, first: int, last: int) -> None:
    control, left, right = register(z, LAYER_CONTROL), first, first
    if control & _ARE_SHOWN and 0 <= row - WIDE_TOP < WIDE_ROWS:
        if control & (_OVER_BORDER | _CLIPPED_OVER_BORDER) == _OVER_BORDER:
            left, right = overlap(first, last, WIDE_LEFT, WIDE_LEFT + WIDE_COLUMNS)
        else:
            left, right = clip(video, SPRITE_WINDOW, control & _OVER_BORDER != 0, row, first, last)
    start = palette_start(SPRITE_PALETTE, register(z, PALETTE_CONTROL) & _SECOND_PALETTE)
    painted = video.sprites.rows[row & 1]
    fill(video.sprite_line, left, right, CLEAR)
    for quad in range(max(left - WIDE_LEFT, 0) >> 2, (right - WIDE_LEFT + 3) >> 2):
        if painted.quads[unsigned(quad)] != _CLEAR_QUAD:
            for pixel in range(4):
                index = widen(painted.dots[unsigned(4 * quad + pixel)])
                dot = look_up(video, start, index) | index & CLEAR
                put_dots(video.sprite_line, WIDE_LEFT + 4 * quad + pixel, dot, dot)
    fill(video.sprite_line, first, left, CLEAR)
    fill(video.sprite_line, right, last, CLEAR)
