"""The ports of the NextRegs, and the registers that set up the machine: reset, kind and speed."""

from zxemu.core.build.jit import handler
from zxemu.core.records import Derived, Record
from zxemu.core.systems.next.paging import map_slots
from zxemu.core.systems.next.registers import (
    MACHINE,
    PERIPHERALS_1,
    STACKLESS_NMI,
    read_register,
    register,
    write_register,
)
from zxemu.core.systems.next.state import AS_48K, AS_PENTAGON, AS_PLUS_3, Next
from zxemu.core.systems.next.timing import shape_frame
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.clock import leave_inner_loop, now

SOFT_RESET, HARD_RESET = 1, 2  # in NextReg 02
_SETS_TIMING, _TIMING_LOCK, _CONFIGURE = 0x80, 0x08, 7  # in NextReg 03
_60_HZ = 0x04  # in NextReg 05


class Access(Record):
    """How Python reads or writes a NextReg."""

    number: int
    value: int


class Control(Record):
    asked_reset: Derived[int]


@handler
def select_register(z: Next, control: Control, port: int, value: int) -> int:
    z.selected_register = value
    return value


@handler
def read_selection(z: Next, control: Control, port: int, value: int) -> int:
    return z.selected_register


@handler
def write_selected(z: Next, control: Control, port: int, value: int) -> int:
    write_register(z, z.selected_register, value)
    return value


@handler
def read_selected(z: Next, control: Control, port: int, value: int) -> int:
    return read_register(z, z.selected_register)


@handler
def ask_for_reset(z: Next, control: Control, number: int, value: int) -> int:
    if value & (SOFT_RESET | HARD_RESET):
        control.asked_reset = value & (SOFT_RESET | HARD_RESET)
        ask_for_service(z)
    return value


@handler
def choose_machine(z: Next, control: Control, number: int, value: int) -> int:
    """Bits 6-4 the timing, 3 its lock, 2-0 the kind, which only the configuration mode sets."""
    held, timing, kind = register(z, MACHINE), value >> 4 & 7, value & 7
    if value & _SETS_TIMING and not (held | value) & _TIMING_LOCK:
        held = held & 0x0F | (AS_PLUS_3 if timing > AS_PENTAGON else max(timing, AS_48K)) << 4
    if z.is_configuring and AS_48K <= kind <= AS_PENTAGON:
        held = held & 0xF8 | kind
    z.registers[MACHINE] = held ^ value & _TIMING_LOCK
    if kind:
        z.is_configuring = kind == _CONFIGURE
    map_slots(z)
    return value


@handler
def change_speed(z: Next, control: Control, number: int, value: int) -> int:
    z.earlier_tstates += (now(z) - z.speed_changed_at) // z.tstate_ticks
    z.speed_changed_at = now(z)
    map_slots(z)
    leave_inner_loop(z)
    return value


@handler
def read_speed(z: Next, control: Control, number: int, value: int) -> int:
    """As it is, and as it was asked for."""
    return value << 4 | value


@handler
def read_interrupt_mode(z: Next, control: Control, number: int, value: int) -> int:
    return value | z.im << 1


@handler
def forget_nmi_return(z: Next, control: Control, number: int, value: int) -> int:
    if not value & STACKLESS_NMI:
        z.has_stackless_return = 0
    return value


@handler
def read_nothing(z: Next, control: Control, number: int, value: int) -> int:
    return 0


@handler
def start_frame(z: Next, control: Control, _none: int, value: int) -> int:
    """A change of timing waits for this."""
    timing = register(z, MACHINE) >> 4 & 7
    if timing == AS_PENTAGON:
        z.registers[PERIPHERALS_1] = register(z, PERIPHERALS_1) & ~_60_HZ
    z.timing, z.is_60_hz = timing, register(z, PERIPHERALS_1) & _60_HZ != 0
    shape_frame(z)
    map_slots(z)
    return value
