"""The ZX Printer and TS2040. A stylus crosses the paper while the motor runs.

    write   bit 7 stylus on, bit 2 stop the motor, bit 1 slow
    read    bit 7 start of the row (or stylus on), bit 6 low: present, bit 0 next dot reached

The speeds are Fuse's. Dots 0 to 255 of each row's 384 are over the paper.
"""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.state import (
    PAPER_ROW_BYTES,
    PAPER_ROWS,
    PRINTER_PORT,
    Computer,
    Printer,
    Stop,
)
from zxemu.core.z80.clock import now, return_to_python

_FAST_DOT_TSTATES = 220
_ROW_DOTS = 384
_PAPER_DOTS = 256
_LEAD_IN_DOTS = 64
_EDGE_SIGNAL_DOTS = 9
_IDLE_READING = 0x3E


@inline
def is_printer_port(z: Computer, port: int) -> bool:
    return z.printer.port_mask != 0 and not (port ^ PRINTER_PORT) & z.printer.port_mask


@inline
def _dot(z: Computer) -> int:
    return (now(z) - z.printer.row_started_at) // z.printer.dot_tstates - _LEAD_IN_DOTS


@inline
def _burn(printer: Printer, first_dot: int, end_dot: int) -> None:
    if printer.stylus and printer.row_is_open:
        row_start = printer.row_count % PAPER_ROWS * PAPER_ROW_BYTES
        for dot in range(max(first_dot, 0), min(end_dot, _PAPER_DOTS)):
            printer.paper[row_start + (dot >> 3)] |= 0x80 >> (dot & 7)


@inline
def _start_row(printer: Printer, time: int) -> None:
    printer.row_started_at = time
    printer.dot_tstates = _FAST_DOT_TSTATES << printer.slow
    printer.row_is_open = 1
    printer.written_dot = -1


@inline
def _finish_row(z: Computer) -> None:
    if z.printer.row_is_open:
        z.printer.row_is_open = 0
        z.printer.row_count += 1
        if z.printer.row_count >= PAPER_ROWS // 2:
            return_to_python(z, Stop.PAPER_FULL.value)


@compiled
def move_stylus(z: Computer) -> None:
    """Catch up. It is called at least once a frame, which is shorter than a row."""
    printer = z.printer
    if printer.running and _dot(z) >= _PAPER_DOTS:
        _burn(printer, printer.written_dot + 1, _PAPER_DOTS)
        _finish_row(z)
        if _dot(z) >= _ROW_DOTS - _LEAD_IN_DOTS:
            _start_row(printer, printer.row_started_at + _ROW_DOTS * printer.dot_tstates)


@compiled
def read_printer(z: Computer) -> int:
    if not z.printer.running:
        return _IDLE_READING
    move_stylus(z)
    dot = _dot(z)
    has_met_edge = z.printer.written_dot < 0 and dot >= -_EDGE_SIGNAL_DOTS
    at_edge = has_met_edge or z.printer.stylus != 0
    return _IDLE_READING | (0x80 if at_edge else 0) | (1 if dot > z.printer.written_dot else 0)


@compiled
def write_printer(z: Computer, value: int) -> None:
    printer = z.printer
    move_stylus(z)
    printer.slow = value >> 1 & 1
    if not printer.running:
        _start_row(printer, now(z))
    dot = max(_dot(z), -1)
    _burn(printer, printer.written_dot + 1, dot)
    printer.stylus = value >> 7
    _burn(printer, dot, dot + 1)
    printer.written_dot = dot
    printer.running = ~value >> 2 & 1
    if not printer.running and dot >= 0:
        _finish_row(z)
