"""The block instructions, ED A0 to ED BB.

    bit 4 repeats, bit 3 counts down, bits 1 and 0 choose LD, CP, IN or OUT

One repetition is one instruction: PC moves back, and an interrupt can come between.
"""

from zxemu.core.build.jit import inline
from zxemu.core.z80.alu import (
    CARRY,
    F3,
    F5,
    F53,
    HALF_CARRY,
    PARITY,
    SIGN,
    SUBTRACT,
    ZERO,
    logic_flags,
    result_flags,
    set_flags,
)
from zxemu.core.z80.bus import idle, port_in, port_out, read, write
from zxemu.core.z80.operands import idle_after_fetch
from zxemu.core.z80.state import Cpu


@inline
def execute_block_instruction(z: Cpu, opcode: int) -> None:
    step = -1 if opcode & 0x08 else 1
    repeats = opcode & 0x10 != 0
    address = z.hl
    z.hl = (address + step) & 0xFFFF
    if opcode & 3 == 0:
        _copy(z, address, step, repeats)
    elif opcode & 3 == 1:
        _compare(z, address, step, repeats)
    else:
        _transfer(z, address, step, repeats, opcode & 1)


@inline
def _count_down(z: Cpu, f53_source: int) -> int:
    """Decrement BC. Returns P/V, with F5 and F3 taken from bits 1 and 3 of the source."""
    z.bc = (z.bc - 1) & 0xFFFF
    return (PARITY if z.bc else 0) | f53_source & F3 | f53_source << 4 & F5


@inline
def _repeat(z: Cpu, bus_address: int) -> None:
    idle(z, bus_address, 5)
    z.pc = (z.pc - 2) & 0xFFFF
    z.wz = (z.pc + 1) & 0xFFFF
    set_flags(z, z.f & ~F53 | z.pc >> 8 & F53)


@inline
def _copy(z: Cpu, source: int, step: int, repeats: bool) -> None:
    destination = z.de
    z.de = (destination + step) & 0xFFFF
    value = read(z, source)
    write(z, destination, value)
    finish_copy(z, destination, value, repeats)


@inline
def finish_copy(z: Cpu, destination: int, value: int, repeats: bool) -> None:
    idle(z, destination, 2)
    set_flags(z, z.f & (SIGN | ZERO | CARRY) | _count_down(z, value + z.a))
    if repeats and z.bc:
        _repeat(z, destination)


@inline
def _compare(z: Cpu, address: int, step: int, repeats: bool) -> None:
    value = read(z, address)
    idle(z, address, 5)
    z.wz = (z.wz + step) & 0xFFFF
    difference = (z.a - value) & 0xFF
    half_carry = (z.a ^ value ^ difference) & HALF_CARRY
    flags = result_flags(difference) & (SIGN | ZERO) | half_carry | SUBTRACT | z.f & CARRY
    set_flags(z, flags | _count_down(z, difference - (half_carry >> 4)))
    if repeats and z.bc and difference:
        _repeat(z, address)


@inline
def _transfer(z: Cpu, address: int, step: int, repeats: bool, outwards: int) -> None:
    idle_after_fetch(z, 1)
    counted_bc = (z.bc - 0x100) & 0xFFFF
    if outwards:
        port = bus_address = counted_bc
        value = read(z, address)
        port_out(z, port, value)
        total = value + (z.hl & 0xFF)
    else:
        port, bus_address = z.bc, address
        value = port_in(z, port)
        write(z, address, value)
        total = value + ((port + step) & 0xFF)
    z.bc = counted_bc
    z.wz = (port + step) & 0xFFFF
    b = counted_bc >> 8
    carries = HALF_CARRY | CARRY if total > 0xFF else 0
    parity = logic_flags(total & 7 ^ b) & PARITY
    set_flags(z, result_flags(b) | value >> 6 & SUBTRACT | carries | parity)
    if repeats and b:
        _repeat(z, bus_address)
        _disturb_flags_of_repeated_transfer(z, b)


@inline
def _disturb_flags_of_repeated_transfer(z: Cpu, b: int) -> None:
    """While PC moves back, the ALU counts B once more, and that shows in H and P/V."""
    counted = b
    if z.f & CARRY:
        counted += -1 if z.f & SUBTRACT else 1
    odd_parity = ~logic_flags(counted & 7) & PARITY
    set_flags(z, (z.f & ~HALF_CARRY | (b ^ counted) & HALF_CARRY) ^ odd_parity)
