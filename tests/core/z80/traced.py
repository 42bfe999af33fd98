"""A bare CPU that logs its bus cycles."""

from zxemu import Z80
from zxemu.core.build.native import library
from zxemu.core.z80.state import BUS_LOG_CYCLES, Cycle


def traced_z80():
    cpu = Z80()
    cpu._library = library("bare", watched=True)
    return cpu


def step_with_cycles(cpu):
    """Each bus cycle of one instruction, as (kind, address, value, start, length)."""
    z = cpu._z
    z.bus_cycle_count = 0
    cpu.step()
    assert z.bus_cycle_count <= BUS_LOG_CYCLES
    cycles = z.bus_cycles[: z.bus_cycle_count]
    return [(Cycle(c.kind), c.address, c.value, c.start_tstate, c.tstates) for c in cycles]
