"""The opcodes after ED: 40 to 7F and the block instructions. The rest are spare."""

from zxemu.core.build.jit import inline
from zxemu.core.z80.alu import (
    CARRY,
    PARITY,
    add_or_subtract_with_carry,
    logic_flags,
    result_flags,
    set_flags,
    subtract,
)
from zxemu.core.z80.blocks import execute_block_instruction
from zxemu.core.z80.bus import idle, port_in, port_out, read, write
from zxemu.core.z80.clock import leave_inner_loop, now, r_register
from zxemu.core.z80.operands import (
    MEMORY_OPERAND,
    fetch_opcode,
    get_pair,
    get_register,
    idle_after_fetch,
    jump,
    load_pair,
    set_register,
    store_pair,
)
from zxemu.core.z80.state import HL, Cpu
from zxemu.core.z80.variant import execute_spare, take_interrupt_return


@inline
def execute_extended(z: Cpu) -> None:
    opcode = fetch_opcode(z)
    if opcode >> 6 == 1:
        _second_quarter(z, opcode >> 3 & 7, opcode & 7)
    elif opcode & 0xE4 == 0xA0:
        execute_block_instruction(z, opcode)
    else:
        execute_spare(z, opcode)


@inline
def _second_quarter(z: Cpu, row: int, column: int) -> None:
    pair, variant = row >> 1, row & 1
    if column == 0:  # IN r,(C); in place of (HL), only the flags are set
        z.wz = (z.bc + 1) & 0xFFFF
        value = port_in(z, z.bc)
        set_flags(z, logic_flags(value) | z.f & CARRY)
        if row != MEMORY_OPERAND:
            set_register(z, row, HL, value)
    elif column == 1:  # OUT (C),r; in place of (HL), an NMOS chip sends 0
        z.wz = (z.bc + 1) & 0xFFFF
        port_out(z, z.bc, 0 if row == MEMORY_OPERAND else get_register(z, row, HL))
    elif column == 2:
        idle_after_fetch(z, 7)
        add_or_subtract_with_carry(z, get_pair(z, pair, HL), variant)
    elif column == 3 and variant:
        load_pair(z, pair, HL)
    elif column == 3:
        store_pair(z, pair, HL)
    elif column == 4:  # NEG
        z.a = subtract(z, 0, z.a, 0)
    elif column == 5:
        _return_from_interrupt(z, 0x45 | row << 3)
    elif column == 6:  # IM 0, 0, 1, 2
        z.im = max((row & 3) - 1, 0)
    elif row < 4:
        _move_special_register(z, row)
    elif row < 6:
        _rotate_digits(z, variant)


@inline
def _return_from_interrupt(z: Cpu, opcode: int) -> None:
    """RETN and RETI. IFF1 is restored too late for this instruction's own test of INT."""
    jump(z, take_interrupt_return(z, opcode))
    if z.iff1 != z.iff2:
        z.iff1 = z.iff2
        z.int_refused_at = now(z)
        leave_inner_loop(z)


@inline
def _move_special_register(z: Cpu, row: int) -> None:
    """LD I,A  LD R,A  LD A,I  LD A,R"""
    idle_after_fetch(z, 1)
    if row == 0:
        z.i = z.a
        leave_inner_loop(z)  # video hardware watches the refresh address
    elif row == 1:
        z.unfetched_refreshes += z.a - z.refresh
        z.refresh, z.r7 = z.a, z.a & 0x80
    else:
        z.a = z.i if row == 2 else r_register(z)
        set_flags(z, result_flags(z.a) | (PARITY if z.iff2 else 0) | z.f & CARRY)
        z.iff2_copied_at = now(z)


@inline
def _rotate_digits(z: Cpu, leftwards: int) -> None:
    """RRD and RLD"""
    value = read(z, z.hl)
    idle(z, z.hl, 4)
    if leftwards:
        digit, value = value >> 4, value << 4 | z.a & 0x0F
    else:
        digit, value = value & 0x0F, z.a << 4 | value >> 4
    write(z, z.hl, value & 0xFF)
    z.a = z.a & 0xF0 | digit
    z.wz = (z.hl + 1) & 0xFFFF
    set_flags(z, logic_flags(z.a) | z.f & CARRY)
