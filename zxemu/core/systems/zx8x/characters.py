"""The refresh half of a character's M1, which reads a row of pixels.

Memory on the ROM's side of the bus sees the character and the line counter in its address. RAM on
the CPU's side sees the refresh address, which is how WRX graphics work.
"""

from zxemu.core.build.jit import compiled, inline, rarely
from zxemu.core.systems.zx8x.chroma import BY_ATTRIBUTE, COLOUR_ON
from zxemu.core.systems.zx8x.memory import locate, peek
from zxemu.core.systems.zx8x.state import (
    COLOUR_RAM_START,
    LOW_RAM_START,
    QS_FONT_START,
    RAM_START,
    Zx8x,
)
from zxemu.core.systems.zx8x.television import receive_coloured_pixels, receive_pixels

_A14_IN_I = 0x40  # set for RAM, clear for the ROM and its mirrors


@inline
def _row_of_64(z: Zx8x, code: int) -> int:
    return (code & 0x3F) << 3 | z.line_counter


@inline
def _row_of_128(z: Zx8x, code: int) -> int:
    """In a table whose second half is for the inverse characters."""
    return (code & 0x80) << 2 | _row_of_64(z, code)


@inline
def _font_start(z: Zx8x) -> int:
    return (z.i & 0xFE) << 8


@inline
def _pixels(z: Zx8x, address: int, code: int) -> int:
    return peek(z, address) ^ (0xFF if code & 0x80 else 0)


@inline
def show_character(z: Zx8x, address: int, code: int) -> None:
    if rarely(z.is_expanded):
        _show_with_addons(z, address, code)
    else:
        source = z.bus_address if z.i & _A14_IN_I else _font_start(z) | _row_of_64(z, code)
        receive_pixels(z, z.t, _pixels(z, source, code))


@compiled
def _show_with_addons(z: Zx8x, address: int, code: int) -> None:
    pixels = _pixels(z, _source_of_pixels(z, code), code)
    if not z.chroma_mode & COLOUR_ON:
        receive_pixels(z, z.t, pixels)
    elif z.chroma_mode & BY_ATTRIBUTE:
        receive_coloured_pixels(z, z.t, pixels, peek(z, address))
    else:
        receive_coloured_pixels(z, z.t, pixels, peek(z, COLOUR_RAM_START | _row_of_128(z, code)))


@inline
def _source_of_pixels(z: Zx8x, code: int) -> int:
    location = locate(z, z.bus_address)
    if location >= RAM_START:
        return z.bus_address
    is_low_ram = location >= LOW_RAM_START
    # Real boards are wired for WRX or for characters. Ours is whichever the program needs: WRX
    # must disable interrupts, since R takes every value, and the ROM ends each row with one.
    if is_low_ram and not (z.has_chr128 or z.iff1):
        return z.bus_address
    if is_low_ram and z.has_chr128 and z.i & 1:
        return _font_start(z) + _row_of_128(z, code)
    if z.has_qs_font and not is_low_ram:
        return QS_FONT_START | _row_of_128(z, code)
    return _font_start(z) | _row_of_64(z, code)
