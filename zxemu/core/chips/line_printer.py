"""A printer that takes characters, on the 128K's serial socket or the +3's parallel one."""

from zxemu.core.build.jit import handler, inline
from zxemu.core.computer import Computer
from zxemu.core.records import Derived, Record
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.clock import now

NO_BYTE = IDLE = -1
STOP_BIT = 9  # after the start bit and eight of data
SLOWEST_BIT_TSTATES = 80_000  # below 50 baud

_DATA_PIN, _BUSY_PIN = 0x08, 0x40  # of the AY's port A
_STROBE = 0x10  # in port 1FFD
_FIRST_RAM_ADDRESS = 0x4000
_ON_LINE_TSTATES = 3_500_000


class LinePrinter(Record):
    received: Derived[int]  # a byte for Python to take, or NO_BYTE

    bit_number: int  # on the serial line, or IDLE
    bits: int  # the levels from the start bit on, lowest first
    started_at: int
    bit_tstates: int  # 0 until the start bit ends

    data_latch: int
    strobe: int
    on_line_until: int


@inline
def _receive(z: Computer, printer: LinePrinter, byte: int) -> None:
    printer.received = byte
    ask_for_service(z)


@handler
def read_serial_pins(z: Computer, printer: LinePrinter, port: int, pins: int) -> int:
    return pins & ~_BUSY_PIN


@handler
def write_serial_pins(z: Computer, printer: LinePrinter, port: int, pins: int) -> int:
    """The ROM writes the port for every bit, so the first two writes give the baud rate."""
    level = 1 if pins & _DATA_PIN else 0
    elapsed_tstates = now(z) - printer.started_at
    if printer.bit_number == 0:
        printer.bit_tstates = elapsed_tstates
        if not 0 < elapsed_tstates <= SLOWEST_BIT_TSTATES:
            printer.bit_number, printer.bit_tstates = IDLE, 0
    if printer.bit_number != IDLE:
        bit_tstates = max(printer.bit_tstates, 1)
        number = min(max((elapsed_tstates + bit_tstates // 2) // bit_tstates, 1), STOP_BIT + 1)
        earlier_bits = (1 << number) - 1
        printer.bits = (printer.bits & earlier_bits | ~earlier_bits * level) & 0x7FF
        printer.bit_number = number if number < STOP_BIT else IDLE
        if number >= STOP_BIT and printer.bits >> STOP_BIT & 1:
            _receive(z, printer, printer.bits >> 1 & 0xFF)
    if printer.bit_number == IDLE and not level:
        printer.bit_number = printer.bits = printer.bit_tstates = 0
        printer.started_at = now(z)
    return pins


@handler
def read_busy(z: Computer, printer: LinePrinter, port: int, value: int) -> int:
    """Games read the floating bus here, and count on the high bit 0 of an empty socket.

    So the printer keeps off the port until a ROM asks for it, and for a second after that.
    """
    if z.pc < _FIRST_RAM_ADDRESS:
        printer.on_line_until = max(printer.on_line_until, now(z) + _ON_LINE_TSTATES)
    return value & ~1 if now(z) < printer.on_line_until else value


@handler
def write_data(z: Computer, printer: LinePrinter, port: int, value: int) -> int:
    printer.data_latch = value
    return value


@handler
def write_strobe(z: Computer, printer: LinePrinter, port: int, value: int) -> int:
    """The byte is taken as the strobe goes back high."""
    if value & _STROBE and not printer.strobe and now(z) < printer.on_line_until:
        _receive(z, printer, printer.data_latch)
    printer.strobe = 1 if value & _STROBE else 0
    return value
