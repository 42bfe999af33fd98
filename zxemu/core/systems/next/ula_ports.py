"""Port FE, with the keys and the tape, and Timex's port FF."""

from zxemu.core.build.jit import handler
from zxemu.core.chips.deck import notice_read, tape_level
from zxemu.core.chips.keyboard import scan_keys
from zxemu.core.chips.traps import check_tape_traps
from zxemu.core.computer import NO_ADDRESS
from zxemu.core.systems.next.bus import peek
from zxemu.core.systems.next.registers import PERIPHERALS_3, is_port_enabled, register
from zxemu.core.systems.next.state import Next

_SPEAKER, _MIC, _EAR = 0x10, 0x08, 0x40
_ISSUE_2, _FF_IS_READABLE = 0x01, 0x04  # in NextReg 08
_ENABLE_FF = 0


@handler
def read_fe(z: Next, _none: int, port: int, value: int) -> int:
    check_tape_traps(z, NO_ADDRESS)
    if z.deck.automatic:
        notice_read(z, port, True)
    echoed_bits = _SPEAKER | (_MIC if register(z, PERIPHERALS_3) & _ISSUE_2 else 0)
    is_high = z.port_fe & echoed_bits or (z.deck.playing and tape_level(z))
    caller = peek(z, (z.sp + 1) & 0xFFFF) << 8 | peek(z, z.sp)
    is_regular_scan = not z.iff1 or caller == z.regular_scan_caller
    return 0xA0 | (_EAR if is_high else 0) | scan_keys(z, port, is_regular_scan)


@handler
def write_fe(z: Next, _none: int, port: int, value: int) -> int:
    check_tape_traps(z, NO_ADDRESS)
    z.port_fe = value & 0x1F
    return value


@handler
def read_ff(z: Next, _none: int, port: int, value: int) -> int:
    is_readable = register(z, PERIPHERALS_3) & _FF_IS_READABLE and is_port_enabled(z, _ENABLE_FF)
    return z.port_ff if is_readable else value


@handler
def write_ff(z: Next, _none: int, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_FF):
        z.port_ff = value
    return value
