"""Arithmetic and logic, with all eight flags.

    bit   7     6     5    4           3    2                   1         0
    flag  sign  zero  F5   half carry  F3   parity or overflow  subtract  carry

F5 and F3 are undocumented: they copy those bits of the result unless said otherwise.
"""

import numpy as np

from zxemu.core.build.jit import inline, widen
from zxemu.core.z80.state import Cpu

CARRY, SUBTRACT, PARITY, F3, HALF_CARRY, F5, ZERO, SIGN = (1 << bit for bit in range(8))
OVERFLOW = PARITY
F53 = F5 | F3
SIGN_ZERO_PARITY = SIGN | ZERO | PARITY

_LOGIC_FLAGS = np.array(
    [n & (SIGN | F53) | ZERO * (n == 0) | PARITY * (n.bit_count() % 2 == 0) for n in range(256)],
    np.uint8,
)


@inline
def set_flags(z: Cpu, flags: int) -> None:
    z.f = z.q = flags


@inline
def logic_flags(byte: int) -> int:
    """Sign, zero, F5, F3 and parity."""
    # The mask tells LLVM that a carry beside these does not wait for the table.
    return widen(_LOGIC_FLAGS[byte & 0xFF]) & (SIGN_ZERO_PARITY | F53)


@inline
def result_flags(byte: int) -> int:
    """Sign, zero, F5 and F3."""
    return logic_flags(byte) & ~PARITY


@inline
def condition_holds(z: Cpu, condition: int) -> bool:
    """Conditions are numbered NZ Z NC C PO PE P M."""
    kind = condition >> 1
    flag = ZERO if kind == 0 else CARRY if kind == 1 else PARITY if kind == 2 else SIGN
    return (z.f & flag != 0) == (condition & 1 != 0)


@inline
def _carry_flags(left: int, right: int, result: int) -> int:
    """Half carry, overflow and carry for a sum or difference of bytes, before it is masked."""
    carries = left ^ right ^ result  # bit n is the carry or borrow into bit n
    return carries & HALF_CARRY | (carries >> 5 ^ carries >> 6) & OVERFLOW | carries >> 8 & CARRY


@inline
def _add(z: Cpu, left: int, right: int, carry: int) -> int:
    result = left + right + carry
    set_flags(z, result_flags(result) | _carry_flags(left, right, result))
    return result & 0xFF


@inline
def subtract(z: Cpu, left: int, right: int, borrow: int) -> int:
    result = left - right - borrow
    set_flags(z, result_flags(result) | _carry_flags(left, right, result) | SUBTRACT)
    return result & 0xFF


@inline
def accumulate(z: Cpu, operation: int, value: int) -> None:
    """Operations are numbered ADD ADC SUB SBC AND XOR OR CP."""
    carry = z.f & operation & CARRY
    if operation < 2:
        z.a = _add(z, z.a, value, carry)
    elif operation < 4:
        z.a = subtract(z, z.a, value, carry)
    elif operation == 4:
        z.a &= value
        set_flags(z, logic_flags(z.a) | HALF_CARRY)
    elif operation < 7:
        z.a = z.a ^ value if operation == 5 else z.a | value
        set_flags(z, logic_flags(z.a))
    else:
        subtract(z, z.a, value, 0)
        set_flags(z, z.f & ~F53 | value & F53)


@inline
def increment_or_decrement(z: Cpu, value: int, down: int) -> int:
    carry = z.f & CARRY
    result = subtract(z, value, 1, 0) if down else _add(z, value, 1, 0)
    set_flags(z, z.f & ~CARRY | carry)
    return result


@inline
def add_words(z: Cpu, left: int, right: int) -> int:
    """ADD HL,rr. The flags come from the high bytes."""
    result = left + right
    carries = _carry_flags(left >> 8, right >> 8, result >> 8) & ~OVERFLOW
    set_flags(z, z.f & SIGN_ZERO_PARITY | result >> 8 & F53 | carries)
    z.wz = (left + 1) & 0xFFFF
    return result & 0xFFFF


@inline
def add_or_subtract_with_carry(z: Cpu, value: int, adding: int) -> None:
    """ADC HL,rr and SBC HL,rr."""
    amount = value + (z.f & CARRY)
    result = z.hl + amount if adding else z.hl - amount
    flags = _carry_flags(z.hl >> 8, value >> 8, result >> 8) | result >> 8 & (SIGN | F53)
    z.wz = (z.hl + 1) & 0xFFFF
    z.hl = result & 0xFFFF
    set_flags(z, flags | (ZERO if z.hl == 0 else 0) | (0 if adding else SUBTRACT))


@inline
def shift(z: Cpu, operation: int, value: int) -> int:
    """Operations are numbered RLC RRC RL RR SLA SRA SLL SRL; odd ones move right."""
    rightwards = operation & 1
    bit_out = value & 1 if rightwards else value >> 7
    if operation < 2:
        bit_in = bit_out
    elif operation < 4:
        bit_in = z.f & CARRY
    elif operation == 5:
        bit_in = value >> 7
    else:
        bit_in = 1 if operation == 6 else 0
    result = bit_in << 7 | value >> 1 if rightwards else (value << 1 | bit_in) & 0xFF
    set_flags(z, logic_flags(result) | bit_out)
    return result


@inline
def test_bit(z: Cpu, bit: int, value: int, f53_source: int) -> None:
    flags = logic_flags(value & 1 << bit) & SIGN_ZERO_PARITY
    set_flags(z, flags | f53_source & F53 | HALF_CARRY | z.f & CARRY)


@inline
def _adjust_decimal(z: Cpu) -> None:
    carry = CARRY if z.f & CARRY or z.a > 0x99 else 0
    correction = (0x60 if carry else 0) | (6 if z.f & HALF_CARRY or z.a & 0x0F > 9 else 0)
    result = (z.a - correction if z.f & SUBTRACT else z.a + correction) & 0xFF
    set_flags(z, logic_flags(result) | (z.a ^ result) & HALF_CARRY | z.f & SUBTRACT | carry)
    z.a = result


@inline
def operate_on_accumulator(z: Cpu, operation: int, previous_q: int) -> None:
    """Operations are numbered RLCA RRCA RLA RRA DAA CPL SCF CCF."""
    kept = z.f & SIGN_ZERO_PARITY
    if operation < 4:
        z.a = shift(z, operation, z.a)
        set_flags(z, kept | z.a & F53 | z.f & CARRY)
    elif operation == 4:
        _adjust_decimal(z)
    elif operation == 5:
        z.a ^= 0xFF
        set_flags(z, kept | z.a & F53 | z.f & CARRY | HALF_CARRY | SUBTRACT)
    else:
        carries = HALF_CARRY if operation == 7 and z.f & CARRY else CARRY
        set_flags(z, kept | (previous_q ^ z.f | z.a) & F53 | carries)
