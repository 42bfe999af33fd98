"""I/O cycles: their contention, and the devices that each model's ports reach."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.chips import ay
from zxemu.core.chips.deck import notice_read, tape_level
from zxemu.core.chips.keyboard import scan_keys
from zxemu.core.chips.printer import is_printer_port, read_printer, write_printer
from zxemu.core.chips.state import ANY_CALLER, Stick
from zxemu.core.chips.traps import check_host_port, check_tape_traps
from zxemu.core.systems.spectrum.disk import disk_status, read_disk_data, write_disk_data
from zxemu.core.systems.spectrum.log import log_event
from zxemu.core.systems.spectrum.memory import peek, slot_of
from zxemu.core.systems.spectrum.paging import LOCKED, apply_paging_ports
from zxemu.core.systems.spectrum.state import AY_REGISTER, PORT_FE, TAPE_LEVEL, Spectrum
from zxemu.core.systems.spectrum.ula import NOT_FETCHING, contend, contend_each_tstate, fetched_byte
from zxemu.core.z80.clock import leave_inner_loop, now
from zxemu.models import AyPorts, FloatingBus, Paging

_UNANSWERED = -1
_EAR = 0x40
# KEY-SCAN returns here for the interrupt routine, in which the 128K ROMs leave interrupts on.
_REGULAR_SCAN_CALLER = 0x02C2


@inline
def _is_timex(z: Spectrum) -> bool:
    return z.paging == Paging.TIMEX.value


@inline
def _is_fe(z: Spectrum, port: int) -> bool:
    return port & 0xFF == 0xFE if _is_timex(z) else not port & 1


@inline
def _spend_first_tstate(z: Spectrum, port: int) -> None:
    if z.contended_without_mreq[slot_of(port)]:
        contend(z)
    z.t += 1


@inline
def _spend_until_last_tstate(z: Spectrum, port: int) -> None:
    is_ula_port = _is_fe(z, port) or (_is_timex(z) and port & 0xFF in (0xF4, 0xFF))
    if is_ula_port and z.contends_without_mreq:
        contend(z)
        z.t += 2
    elif z.contended_without_mreq[slot_of(port)]:
        contend_each_tstate(z, 2)
        contend(z)
    else:
        z.t += 2


@compiled
def port_in(z: Spectrum, port: int) -> int:
    _spend_first_tstate(z, port)
    _spend_until_last_tstate(z, port)
    value = _read_fe(z, port) if _is_fe(z, port) else _read_device(z, port)
    if value == _UNANSWERED:
        value = _floating_byte(z, port)
    if z.paging == Paging.SINCLAIR_128.value and not port & 0x8002:
        _write_7ffd(z, value)  # the latch does not tell a read from a write
    z.t += 1
    return value


@compiled
def port_out(z: Spectrum, port: int, value: int) -> None:
    _spend_first_tstate(z, port)
    if _is_fe(z, port):
        check_tape_traps(z, ANY_CALLER)
        if value & 0x1F != z.port_fe:
            z.port_fe = value & 0x1F
            log_event(z, PORT_FE, z.port_fe)
    if is_printer_port(z, port):
        write_printer(z, value)
    _write_ay(z, port, value)
    if z.has_disk_controller and port & 0xF002 == 0x3000:
        write_disk_data(z.disk_controller, value)
    check_host_port(z, port, value)
    _spend_until_last_tstate(z, port)
    z.t += 1
    _write_paging(z, port, value)  # the latches take their value as the cycle ends


@inline
def _read_fe(z: Spectrum, port: int) -> int:
    check_tape_traps(z, ANY_CALLER)
    if z.deck.automatic:
        notice_read(z, port, True)
    level = tape_level(z) if z.deck.playing else 0
    if level != z.tape_level:
        z.tape_level = level
        log_event(z, TAPE_LEVEL, level)
    idle_bits = z.idle_fe_bits | (_EAR if z.port_fe & z.ear_echo_bits else 0)
    caller = peek(z, (z.sp + 1) & 0xFFFF) << 8 | peek(z, z.sp)
    is_regular_scan = not z.iff1 or caller == _REGULAR_SCAN_CALLER
    return scan_keys(z, port, is_regular_scan) | idle_bits ^ (_EAR if level else 0)


@inline
def _read_device(z: Spectrum, port: int) -> int:
    low = port & 0xFF
    if _is_timex(z) and low in (0xF4, 0xFF):
        return z.port_f4 if low == 0xF4 else z.port_ff
    if z.ay_ports == AyPorts.TIMEX.value and low == 0xF6:
        return _read_ay(z, _timex_stick_pins(z, port))
    if z.ay_ports == AyPorts.SINCLAIR.value and port & 0x8002 == 0x8000:  # noqa: SIM102
        if port & 0x4000 or z.paging == Paging.AMSTRAD.value:
            return _read_ay(z, 0xBF)  # the serial and keypad sockets are empty
    if z.has_disk_controller and port & 0xE002 == 0x2000:
        controller = z.disk_controller
        return read_disk_data(controller) if port & 0x1000 else disk_status(controller)
    if (z.has_kempston and not low & 0xE0) or (z.has_kempston_socket and not low & 0x20):
        return widen(z.sticks[0]) if z.has_kempston else 0
    return read_printer(z) if is_printer_port(z, port) else _UNANSWERED


@inline
def _floating_byte(z: Spectrum, port: int) -> int:
    byte = fetched_byte(z)
    if z.floating_bus == FloatingBus.ULA.value and byte != NOT_FETCHING:
        return byte
    if z.floating_bus == FloatingBus.AMSTRAD.value and port & 0xF003 == 1:  # noqa: SIM102
        if not z.port_7ffd & LOCKED:
            return (z.last_contended_byte if byte == NOT_FETCHING else byte) | 1
    return 0xFF


@inline
def _timex_stick_pins(z: Spectrum, port: int) -> int:
    held = 0
    for stick in range(2):
        if z.has_timex_sticks and port >> (8 + stick) & 1:
            held |= widen(z.sticks[stick])
    pins = 0
    for direction, pin in ((Stick.UP, 1), (Stick.DOWN, 2), (Stick.LEFT, 4), (Stick.RIGHT, 8)):
        pins |= pin if held & direction.value else 0
    return ~(pins | (0x80 if held & Stick.FIRE.value else 0)) & 0xFF


@inline
def _read_ay(z: Spectrum, port_a_pins: int) -> int:
    if not ay.is_selected(z.ay):
        return _UNANSWERED
    number = z.ay.selected
    value = ay.register(z.ay, number)
    if number < ay.PORT_A:
        return value
    pins = port_a_pins if number == ay.PORT_A else 0xFF
    is_output = ay.register(z.ay, ay.MIXER) >> (number - 8) & 1
    return value & pins if is_output else pins


@inline
def _write_ay(z: Spectrum, port: int, value: int) -> None:
    if z.ay_ports == AyPorts.TIMEX.value:
        selects, writes = port & 0xFF == 0xF5, port & 0xFF == 0xF6
    elif z.ay_ports == AyPorts.SINCLAIR.value:
        selects, writes = port & 0xC002 == 0xC000, port & 0xC002 == 0x8000
    else:
        return
    if selects:
        z.ay.selected = value
    elif writes and ay.is_selected(z.ay):
        ay.run_to_tick(z.ay, now(z) // ay.TICK_TSTATES)
        ay.write_register(z.ay, z.ay.selected, value)
        log_event(z, AY_REGISTER + z.ay.selected, value)


@inline
def _write_7ffd(z: Spectrum, value: int) -> None:
    if not z.port_7ffd & LOCKED:
        z.port_7ffd = value
        apply_paging_ports(z)


@inline
def _write_paging(z: Spectrum, port: int, value: int) -> None:
    if z.paging == Paging.SINCLAIR_128.value:
        if not port & 0x8002:
            _write_7ffd(z, value)
    elif z.paging == Paging.AMSTRAD.value:
        if port & 0xC002 == 0x4000:
            _write_7ffd(z, value)
        elif port & 0xF002 == 0x1000 and not z.port_7ffd & LOCKED:
            z.port_1ffd = value
            apply_paging_ports(z)
    elif _is_timex(z) and port & 0xFF == 0xF4:
        z.port_f4 = value
        apply_paging_ports(z)
    elif _is_timex(z) and port & 0xFF == 0xFF:
        z.port_ff = value
        apply_paging_ports(z)
        leave_inner_loop(z)  # this may have unmasked INT
