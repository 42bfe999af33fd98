"""The machine cycles. Each machine's own `bus` module spends their time and does their work."""

from importlib import import_module
from typing import Protocol, cast

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline
from zxemu.core.z80.clock import now
from zxemu.core.z80.state import BUS_LOG_CYCLES, Cpu, Cycle


class Bus(Protocol):
    def locate(self, z: Cpu, address: int) -> int:
        """Where in the machine's whole memory the byte at an address is, as it is paged now."""

    def peek(self, z: Cpu, address: int) -> int:
        """Look at memory, taking no time."""

    def fetch(self, z: Cpu, address: int) -> int:
        """An M1 cycle of 4 T. R has not been incremented yet."""

    def is_usual_fetch(self, z: Cpu, address: int) -> bool:
        """Whether a fetch would need none of its rare work."""

    def usual_fetch(self, z: Cpu, address: int) -> int:
        """`fetch` without that. Every opcode has a copy of this."""

    def read(self, z: Cpu, address: int) -> int:
        """3 T."""

    def write(self, z: Cpu, address: int, value: int) -> None:
        """3 T."""

    def idle(self, z: Cpu, address: int, tstates: int) -> None:
        """Internal cycles of 1 T each, with `address` left on the bus and no MREQ."""

    def port_in(self, z: Cpu, port: int) -> int:
        """4 T."""

    def port_out(self, z: Cpu, port: int, value: int) -> None:
        """4 T."""

    def acknowledge(self, z: Cpu) -> int:
        """The 7 T of an interrupt acknowledge. Returns the byte on the data bus."""


machine_bus = cast(Bus, import_module(f"zxemu.core.systems.{target.family}.bus"))
_WATCHED = target.watched

locate, peek = machine_bus.locate, machine_bus.peek


@compiled
def _log(z: Cpu, kind: int, address: int, value: int, start: int, nominal_tstates: int) -> None:
    cycle = z.bus_cycles[z.bus_cycle_count % BUS_LOG_CYCLES]
    z.bus_cycle_count += 1
    cycle.kind = kind
    cycle.address = address
    cycle.location = locate(z, address & 0xFFFF)
    cycle.value = value
    cycle.start_tstate = start
    cycle.tstates = now(z) - start
    cycle.delay_tstates = cycle.tstates - nominal_tstates


@inline
def fetch(z: Cpu, address: int) -> int:
    start = now(z)
    opcode = machine_bus.fetch(z, address)
    z.refresh += 1
    if _WATCHED:
        _log(z, Cycle.FETCH.value, address, opcode, start, 4)
    return opcode


@inline
def is_usual_fetch(z: Cpu, address: int) -> bool:
    return False if _WATCHED else machine_bus.is_usual_fetch(z, address)


@inline
def usual_fetch(z: Cpu, address: int) -> int:
    opcode = machine_bus.usual_fetch(z, address)
    z.refresh += 1
    return opcode


@inline
def read(z: Cpu, address: int) -> int:
    start = now(z)
    value = machine_bus.read(z, address)
    if _WATCHED:
        _log(z, Cycle.READ.value, address, value, start, 3)
    return value


@inline
def write(z: Cpu, address: int, value: int) -> None:
    start = now(z)
    machine_bus.write(z, address, value)
    if _WATCHED:
        _log(z, Cycle.WRITE.value, address, value, start, 3)


@inline
def idle(z: Cpu, address: int, tstates: int) -> None:
    start = now(z)
    machine_bus.idle(z, address, tstates)
    if _WATCHED:
        _log(z, Cycle.IDLE.value, address, 0, start, tstates)


@inline
def port_in(z: Cpu, port: int) -> int:
    start = now(z)
    value = machine_bus.port_in(z, port)
    if _WATCHED:
        _log(z, Cycle.PORT_IN.value, port, value, start, 4)
    return value


@inline
def port_out(z: Cpu, port: int, value: int) -> None:
    start = now(z)
    machine_bus.port_out(z, port, value)
    if _WATCHED:
        _log(z, Cycle.PORT_OUT.value, port, value, start, 4)


@inline
def acknowledge(z: Cpu) -> int:
    start = now(z)
    value = machine_bus.acknowledge(z)
    z.refresh += 1
    z.unfetched_refreshes += 1
    if _WATCHED:
        _log(z, Cycle.ACKNOWLEDGE.value, z.pc, value, start, 7)
    return value
