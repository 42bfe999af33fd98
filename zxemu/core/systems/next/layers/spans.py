"""What the layers share. A span runs from its first column to just before its last."""

from collections.abc import Callable
from typing import cast

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.video_state import (
    LINE_MASK,
    PAPER_LEFT,
    PAPER_ROWS,
    PAPER_TOP,
    WIDE_COLUMNS,
    WIDE_LEFT,
    WIDE_TOP,
    Line,
    Video,
)

# A signed index might count from the array's end, which keeps a loop from being vectorised.
unsigned = cast(Callable[[int], int], np.uint64)
# Sums are made in 64 bits. Told that 16 are enough, LLVM fits four times as many in a vector.
narrow = cast(Callable[[int], int], np.uint16)


@inline
def nine_bits(colour: int) -> int:
    """From RRRGGGBB."""
    return colour << 1 | (colour >> 1 | colour) & 1


@inline
def palette_start(palette: int, is_second: int) -> int:
    return (palette + (4 if is_second else 0)) << 8


@inline
def look_up(video: Video, start: int, index: int) -> int:
    return widen(video.palettes[(start & 0x700) + (index & 0xFF)])


@inline
def put_dots(line: Line, column: int, left: int, right: int) -> None:
    line.dots[unsigned(2 * column)], line.dots[unsigned(2 * column + 1)] = left, right


@compiled
def fill(line: Line, first: int, last: int, dot: int) -> None:
    for place in range(2 * first & LINE_MASK, 2 * last & LINE_MASK):
        line.dots[unsigned(place)] = dot


@inline
def overlap(first: int, last: int, left: int, right: int) -> tuple[int, int]:
    """The part of a span between two edges. Even if empty, it lies within the span."""
    left = min(max(left, first), last)
    return left, min(max(right, left), last)


@compiled
def clip(
    video: Video, window: int, is_wide: bool, row: int, first: int, last: int
) -> tuple[int, int]:
    """The part of a span within a window, which counts pairs of pixels in the wide area."""
    edges = 4 * window & 12
    left, right = widen(video.windows[edges]), widen(video.windows[edges + 1]) + 1
    top, bottom = widen(video.windows[edges + 2]), widen(video.windows[edges + 3])
    if is_wide and top <= row - WIDE_TOP <= bottom:
        return overlap(first, last, WIDE_LEFT + 2 * left, WIDE_LEFT + min(2 * right, WIDE_COLUMNS))
    if not is_wide and top <= row - PAPER_TOP <= min(bottom, PAPER_ROWS - 1):
        return overlap(first, last, PAPER_LEFT + left, PAPER_LEFT + right)
    return first, first


@inline
def scrolled_paper_row(row: int, scroll: int) -> int:
    """Of Layer 2 or LoRes. It wraps only once, so a scroll beyond 192 can show what lies below."""
    y = row - PAPER_TOP + scroll
    return y if y < PAPER_ROWS else (y - PAPER_ROWS) & 0xFF
