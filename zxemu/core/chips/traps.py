"""The port accesses in the ROM's tape routines, which Python wants to hear of."""

from zxemu.core.build.jit import inline, rarely
from zxemu.core.computer import LOADING, NO_ADDRESS, Computer
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.clock import now


@inline
def check_tape_traps(z: Computer, top_of_stack: int) -> None:
    for number in range(2):
        trap = z.traps[number]
        if rarely(z.pc == trap.pc):
            is_armed = number != LOADING or now(z) >= z.load_trap_armed_at
            if is_armed and trap.caller in (NO_ADDRESS, top_of_stack):
                trap.is_sprung = 1
                ask_for_service(z)
