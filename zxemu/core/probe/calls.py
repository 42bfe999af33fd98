"""Following the stack of a routine that Python has called, to tell its return from an accident."""

from zxemu.core.build.jit import inline
from zxemu.core.probe.state import TRAIL_STEPS, Call
from zxemu.core.probe.stepping import is_return, word_at
from zxemu.core.z80.state import Cpu


@inline
def _signed(word: int) -> int:
    return ((word & 0xFFFF) ^ 0x8000) - 0x8000


@inline
def follow_call(z: Cpu, call: Call, pc: int, sp: int) -> None:
    """After a step, given PC and SP from before it."""
    if not z.halted and pc != z.pc:
        call.trail[call.step_count & (TRAIL_STEPS - 1)] = pc
        call.step_count += 1
    rise, height = _signed(z.sp - sp), _signed(z.sp - call.caller_sp)
    if abs(rise) > 2:  # SP was loaded
        call.is_on_another_stack = height > max(call.greatest_height, 0)
    if not call.is_on_another_stack and height > call.greatest_height:
        call.greatest_height = height
        call.has_strayed |= height > 0 and is_return(word_at(z, pc))
