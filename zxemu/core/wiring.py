"""The wires from a CPU's bus to its devices.

A wire leads from one phase of the bus, on the ports that match a mask, to a handler and the record
that it works on. The handler is given the value on the bus, and returns what is there afterwards.
Python lays the wires of the devices that are plugged in, so the others cost nothing.
"""

from enum import IntEnum

import numpy as np

from zxemu.core.build.jit import call_handler, compiled, inline, widen
from zxemu.core.records import Array, Derived, Record, array, records
from zxemu.core.z80.clock import return_to_python
from zxemu.core.z80.state import Cpu, Stop

UNANSWERED = -1  # the value of a read while nothing drives the bus
MOST_WIRES = 256
NO_WIRE = 0


class Phase(IntEnum):
    READ = 0  # of several that answer, the last is heard
    AFTER_READ = 1  # the machine's own ports and the floating bus have had their say
    WRITE = 2
    AFTER_WRITE = 3  # as the cycle ends, which is when latches take their value
    PINS_READ = 4  # the AY's port A; the port is that of the IN
    PINS_WRITTEN = 5
    FRAME = 6  # one has begun
    FETCH = 7  # of an opcode, at a watched address, which stands for the port
    # The rest are the Next's. For its registers, the number stands for the port.
    REGISTER_READ = 8
    REGISTER_WRITING = 9  # it still has its old value
    REGISTER_WRITTEN = 10
    CLOCK = 11  # catch up, and lower the value to the time since power-on of your next event
    BUS_GRANTED = 12  # to the DMA, until `z.limit`
    ACKNOWLEDGE = 13  # of INT; the value is the vector
    RETURN = 14  # from an interrupt; the opcode after ED stands for the port
    CONTENDED_WRITE = 15  # to memory, just before it; the address stands for the port


class Wire(Record):
    mask: int
    match: int
    handler: int  # addresses in the host's memory
    state: int


class Wiring(Record):
    # By phase and the port's low byte: the first wire that may match, and the last.
    first: Array = array(np.uint8, 256 * len(Phase))
    last: Array = array(np.uint8, 256 * len(Phase))
    wires: list[Wire] = records(Wire, MOST_WIRES)


class WiredCpu(Cpu):
    wiring: Derived[Wiring]


@inline
def signal(z: WiredCpu, phase: int, port: int, value: int) -> int:
    """Pass a value through the handlers that are wired to this phase and port."""
    place = phase << 8 | port & 0xFF
    return value if z.wiring.first[place] == NO_WIRE else _follow_wires(z, place, port, value)


@compiled
def _follow_wires(z: WiredCpu, place: int, port: int, value: int) -> int:
    for number in range(widen(z.wiring.first[place]), widen(z.wiring.last[place]) + 1):
        wire = z.wiring.wires[number & (MOST_WIRES - 1)]
        if port & wire.mask == wire.match:
            value = call_handler(wire.handler, z, wire.state, port, value)
    return value


@inline
def ask_for_service(z: Cpu) -> None:
    """Have Python serve the devices when this instruction ends."""
    return_to_python(z, Stop.DEVICE.value)
