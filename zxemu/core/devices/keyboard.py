"""The 8 by 5 key matrix."""

from zxemu.core.devices.state import Computer
from zxemu.core.jit import inline, widen


@inline
def scan_keys(z: Computer, port: int) -> int:
    """Each low bit of the high address byte selects a half-row. A held key reads as 0."""
    held = 0
    for half_row in range(8):
        if not port >> 8 + half_row & 1:
            held |= widen(z.keys[half_row] | z.stick_keys[half_row])
    return ~held & 0x1F
