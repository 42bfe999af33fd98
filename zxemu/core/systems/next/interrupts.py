"""The ULA's interrupt, as a pulse on INT."""

from zxemu.core.build.jit import handler
from zxemu.core.systems.next.state import AS_48K, AS_PLUS_3, Next

_ULA_IS_MASKED = 0x40  # in port FF


@handler
def interrupt_for_frame(z: Next, _none: int, _nothing: int, value: int) -> int:
    if not z.port_ff & _ULA_IS_MASKED:
        pulse_tstates = 32 if z.timing in (AS_48K, AS_PLUS_3) else 36
        z.int_until = z.epoch + pulse_tstates * z.tstate_ticks
    return value


@handler
def write_22(z: Next, _none: int, number: int, value: int) -> int:
    z.port_ff = z.port_ff & ~_ULA_IS_MASKED | value << 4 & _ULA_IS_MASKED
    return value


@handler
def read_22(z: Next, _none: int, number: int, value: int) -> int:
    return value | (z.port_ff & _ULA_IS_MASKED) >> 4
