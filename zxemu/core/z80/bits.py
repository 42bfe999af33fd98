"""The opcodes after CB. By quarter they are shifts, BIT, RES and SET; the column is the operand."""

from zxemu.core.build.jit import inline
from zxemu.core.z80.alu import shift, test_bit
from zxemu.core.z80.bus import idle, read, write
from zxemu.core.z80.operands import (
    MEMORY_OPERAND,
    displaced_address,
    fetch_opcode,
    get_register,
    idle_after_next_byte,
    next_byte,
    set_register,
)
from zxemu.core.z80.state import HL, Cpu

SHIFT, BIT, RES, SET = range(4)


@inline
def execute_bit_operation(z: Cpu) -> None:
    opcode = fetch_opcode(z)
    operand = opcode & 7
    if operand == MEMORY_OPERAND:
        _operate_on_memory(z, opcode, z.hl)
        return
    value = get_register(z, operand, HL)
    if opcode >> 6 == BIT:
        test_bit(z, opcode >> 3 & 7, value, value)
    else:
        set_register(z, operand, HL, _modified(z, opcode, value))


@inline
def execute_indexed_bit_operation(z: Cpu, index: int) -> None:
    """DD CB d opcode. The opcode is read as data, so R does not count it."""
    address = displaced_address(z, index)
    opcode = next_byte(z)
    idle_after_next_byte(z, 2)
    _operate_on_memory(z, opcode, address)


@inline
def _operate_on_memory(z: Cpu, opcode: int, address: int) -> None:
    value = read(z, address)
    idle(z, address, 1)
    if opcode >> 6 == BIT:
        test_bit(z, opcode >> 3 & 7, value, z.wz >> 8)
        return
    value = _modified(z, opcode, value)
    write(z, address, value)
    if opcode & 7 != MEMORY_OPERAND:  # indexed forms also copy the result to a register
        set_register(z, opcode & 7, HL, value)


@inline
def _modified(z: Cpu, opcode: int, value: int) -> int:
    quarter, row = opcode >> 6, opcode >> 3 & 7
    if quarter == SHIFT:
        return shift(z, row, value)
    return value | 1 << row if quarter == SET else value & ~(1 << row)
