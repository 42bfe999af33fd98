"""How the CPU reads its own instructions.

The interpreter goes to the bus. Translated code was given the bytes beforehand, and runs only while
nothing can delay or notice those cycles, so it just counts their time.
"""

from zxemu.core.build import target
from zxemu.core.build.jit import inline
from zxemu.core.z80.bus import fetch, idle, peek, read
from zxemu.core.z80.state import Cpu

_KNOWS_CODE = target.knows_code


@inline
def _take_known_byte(z: Cpu, tstates: int) -> int:
    byte = z.known_code & 0xFF
    z.known_code >>= 8
    z.t += tstates
    return byte


@inline
def fetch_code(z: Cpu, address: int) -> int:
    if _KNOWS_CODE:
        z.refresh += 1
        return _take_known_byte(z, 4)
    return fetch(z, address)


@inline
def read_code(z: Cpu, address: int) -> int:
    return _take_known_byte(z, 3) if _KNOWS_CODE else read(z, address)


@inline
def idle_in_code(z: Cpu, address: int, tstates: int) -> None:
    """With an instruction's address, or the refresh address, left on the bus."""
    if _KNOWS_CODE:
        z.t += tstates
    else:
        idle(z, address, tstates)


@inline
def is_prefix_next(z: Cpu) -> bool:
    """DD or FD, after another. Such chains are never translated."""
    return False if _KNOWS_CODE else peek(z, z.pc) | 0x20 == 0xFD
