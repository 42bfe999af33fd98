"""The floating bus, which the Next imitates on port FF, or with a +3's timing on a +3's ports."""

from zxemu.core.build.jit import compiled, handler, widen
from zxemu.core.systems.next.latches import is_locked
from zxemu.core.systems.next.layers.ula import SCROLL_X, line_locations
from zxemu.core.systems.next.registers import is_port_enabled, register
from zxemu.core.systems.next.state import AS_128K, AS_PLUS_3, TICKS_PER_PIXEL, Next
from zxemu.core.systems.next.video_state import PAPER_COLUMNS, PAPER_ROWS
from zxemu.core.wiring import UNANSWERED

_ENABLE_PLUS_3_BUS = 4
_FIRST_FETCH_COLUMN = 4  # as the CPU sees it


@compiled
def _fetched_byte(z: Next) -> int:
    """In each 16 columns: pixels, attribute, pixels, attribute, and then nothing for as long."""
    line, ticks = divmod(z.t - z.first_line_tick, z.line_ticks)
    column = ticks // TICKS_PER_PIXEL - _FIRST_FETCH_COLUMN
    if not (0 <= line < PAPER_ROWS and 0 <= column < PAPER_COLUMNS) or column & 8:
        return UNANSWERED
    pixels, attributes = line_locations(z, line)
    cell = (column >> 3) + (column >> 2 & 1) + (register(z, SCROLL_X) >> 3)
    return widen(z.memory[(attributes if column & 2 else pixels) + (cell & 31)])


@handler
def read_as_128k(z: Next, _none: int, port: int, value: int) -> int:
    return _fetched_byte(z) if value == UNANSWERED and z.timing <= AS_128K else value


@handler
def read_as_plus_3(z: Next, _none: int, port: int, value: int) -> int:
    if z.timing != AS_PLUS_3 or is_locked(z) or not is_port_enabled(z, _ENABLE_PLUS_3_BUS):
        return value
    byte = _fetched_byte(z)
    return z.last_contended_byte if byte == UNANSWERED else byte | 1
