"""LoRes takes the place of the ULA's paper: 128 by 96 pixels, of 8 bits or Radastan's 4."""

from zxemu.core.build.jit import compiled, widen
from zxemu.core.systems.next.layers.spans import look_up, put_dots, scrolled_paper_row
from zxemu.core.systems.next.layers.ula_colours import (
    ULA_PLUS,
    ULA_PLUS_ENTRIES,
    colouring,
    ula_palette_start,
)
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import PAGE_BYTES, Next
from zxemu.core.systems.next.video_state import PAPER_LEFT, PAPER_ROWS, Video

_SCROLL_X, _SCROLL_Y, _CONTROL = 0x32, 0x33, 0x6A
_RADASTAN = 0x20
_BANK = 10 * PAGE_BYTES
_GAP_BYTES = 0x800  # the lower half starts at the second Timex screen


@compiled
def draw_lores(z: Next, video: Video, row: int, first: int, last: int) -> None:
    control, start = register(z, _CONTROL), ula_palette_start(z)
    y, palette_offset = scrolled_paper_row(row, register(z, _SCROLL_Y)), control << 4 & 0xF0
    x_offset = register(z, _SCROLL_X) - PAPER_LEFT
    if control & _RADASTAN:
        line = ((control >> 4 ^ z.port_ff) & 1) * PAGE_BYTES + (y >> 1 << 6)
        palette_offset |= ULA_PLUS_ENTRIES if colouring(z) == ULA_PLUS else 0
    else:
        line = (y >> 1 << 7) + (_GAP_BYTES if y >= PAPER_ROWS // 2 else 0)
    for column in range(first, last):
        x = (column + x_offset) & 0xFF
        if control & _RADASTAN:
            index = widen(z.memory[_BANK + (line + (x >> 2) & 0x3FFF)]) >> (0 if x & 2 else 4) & 15
        else:
            index = widen(z.memory[_BANK + (line + (x >> 1) & 0x3FFF)])
        dot = look_up(video, start, index + palette_offset)
        put_dots(video.ula_line, column, dot, dot)
