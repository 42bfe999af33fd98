"""The CPU's view of memory, through the slots."""

from zxemu.core.build.jit import inline, widen
from zxemu.core.systems.spectrum.state import MEMORY_BYTES, Spectrum


@inline
def slot_of(address: int) -> int:
    return address >> 13 & 7


@inline
def locate(z: Spectrum, address: int) -> int:
    return (widen(z.read_offsets[slot_of(address)]) + address) & (MEMORY_BYTES - 1)


@inline
def peek(z: Spectrum, address: int) -> int:
    return widen(z.memory[locate(z, address)])
