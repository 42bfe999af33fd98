"""Reaching operands: registers by number, the bytes after an opcode, words and the stack.

Opcodes number the registers B C D E H L (HL) A. `index` is HL, or the IX or IY that a prefix
has put in its place.
"""

from zxemu.core.build import target
from zxemu.core.build.jit import inline, rarely, widen
from zxemu.core.z80.bus import read, write
from zxemu.core.z80.clock import leave_inner_loop
from zxemu.core.z80.code import fetch_code, idle_in_code, read_code
from zxemu.core.z80.state import HL, Cpu

MEMORY_OPERAND = 6
ACCUMULATOR = 7

_HANDS_OVER = target.hands_over


@inline
def get_pair(z: Cpu, number: int, index: int) -> int:
    return widen(z.pairs[(index if number == HL else number) & 7])


@inline
def set_pair(z: Cpu, number: int, index: int, value: int) -> None:
    z.pairs[(index if number == HL else number) & 7] = value & 0xFFFF


@inline
def get_register(z: Cpu, number: int, index: int) -> int:
    if number == ACCUMULATOR:
        return z.a
    pair = get_pair(z, number >> 1, index)
    return pair & 0xFF if number & 1 else pair >> 8


@inline
def set_register(z: Cpu, number: int, index: int, value: int) -> None:
    if number == ACCUMULATOR:
        z.a = value
    else:
        pair = get_pair(z, number >> 1, index)
        pair = pair & 0xFF00 | value if number & 1 else value << 8 | pair & 0xFF
        set_pair(z, number >> 1, index, pair)


@inline
def signed(byte: int) -> int:
    return (byte ^ 0x80) - 0x80


@inline
def advance_pc(z: Cpu) -> int:
    address = z.pc
    z.pc = (address + 1) & 0xFFFF
    return address


@inline
def fetch_opcode(z: Cpu) -> int:
    return fetch_code(z, advance_pc(z))


@inline
def next_byte(z: Cpu) -> int:
    return read_code(z, advance_pc(z))


@inline
def next_word(z: Cpu) -> int:
    low = next_byte(z)
    return next_byte(z) << 8 | low


@inline
def idle_after_fetch(z: Cpu, tstates: int) -> None:
    """Internal cycles that stretch an M1, which leaves its refresh address on the bus."""
    idle_in_code(z, z.i << 8 | z.r7 | (z.refresh - 1) & 0x7F, tstates)


@inline
def idle_after_next_byte(z: Cpu, tstates: int) -> None:
    idle_in_code(z, (z.pc - 1) & 0xFFFF, tstates)


@inline
def displaced_address(z: Cpu, index: int) -> int:
    """IX+d or IY+d."""
    z.wz = (get_pair(z, HL, index) + signed(next_byte(z))) & 0xFFFF
    return z.wz


@inline
def operand_address(z: Cpu, index: int) -> int:
    """The address of (HL), (IX+d) or (IY+d)."""
    if index == HL:
        return z.hl
    address = displaced_address(z, index)
    idle_after_next_byte(z, 5)
    return address


@inline
def read_word(z: Cpu, address: int) -> int:
    low = read(z, address)
    return read(z, (address + 1) & 0xFFFF) << 8 | low


@inline
def load_pair(z: Cpu, number: int, index: int) -> None:
    """LD rr,(nn)"""
    address = next_word(z)
    z.wz = (address + 1) & 0xFFFF
    set_pair(z, number, index, read_word(z, address))


@inline
def store_pair(z: Cpu, number: int, index: int) -> None:
    """LD (nn),rr"""
    address = next_word(z)
    value = get_pair(z, number, index)
    z.wz = (address + 1) & 0xFFFF
    write(z, address, value & 0xFF)
    write(z, z.wz, value >> 8)


@inline
def push(z: Cpu, value: int) -> None:
    write(z, (z.sp - 1) & 0xFFFF, value >> 8)
    z.sp = (z.sp - 2) & 0xFFFF
    write(z, z.sp, value & 0xFF)


@inline
def pop(z: Cpu) -> int:
    value = read_word(z, z.sp)
    z.sp = (z.sp + 2) & 0xFFFF
    return value


@inline
def go_to(z: Cpu, address: int) -> None:
    z.pc = address
    if _HANDS_OVER and rarely(address < z.translated_end):
        leave_inner_loop(z)


@inline
def jump(z: Cpu, address: int) -> None:
    z.wz = address
    go_to(z, address)


@inline
def call(z: Cpu, address: int) -> None:
    push(z, z.pc)
    jump(z, address)
