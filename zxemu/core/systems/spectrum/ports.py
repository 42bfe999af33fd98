"""I/O cycles: their contention, the ULA's own port, and the signals to the devices."""

from zxemu.core.build.jit import compiled, inline, rarely
from zxemu.core.chips.deck import notice_read, tape_level
from zxemu.core.chips.keyboard import scan_keys
from zxemu.core.chips.traps import check_tape_traps
from zxemu.core.computer import NO_ADDRESS
from zxemu.core.sound.log import hear_tape, move_speaker
from zxemu.core.systems.spectrum.log import log_event
from zxemu.core.systems.spectrum.memory import peek, slot_of
from zxemu.core.systems.spectrum.state import BORDER, LOCKED, Spectrum
from zxemu.core.systems.spectrum.ula import NOT_FETCHING, contend, contend_each_tstate, fetched_byte
from zxemu.core.wiring import UNANSWERED, Phase, signal

_EAR = 0x40


@inline
def _is_fe(z: Spectrum, port: int) -> bool:
    return port & 0xFF == 0xFE if z.is_scld else not port & 1


@inline
def _spend_first_tstate(z: Spectrum, port: int) -> None:
    if z.contended_without_mreq[slot_of(port)]:
        contend(z)
    z.t += 1


@inline
def _spend_until_last_tstate(z: Spectrum, port: int) -> None:
    is_ula_port = _is_fe(z, port) or (z.is_scld != 0 and port & 0xFF in (0xF4, 0xFF))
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
    value = _read_fe(z, port) if _is_fe(z, port) else signal(z, Phase.READ.value, port, UNANSWERED)
    if value == UNANSWERED:
        value = _floating_byte(z, port)
    value = signal(z, Phase.AFTER_READ.value, port, value)
    z.t += 1
    return value


@compiled
def port_out(z: Spectrum, port: int, value: int) -> None:
    _spend_first_tstate(z, port)
    if _is_fe(z, port) and not z.latches_fe_late:
        _write_fe(z, value)
    signal(z, Phase.WRITE.value, port, value)
    _spend_until_last_tstate(z, port)
    if rarely(z.latches_fe_late) and _is_fe(z, port):
        _write_fe(z, value)
    z.t += 1
    signal(z, Phase.AFTER_WRITE.value, port, value)


@inline
def _write_fe(z: Spectrum, value: int) -> None:
    check_tape_traps(z, NO_ADDRESS)
    if (value ^ z.port_fe) & 7:
        log_event(z, BORDER, value & 7)
    z.port_fe = value & 0x1F
    move_speaker(z.sound, z.t, z.port_fe >> 3)


@inline
def _read_fe(z: Spectrum, port: int) -> int:
    check_tape_traps(z, NO_ADDRESS)
    if z.deck.automatic:
        notice_read(z, port, True)
    level = tape_level(z) if z.deck.playing else 0
    hear_tape(z.sound, z.t, level)
    idle_bits = z.idle_fe_bits | (_EAR if z.port_fe & z.ear_echo_bits else 0)
    caller = peek(z, (z.sp + 1) & 0xFFFF) << 8 | peek(z, z.sp)
    is_regular_scan = not z.iff1 or caller == z.regular_scan_caller
    return scan_keys(z, port, is_regular_scan) | idle_bits ^ (_EAR if level else 0)


@inline
def _floating_byte(z: Spectrum, port: int) -> int:
    byte = fetched_byte(z)
    if z.floats_everywhere and byte != NOT_FETCHING:
        return byte
    if z.floats_on_printer_ports and port & 0xF003 == 1 and not z.port_7ffd & LOCKED:
        return (z.last_contended_byte if byte == NOT_FETCHING else byte) | 1
    return 0xFF
