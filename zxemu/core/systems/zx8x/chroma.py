"""The port of Paul Farrow's Chroma interface. Bits 0 to 3 of its mode are the border's colour."""

from zxemu.core.build.jit import handler, inline
from zxemu.core.systems.zx8x.state import COLOURED_PAPER, WHITE, Zx8x
from zxemu.core.systems.zx8x.television import receive_border

COLOUR_ON = 0x20
BY_ATTRIBUTE = 0x10  # each place in the display file has a colour; otherwise each character has

_PRESENT_ON_ZX81, _PRESENT_ON_ZX80 = 0xDF, 0x02  # each differs from that machine's idle bus


@inline
def border_pixel(mode: int) -> int:
    return COLOURED_PAPER | mode & 15 if mode & COLOUR_ON else WHITE


@handler
def write_chroma_mode(z: Zx8x, _same: Zx8x, port: int, value: int) -> int:
    z.chroma_mode = value & 0x3F
    receive_border(z, z.t, border_pixel(value))
    return value


@handler
def read_chroma_presence(z: Zx8x, _same: Zx8x, port: int, value: int) -> int:
    return _PRESENT_ON_ZX81 if z.has_line_timer else _PRESENT_ON_ZX80
