"""The ZX Printer and TS2040. A stylus crosses the paper while the motor runs.

    write   bit 7 stylus on, bit 2 stop the motor, bit 1 slow
    read    bit 7 start of the row (or stylus on), bit 6 low: present, bit 0 next dot reached

The speeds are Fuse's. Dots 0 to 255 of each row's 384 are over the paper.
"""

import numpy as np

from zxemu.core.build.jit import compiled, handler, inline
from zxemu.core.computer import Computer
from zxemu.core.records import Array, Record, array
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.clock import now

PAPER_ROWS = 64
PAPER_ROW_BYTES = 32

_FAST_DOT_TSTATES = 220
_ROW_DOTS = 384
_PAPER_DOTS = 256
_LEAD_IN_DOTS = 64
_EDGE_SIGNAL_DOTS = 9
_IDLE_READING = 0x3E


class Printer(Record):
    running: int
    slow: int  # the speed asked for, which takes effect at the next row
    dot_tstates: int
    row_started_at: int
    row_is_open: int
    stylus: int
    written_dot: int  # where the stylus was at the last write
    row_count: int  # finished rows in `paper`; the next is the one being printed
    paper: Array = array(np.uint8, PAPER_ROWS * PAPER_ROW_BYTES)


@inline
def _dot(z: Computer, printer: Printer) -> int:
    return (now(z) - printer.row_started_at) // printer.dot_tstates - _LEAD_IN_DOTS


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
def _finish_row(z: Computer, printer: Printer) -> None:
    if printer.row_is_open:
        printer.row_is_open = 0
        printer.row_count += 1
        if printer.row_count >= PAPER_ROWS // 2:
            ask_for_service(z)


@compiled
def _move_stylus(z: Computer, printer: Printer) -> None:
    """Catch up. It is called at least once a frame, which is shorter than a row."""
    if printer.running and _dot(z, printer) >= _PAPER_DOTS:
        _burn(printer, printer.written_dot + 1, _PAPER_DOTS)
        _finish_row(z, printer)
        if _dot(z, printer) >= _ROW_DOTS - _LEAD_IN_DOTS:
            _start_row(printer, printer.row_started_at + _ROW_DOTS * printer.dot_tstates)


@handler
def read_printer(z: Computer, printer: Printer, port: int, value: int) -> int:
    if not printer.running:
        return _IDLE_READING
    _move_stylus(z, printer)
    dot = _dot(z, printer)
    has_met_edge = printer.written_dot < 0 and dot >= -_EDGE_SIGNAL_DOTS
    at_edge = has_met_edge or printer.stylus != 0
    return _IDLE_READING | (0x80 if at_edge else 0) | (1 if dot > printer.written_dot else 0)


@handler
def write_printer(z: Computer, printer: Printer, port: int, value: int) -> int:
    _move_stylus(z, printer)
    printer.slow = value >> 1 & 1
    if not printer.running:
        _start_row(printer, now(z))
    dot = max(_dot(z, printer), -1)
    _burn(printer, printer.written_dot + 1, dot)
    printer.stylus = value >> 7
    _burn(printer, dot, dot + 1)
    printer.written_dot = dot
    printer.running = ~value >> 2 & 1
    if not printer.running and dot >= 0:
        _finish_row(z, printer)
    return value


@handler
def start_frame(z: Computer, printer: Printer, port: int, value: int) -> int:
    _move_stylus(z, printer)
    return value
