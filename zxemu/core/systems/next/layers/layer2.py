"""Layer 2: a bitmap of 256 by 192 stored by rows, or of 320 or 640 by 256 stored by columns."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.latches import LAYER2_IS_SHOWN
from zxemu.core.systems.next.layers.spans import (
    clip,
    fill,
    look_up,
    palette_start,
    put_dots,
    scrolled_paper_row,
    unsigned,
)
from zxemu.core.systems.next.registers import LAYER2_BANK, register
from zxemu.core.systems.next.state import PAGE_BYTES, RAM_PAGES, Next
from zxemu.core.systems.next.video_state import (
    CLEAR,
    LAYER2_PALETTE,
    LAYER2_WINDOW,
    PALETTE_CONTROL,
    PAPER_LEFT,
    WIDE_COLUMNS,
    WIDE_LEFT,
    WIDE_TOP,
    Video,
)

_SCROLL_X, _SCROLL_Y, _CONTROL, _SCROLL_X_HIGH = 0x16, 0x17, 0x70, 0x71
_WIDE, _4_BIT = 0x30, 0x20  # in NextReg 70
_SECOND_PALETTE = 0x04  # in NextReg 43
_RAM_BYTES = RAM_PAGES * PAGE_BYTES  # beyond which the layer is clear


@inline
def _draw_span(z: Next, video: Video, row: int, first: int, last: int) -> None:
    control, line = register(z, _CONTROL), video.layer2_line
    start = palette_start(LAYER2_PALETTE, register(z, PALETTE_CONTROL) & _SECOND_PALETTE)
    bank, palette_offset = 2 * PAGE_BYTES * register(z, LAYER2_BANK), control << 4 & 0xF0
    scroll_x = register(z, _SCROLL_X_HIGH) << 8 | register(z, _SCROLL_X)
    if not control & _WIDE:
        location = bank + (scrolled_paper_row(row, register(z, _SCROLL_Y)) << 8)
        if location >= _RAM_BYTES:
            fill(line, first, last, CLEAR)
            return
        for column in range(first, last):
            byte = widen(z.memory[unsigned(location + (column - PAPER_LEFT + scroll_x & 0xFF))])
            dot = look_up(video, start, byte + palette_offset)
            put_dots(line, column, dot, dot)
        return
    top = bank + (row - WIDE_TOP + register(z, _SCROLL_Y) & 0xFF)
    for column in range(first, last):
        x = column - WIDE_LEFT + scroll_x
        location = top + (((x if x < WIDE_COLUMNS else x - WIDE_COLUMNS) & 0x1FF) << 8)
        if location >= _RAM_BYTES:
            put_dots(line, column, CLEAR, CLEAR)
        elif control & _4_BIT:
            byte = widen(z.memory[unsigned(location)])
            left = look_up(video, start, palette_offset | byte >> 4)
            put_dots(line, column, left, look_up(video, start, palette_offset | byte & 15))
        else:
            dot = look_up(video, start, widen(z.memory[unsigned(location)]) + palette_offset)
            put_dots(line, column, dot, dot)


@compiled
def draw_layer2(z: Next, video: Video, row: int, first: int, last: int) -> None:
    left = right = first
    if z.port_123b & LAYER2_IS_SHOWN:
        is_wide = register(z, _CONTROL) & _WIDE != 0
        left, right = clip(video, LAYER2_WINDOW, is_wide, row, first, last)
        _draw_span(z, video, row, left, right)
    fill(video.layer2_line, first, left, CLEAR)
    fill(video.layer2_line, right, last, CLEAR)
