"""The ZX Spectrum Next's CPU: more opcodes after ED, and an NMI that can leave the stack alone."""

from typing import Protocol, cast

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.z80.alu import CARRY, accumulate, increment_or_decrement
from zxemu.core.z80.blocks import finish_copy
from zxemu.core.z80.bus import idle, machine_bus, port_in, port_out, read, write
from zxemu.core.z80.operands import (
    get_pair,
    go_to,
    idle_after_fetch,
    idle_after_next_byte,
    next_byte,
    next_word,
    pop,
    push,
    set_pair,
)
from zxemu.core.z80.state import HL, Cpu

NO_RETURN = -1
_AND = 4
_MIRRORED = np.array([int(f"{byte:08b}"[::-1], 2) for byte in range(256)], np.uint8)


class NextBus(Protocol):
    def write_register(self, z: Cpu, number: int, value: int) -> None:
        """A NextReg, with no port cycle."""

    def keep_nmi_return(self, z: Cpu) -> bool:
        """Note PC in the NextRegs. Returns whether it is to be kept off the stack."""

    def notice_return(self, z: Cpu, opcode: int) -> int:
        """Of RETN or RETI. Returns the address that was kept off the stack, or NO_RETURN."""


_machine = cast(NextBus, machine_bus)


@inline
def save_nmi_return(z: Cpu) -> None:
    if _machine.keep_nmi_return(z):
        _pass_stack(z, -2)
    else:
        push(z, z.pc)


@inline
def take_interrupt_return(z: Cpu, opcode: int) -> int:
    address = _machine.notice_return(z, opcode)
    if address == NO_RETURN:
        return pop(z)
    _pass_stack(z, 2)
    return address


@inline
def _pass_stack(z: Cpu, step: int) -> None:
    idle(z, z.sp, 6)
    z.sp = (z.sp + step) & 0xFFFF


@compiled
def execute_spare(z: Cpu, opcode: int) -> None:
    if opcode >> 4 == 2:
        _operate_on_bits(z, opcode & 15)
    elif opcode >> 4 == 3:
        _add_or_multiply(z, opcode & 15)
    elif opcode >> 4 == 9:
        _reach_hardware(z, opcode & 15)
    elif opcode & 0xE7 == 0xA4 or opcode in (0xB6, 0xB7):
        _copy_unless_transparent(z, opcode)
    elif opcode == 0xA5:  # LDWS, which copies a row of bytes to a column of Layer 2
        write(z, z.de, read(z, z.hl))
        z.hl = z.hl & 0xFF00 | (z.hl + 1) & 0xFF
        z.f = z.f & ~CARRY | (CARRY if z.de >= 0xFF00 else 0)  # D is added to, not incremented
        z.de = increment_or_decrement(z, z.de >> 8, 0) << 8 | z.de & 0xFF
    elif opcode == 0x8A:  # PUSH nn, whose operand has its high byte first
        high = next_byte(z)
        word = high << 8 | next_byte(z)
        push(z, word)
        _read_again(z)


@inline
def _read_again(z: Cpu) -> None:
    """A spare machine cycle reads the last operand once more, and so waits as any read does."""
    read(z, (z.pc - 1) & 0xFFFF)


@inline
def _operate_on_bits(z: Cpu, number: int) -> None:
    places = z.bc >> 8 & 31
    if number == 3:  # SWAPNIB
        z.a = (z.a << 4 | z.a >> 4) & 0xFF
    elif number == 4:  # MIRROR A
        z.a = widen(_MIRRORED[z.a & 0xFF])
    elif number == 7:  # TEST n
        kept = z.a
        accumulate(z, _AND, next_byte(z))
        z.a = kept
    elif number == 8:  # BSLA DE,B
        z.de = z.de << places & 0xFFFF
    elif 9 <= number <= 11:  # BSRA, BSRL and BSRF bring in the sign, zeros and ones
        brings_ones = number == 11 or (number == 9 and z.de >= 0x8000)
        z.de = (z.de - 0x10000 if brings_ones else z.de) >> places & 0xFFFF
    elif number == 12:  # BRLC DE,B
        z.de = (z.de << 16 | z.de) >> (16 - (places & 15)) & 0xFFFF


@inline
def _add_or_multiply(z: Cpu, number: int) -> None:
    if number == 0:  # MUL D,E
        z.de = (z.de >> 8) * (z.de & 0xFF)
    elif number <= 3:  # ADD HL,A  ADD DE,A  ADD BC,A
        set_pair(z, 3 - number, HL, get_pair(z, 3 - number, HL) + z.a)
        z.f &= ~CARRY
    elif number <= 6:  # the same, with nn
        set_pair(z, 6 - number, HL, get_pair(z, 6 - number, HL) + next_word(z))
        idle_after_next_byte(z, 2)


@inline
def _reach_hardware(z: Cpu, number: int) -> None:
    if number == 0:  # OUTINB
        idle_after_fetch(z, 1)
        port_out(z, z.bc, read(z, z.hl))
        z.hl = (z.hl + 1) & 0xFFFF
    elif number <= 2:  # NEXTREG r,n  NEXTREG r,A
        register = next_byte(z)
        value = next_byte(z) if number == 1 else z.a
        _read_again(z)
        _machine.write_register(z, register, value)
        _read_again(z)
    elif number == 3:  # PIXELDN
        line = (z.hl >> 5 & 0xC0 | z.hl >> 2 & 0x38 | z.hl >> 8 & 7) + 1
        z.hl = z.hl & 0xE01F | _line_bits(line)
    elif number == 4:  # PIXELAD
        z.hl = 0x4000 | _line_bits(z.de >> 8) | z.de >> 3 & 31
    elif number == 5:  # SETAE
        z.a = 0x80 >> (z.de & 7)
    elif number == 8:  # JP (C)
        idle_after_fetch(z, 1)
        go_to(z, z.pc & 0xC000 | port_in(z, z.bc) << 6)


@inline
def _line_bits(line: int) -> int:
    """Where a screen address has them."""
    return (line & 0xC0) << 5 | (line & 7) << 8 | (line & 0x38) << 2


@inline
def _copy_unless_transparent(z: Cpu, opcode: int) -> None:
    """LDIX, LDDX, their repeats, and LDPIRX. For a byte that equals A, the write is a read."""
    source, destination = z.hl, z.de
    if opcode == 0xB7:  # from a pattern of eight bytes
        source = source & 0xFFF8 | destination & 7
    else:
        z.hl = (source + (-1 if opcode & 8 else 1)) & 0xFFFF
    z.de = (destination + 1) & 0xFFFF
    value = read(z, source)
    if value == z.a:
        read(z, destination)
    else:
        write(z, destination, value)
    finish_copy(z, destination, value, opcode & 0x10 != 0)
