"""Prefixes, and the inner loop that runs instructions until `z.limit`."""

from zxemu.core.build.dispatch import NO_OPCODE, threaded_loop
from zxemu.core.build.jit import compiled, inline, rarely
from zxemu.core.z80.bits import execute_bit_operation, execute_indexed_bit_operation
from zxemu.core.z80.bus import is_usual_fetch, usual_fetch
from zxemu.core.z80.clock import now
from zxemu.core.z80.code import is_prefix_next
from zxemu.core.z80.extended import execute_extended
from zxemu.core.z80.operands import advance_pc, fetch_opcode
from zxemu.core.z80.state import HL, IX, IY, Cpu
from zxemu.core.z80.unprefixed import execute_unprefixed

# Memory full of prefixes is one endless instruction. It is cut into pieces so that time still
# passes; no interrupt can come between them.
_LONGEST_PREFIX_CHAIN = 64
LONGEST_INSTRUCTION_TSTATES = 4 * _LONGEST_PREFIX_CHAIN + 23  # without contention


@inline
def _execute_indexed(z: Cpu, prefix: int, previous_q: int) -> None:
    """The instruction after DD or FD. Of several such prefixes, the last counts."""
    chain_length = 1
    while is_prefix_next(z):
        if chain_length == _LONGEST_PREFIX_CHAIN:
            z.int_refused_at = z.nmi_refused_at = now(z)
            return
        prefix = fetch_opcode(z)
        chain_length += 1
    index = IX if prefix == 0xDD else IY
    opcode = fetch_opcode(z)
    if opcode == 0xCB:
        execute_indexed_bit_operation(z, index)
    elif opcode == 0xED:
        execute_extended(z)
    else:
        execute_unprefixed(z, opcode, index, previous_q)


@inline
def execute(z: Cpu, opcode: int) -> None:
    previous_q = z.q
    z.q = 0
    if opcode == 0xCB:
        execute_bit_operation(z)
    elif opcode == 0xED:
        execute_extended(z)
    elif opcode | 0x20 == 0xFD:
        _execute_indexed(z, opcode, previous_q)
    else:
        execute_unprefixed(z, opcode, HL, previous_q)


@inline
def _next_opcode(z: Cpu) -> int:
    return NO_OPCODE if rarely(z.t >= z.limit) else fetch_opcode(z)


@inline
def _is_usual(z: Cpu) -> bool:
    return z.t < z.limit and is_usual_fetch(z, z.pc)


@inline
def _usual_opcode(z: Cpu) -> int:
    return usual_fetch(z, advance_pc(z))


_loop = threaded_loop(
    _next_opcode, _is_usual, _usual_opcode, execute, hot_fields=("t", "pc", "refresh")
)


@compiled
def run_instructions(z: Cpu) -> None:
    _loop(z)
