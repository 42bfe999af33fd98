"""Port accesses that Python wants to hear of: the ROM's tape routines, and the host port."""

from zxemu.core.build.jit import inline
from zxemu.core.chips.state import ANY_CALLER, Computer, Stop
from zxemu.core.z80.clock import now, return_to_python


@inline
def check_tape_traps(z: Computer, top_of_stack: int) -> None:
    for number in range(2):
        trap = z.traps[number]
        if z.pc == trap.pc and now(z) >= trap.armed_at:  # noqa: SIM102
            if trap.caller == ANY_CALLER or trap.caller == top_of_stack:
                return_to_python(z, 1 << number)


@inline
def check_host_port(z: Computer, port: int, value: int) -> None:
    if z.host_port_mask and port & z.host_port_mask == z.host_port:
        z.host_port_written, z.host_port_value = port, value
        return_to_python(z, Stop.HOST_PORT.value)
