"""The opcodes without a CB or ED prefix. They split into bit fields:

    7 6     5 4 3   2 1 0
    quarter row     column

Where a row names a register pair, its top two bits are the pair and its low bit the variant.
"""

from zxemu.core.build.jit import inline
from zxemu.core.z80.alu import (
    accumulate,
    add_words,
    condition_holds,
    increment_or_decrement,
    operate_on_accumulator,
)
from zxemu.core.z80.bus import idle, port_in, port_out, read, write
from zxemu.core.z80.clock import leave_inner_loop, now
from zxemu.core.z80.operands import (
    MEMORY_OPERAND,
    call,
    displaced_address,
    get_pair,
    get_register,
    go_to,
    idle_after_fetch,
    idle_after_next_byte,
    jump,
    load_pair,
    next_byte,
    next_word,
    operand_address,
    pop,
    push,
    read_word,
    set_pair,
    set_register,
    signed,
    store_pair,
)
from zxemu.core.z80.state import HL, SP, Cpu

AF = SP  # PUSH and POP give SP's number to AF


@inline
def execute_unprefixed(z: Cpu, opcode: int, index: int, previous_q: int) -> None:
    quarter, row, column = opcode >> 6, opcode >> 3 & 7, opcode & 7
    if quarter == 0:
        _first_quarter(z, row, column, index, previous_q)
    elif quarter == 1:
        _load_register(z, row, column, index)
    elif quarter == 3:
        _last_quarter(z, row, column, index)
    elif column == MEMORY_OPERAND:
        accumulate(z, row, read(z, operand_address(z, index)))
    else:
        accumulate(z, row, get_register(z, column, index))


@inline
def _first_quarter(z: Cpu, row: int, column: int, index: int, previous_q: int) -> None:
    pair, variant = row >> 1, row & 1
    if column == 0:
        _relative_jumps(z, row)
    elif column == 1 and variant:  # ADD HL,rr
        idle_after_fetch(z, 7)
        set_pair(z, HL, index, add_words(z, get_pair(z, HL, index), get_pair(z, pair, index)))
    elif column == 1:  # LD rr,nn
        set_pair(z, pair, index, next_word(z))
    elif column == 2:
        _indirect_loads(z, pair, variant, index)
    elif column == 3:  # INC rr, DEC rr
        idle_after_fetch(z, 2)
        set_pair(z, pair, index, get_pair(z, pair, index) + (-1 if variant else 1))
    elif column < 6:
        _increment_or_decrement_operand(z, row, column & 1, index)
    elif column == 6:
        _load_immediate(z, row, index)
    else:
        operate_on_accumulator(z, row, previous_q)


@inline
def _relative_jumps(z: Cpu, row: int) -> None:
    """NOP, EX AF,AF', DJNZ, JR, JR NZ, JR Z, JR NC, JR C"""
    if row == 1:
        z.a, z.f, z.af_ = z.af_ >> 8, z.af_ & 0xFF, z.a << 8 | z.f
    elif row >= 2:
        if row == 2:
            idle_after_fetch(z, 1)
            z.bc = (z.bc - 0x100) & 0xFFFF
            taken = z.bc > 0xFF
        else:
            taken = row == 3 or condition_holds(z, row - 4)
        displacement = signed(next_byte(z))
        if taken:
            idle_after_next_byte(z, 5)
            jump(z, (z.pc + displacement) & 0xFFFF)


@inline
def _indirect_loads(z: Cpu, pair: int, loading: int, index: int) -> None:
    """A to or from (BC), (DE) or (nn), and HL to or from (nn)."""
    if pair == HL and loading:
        load_pair(z, HL, index)
    elif pair == HL:
        store_pair(z, HL, index)
    else:
        address = next_word(z) if pair == SP else get_pair(z, pair, HL)
        if loading:
            z.a = read(z, address)
            z.wz = (address + 1) & 0xFFFF
        else:
            write(z, address, z.a)
            z.wz = z.a << 8 | (address + 1) & 0xFF


@inline
def _increment_or_decrement_operand(z: Cpu, operand: int, down: int, index: int) -> None:
    if operand == MEMORY_OPERAND:
        address = operand_address(z, index)
        value = read(z, address)
        idle(z, address, 1)
        write(z, address, increment_or_decrement(z, value, down))
    else:
        value = get_register(z, operand, index)
        set_register(z, operand, index, increment_or_decrement(z, value, down))


