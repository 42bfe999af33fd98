"""The beam's counters, as the copper, the line interrupt and NextRegs 1E and 1F see them.

Lines count from the paper's first, plus NextReg 64, and wrap at the frame's length. Columns are
pixels, and count from `PAPER_COLUMN` before the paper's left edge. Ticks are since the frame began,
as `z.t` is.
"""

from zxemu.core.build.jit import handler, inline
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import TICKS_PER_PIXEL, Next
from zxemu.core.z80.state import NEVER

PAPER_COLUMN = 12
LINE_HIGH, LINE_LOW, LINE_OFFSET = 0x1E, 0x1F, 0x64


@inline
def position(z: Next, tick: int) -> tuple[int, int]:
    """The line and the column."""
    line, ticks = divmod(tick - z.first_line_tick, z.line_ticks)
    return (line + register(z, LINE_OFFSET)) % z.frame_lines, ticks // TICKS_PER_PIXEL


@inline
def next_tick_at(z: Next, line: int, column: int, earliest_tick: int) -> int:
    """When that column of that line next begins. It may be past the frame's end, or NEVER."""
    if line >= z.frame_lines or column * TICKS_PER_PIXEL >= z.line_ticks:
        return NEVER
    line_tick = z.first_line_tick + (line - register(z, LINE_OFFSET)) * z.line_ticks
    return earliest_tick + (line_tick + column * TICKS_PER_PIXEL - earliest_tick) % z.frame_ticks


@handler
def read_line(z: Next, _none: int, number: int, value: int) -> int:
    line, _column = position(z, z.t)
    return line >> 8 if number == LINE_HIGH else line & 0xFF
