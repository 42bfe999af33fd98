"""The 8 by 5 key matrix."""

from zxemu.core.build.jit import inline, widen
from zxemu.core.computer import Computer
from zxemu.core.z80.clock import now

_FIRST_RAM_ADDRESS = 0x4000
_BREAK_ROW = 0x7F  # which BASIC reads at every statement


@inline
def scan_keys(z: Computer, port: int, is_regular_scan: bool) -> int:
    """Each low bit of the high address byte selects a half-row. A held key reads as 0."""
    if z.pc >= _FIRST_RAM_ADDRESS or not (is_regular_scan or port >> 8 == _BREAK_ROW):
        z.keys_polled_at = now(z)
    held = 0
    for half_row in range(8):
        if not port >> (8 + half_row) & 1:
            held |= widen(z.keys[half_row] | z.stick_keys[half_row])
    return ~held & 0x1F
