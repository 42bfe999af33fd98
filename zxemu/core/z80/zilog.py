"""The Z80 as Zilog made it, where a variant differs."""

from zxemu.core.build.jit import inline
from zxemu.core.z80.operands import pop, push
from zxemu.core.z80.state import Cpu


@inline
def execute_spare(z: Cpu, opcode: int) -> None:
    """The unused opcodes after ED do nothing, in 8 T."""


@inline
def save_nmi_return(z: Cpu) -> None:
    push(z, z.pc)


@inline
def take_interrupt_return(z: Cpu, opcode: int) -> int:
    """The address that RETN or RETI goes to."""
    return pop(z)