@inline
def _load_immediate(z: Cpu, operand: int, index: int) -> None:
    if operand != MEMORY_OPERAND:
        set_register(z, operand, index, next_byte(z))
    elif index == HL:
        write(z, z.hl, next_byte(z))
    else:  # reading the value overlaps adding the displacement
        address = displaced_address(z, index)
        value = next_byte(z)
        idle_after_next_byte(z, 2)
        write(z, address, value)


@inline
def _load_register(z: Cpu, destination: int, source: int, index: int) -> None:
    """LD r,r'. Beside (IX+d), H and L are themselves and not halves of IX."""
    if source == MEMORY_OPERAND and destination == MEMORY_OPERAND:  # HALT
        z.halted = 1
        leave_inner_loop(z)
    elif source == MEMORY_OPERAND:
        set_register(z, destination, HL, read(z, operand_address(z, index)))
    elif destination == MEMORY_OPERAND:
        write(z, operand_address(z, index), get_register(z, source, HL))
    else:
        set_register(z, destination, index, get_register(z, source, index))


@inline
def _last_quarter(z: Cpu, row: int, column: int, index: int) -> None:
    pair, variant = row >> 1, row & 1
    if column == 0:  # RET cc
        idle_after_fetch(z, 1)
        if condition_holds(z, row):
            jump(z, pop(z))
    elif column == 1 and variant:
        _pair_transfers(z, pair, index)
    elif column == 1:  # POP
        value = pop(z)
        if pair == AF:
            z.a, z.f = value >> 8, value & 0xFF
        else:
            set_pair(z, pair, index, value)
    elif column == 2:  # JP cc,nn
        z.wz = next_word(z)
        if condition_holds(z, row):
            go_to(z, z.wz)
    elif column == 3:
        _ports_and_exchanges(z, row, index)
    elif column == 4 or (column == 5 and variant):  # CALL cc,nn and CALL nn
        z.wz = next_word(z)
        if column == 5 or condition_holds(z, row):
            idle_after_next_byte(z, 1)
            call(z, z.wz)
    elif column == 5:  # PUSH
        idle_after_fetch(z, 1)
        push(z, z.a << 8 | z.f if pair == AF else get_pair(z, pair, index))
    elif column == 6:
        accumulate(z, row, next_byte(z))
    else:  # RST
        idle_after_fetch(z, 1)
        call(z, row * 8)


@inline
def _pair_transfers(z: Cpu, number: int, index: int) -> None:
    if number == 0:  # RET
        jump(z, pop(z))
    elif number == 1:  # EXX
        z.bc, z.bc_ = z.bc_, z.bc
        z.de, z.de_ = z.de_, z.de
        z.hl, z.hl_ = z.hl_, z.hl
    elif number == 2:  # JP (HL)
        go_to(z, get_pair(z, HL, index))
    else:  # LD SP,HL
        idle_after_fetch(z, 2)
        z.sp = get_pair(z, HL, index)


@inline
def _ports_and_exchanges(z: Cpu, row: int, index: int) -> None:
    if row == 0:  # JP nn
        jump(z, next_word(z))
    elif row == 2:  # OUT (n),A
        port = z.a << 8 | next_byte(z)
        z.wz = z.a << 8 | (port + 1) & 0xFF
        port_out(z, port, z.a)
    elif row == 3:  # IN A,(n)
        port = z.a << 8 | next_byte(z)
        z.wz = (port + 1) & 0xFFFF
        z.a = port_in(z, port)
    elif row == 4:
        _exchange_with_stack(z, index)
    elif row == 5:  # EX DE,HL, which no prefix changes
        z.de, z.hl = z.hl, z.de
    elif row == 6:  # DI
        z.iff1 = z.iff2 = 0
    else:  # EI
        z.iff1 = z.iff2 = 1
        z.int_refused_at = now(z)
        leave_inner_loop(z)


@inline
def _exchange_with_stack(z: Cpu, index: int) -> None:
    """EX (SP),HL"""
    value = get_pair(z, HL, index)
    high_address = (z.sp + 1) & 0xFFFF
    z.wz = read_word(z, z.sp)
    idle(z, high_address, 1)
    write(z, high_address, value >> 8)
    write(z, z.sp, value & 0xFF)
    idle(z, z.sp, 2)
    set_pair(z, HL, index, z.wz)
