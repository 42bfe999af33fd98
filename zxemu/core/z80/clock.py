"""What the rest of a machine needs to know of the CPU: the time, R, and how to stop it."""

from zxemu.core.build.jit import inline
from zxemu.core.z80.state import Cpu


@inline
def now(z: Cpu) -> int:
    """T-states since power-on."""
    return z.epoch + z.t


@inline
def r_register(z: Cpu) -> int:
    return z.r7 | z.refresh & 0x7F


@inline
def fetch_count(z: Cpu) -> int:
    """Of opcodes. Only the difference between two readings means anything."""
    return z.refresh - z.unfetched_refreshes


@inline
def leave_inner_loop(z: Cpu) -> None:
    """Let the machine look at its devices when this instruction ends."""
    z.limit = 0


@inline
def return_to_python(z: Cpu, reason: int) -> None:
    z.stop |= reason
    leave_inner_loop(z)
