"""The shape of a frame, which copies that of a 48K, 128K, +3 or Pentagon, and its contention."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.state import (
    AS_PENTAGON,
    AS_PLUS_3,
    SLOWEST_TSTATE_TICKS,
    TICKS_PER_PIXEL,
    Next,
)

PAPER_LINES = 192
_PAPER_TSTATES = 128

# At 50 Hz and 60 Hz, by timing: a line's pixels, a frame's lines, and the pixels from INT to the
# paper's corner.
_PENTAGON = (448, 320, 35965)
_FRAMES = np.array(
    [
        [(448, 312, 64 * 448), (456, 311, 63 * 456 - 4), (456, 311, 63 * 456 - 2), _PENTAGON],
        [(448, 264, 40 * 448), (456, 264, 40 * 456 - 4), (456, 264, 40 * 456 - 2), _PENTAGON],
    ]
)


@inline
def shape_frame(z: Next) -> None:
    shape = _FRAMES[z.is_60_hz & 1, min(z.timing - 1, AS_PENTAGON - 1) & 3]
    z.line_ticks, z.frame_lines = widen(shape[0]) * TICKS_PER_PIXEL, widen(shape[1])
    z.frame_ticks = z.line_ticks * z.frame_lines
    z.first_line_tick = widen(shape[2]) * TICKS_PER_PIXEL


@compiled
def contend(z: Next) -> None:
    """Only at 3.5 MHz. The +3's pattern holds the CPU for a T-state longer, from one earlier."""
    extra = 1 if z.timing == AS_PLUS_3 else 0
    tstate = (z.t - z.first_line_tick) // SLOWEST_TSTATE_TICKS + 1 + extra
    line, phase = divmod(tstate, z.line_ticks // SLOWEST_TSTATE_TICKS)
    if 0 <= line < PAPER_LINES and phase < _PAPER_TSTATES:
        z.t += max(6 + extra - (phase & 7), 0) * SLOWEST_TSTATE_TICKS
