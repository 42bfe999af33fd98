"""Memory as the CPU sees it, through the slots that the board has mapped."""

from zxemu.core.build.jit import inline, widen
from zxemu.core.systems.zx8x.state import Zx8x


@inline
def _slot_of(address: int) -> int:
    return address >> 10 & 63


@inline
def locate(z: Zx8x, address: int) -> int:
    return (widen(z.read_offsets[_slot_of(address)]) + address) & 0xFFFF


@inline
def peek(z: Zx8x, address: int) -> int:
    return widen(z.memory[locate(z, address)])


@inline
def poke(z: Zx8x, address: int, value: int) -> None:
    z.memory[widen(z.write_offsets[_slot_of(address)]) + (address & 0xFFFF)] = value
