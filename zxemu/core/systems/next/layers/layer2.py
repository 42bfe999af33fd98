"""Layer 2: a bitmap of 256 by 192 stored by rows, or of 320 or 640 by 256 stored by columns."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.latches import LAYER2_IS_SHOWN
from zxemu.core.systems.next.layers.spans import (
    clip,
    fill,
    look_up,
    overlap,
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
    PAPER_COLUMNS,
    PAPER_LEFT,
    WIDE_COLUMNS,
    WIDE_LEFT,
    WIDE_ROWS,
    WIDE_TOP,
    Video,
)

_SCROLL_X, _SCROLL_Y, _CONTROL, _SCROLL_X_HIGH = 0x16, 0x17, 0x70, 0x71
_WIDE, _4_BIT = 0x30, 0x20  # in NextReg 70
_SECOND_PALETTE = 0x04  # in NextReg 43
_RAM_BYTES = RAM_PAGES * PAGE_BYTES  # beyond which the layer is clear


@compiled
def _draw_run(z: Next, video: Video, first: int, last: int, location: int, stride: int) -> None:
    """Pixels that lie evenly spaced in memory."""
    control, line = register(z, _CONTROL), video.layer2_line
    start = palette_start(LAYER2_PALETTE, register(z, PALETTE_CONTROL) & _SECOND_PALETTE)
    palette_offset = control << 4 & 0xF0
    _, end = overlap(first, last, first, first - (location - _RAM_BYTES) // stride)
    for column in range(first, end):
        byte = widen(z.memory[unsigned(location)])
        if control & _4_BIT:
            left = look_up(video, start, palette_offset | byte >> 4)
            put_dots(line, column, left, look_up(video, start, palette_offset | byte & 15))
        else:
            dot = look_up(video, start, byte + palette_offset)
            put_dots(line, column, dot, dot)
        location += stride
    fill(line, end, last, CLEAR)


@inline
def _draw_span(z: Next, video: Video, row: int, first: int, last: int) -> None:
    """In two runs, either side of where the scroll wraps."""
    scroll_x = register(z, _SCROLL_X_HIGH) << 8 | register(z, _SCROLL_X)
    origin, scroll_y = 2 * PAGE_BYTES * register(z, LAYER2_BANK), register(z, _SCROLL_Y)
    if register(z, _CONTROL) & _WIDE:
        origin += (row - WIDE_TOP + scroll_y) & 0xFF
        x, width, stride = first - WIDE_LEFT + scroll_x, WIDE_COLUMNS, WIDE_ROWS
    else:
        origin += scrolled_paper_row(row, scroll_y) * PAPER_COLUMNS
        x, width, stride = (first - PAPER_LEFT + scroll_x) & 0xFF, PAPER_COLUMNS, 1
    _, wrap = overlap(first, last, first, first + width - x)
    _draw_run(z, video, first, wrap, origin + x * stride, stride)
    _draw_run(z, video, wrap, last, origin + (x + wrap - first - width) * stride, stride)


@compiled
def draw_layer2(z: Next, video: Video, row: int, first: int, last: int) -> None:
    left = right = first
    if z.port_123b & LAYER2_IS_SHOWN:
        is_wide = register(z, _CONTROL) & _WIDE != 0
        left, right = clip(video, LAYER2_WINDOW, is_wide, row, first, last)
    if left < right:
        _draw_span(z, video, row, left, right)
    fill(video.layer2_line, first, left, CLEAR)
    fill(video.layer2_line, right, last, CLEAR)
