"""Programming the DMA, and reading it back. Port 6B is the zxnDMA's, and 0B behaves as Zilog's.

The first byte of a group says which register it is for, and which parameters follow.
"""

from zxemu.core.build.jit import handler, inline
from zxemu.core.systems.next.dma_state import (
    ASKING,
    USUAL_TIMING,
    A,
    B,
    Dma,
    load_addresses,
    restart_count,
    stop,
)
from zxemu.core.systems.next.registers import is_port_enabled
from zxemu.core.systems.next.state import Next
from zxemu.core.z80.clock import leave_inner_loop, now

ZXN_PORT, ZILOG_PORT = 0x6B, 0x0B
_ENABLE_ZXN, _ENABLE_ZILOG = 5, 25

# The parameters, which come from the lowest bit up.
_A_LOW, _A_HIGH, _LENGTH_LOW, _LENGTH_HIGH = 0x001, 0x002, 0x004, 0x008
_A_TIMING, _B_TIMING, _PRESCALER = 0x010, 0x020, 0x040
_B_LOW, _B_HIGH, _READ_MASK = 0x080, 0x100, 0x200
_IGNORED = 0x400  # and the next bit
DEAF = 0x1000  # the board has no way out of waiting for WR4's interrupt control, but a reset

_RESET, _RESET_A_TIMING, _RESET_B_TIMING, _LOAD, _CONTINUE = 0xC3, 0xC7, 0xCB, 0xCF, 0xD3
_READ_STATUS, _CLEAR_STATUS, _START_READING, _SET_READ_MASK = 0xBF, 0x8B, 0xA7, 0xBB
_ENABLE, _DISABLE = 0x87, 0x83

READABLE_BYTES = 7  # the status, then the count and the addresses of A and B
_STATUS, _STATUS_BITS, _NOT_ENDED = 0, 0x1A, 0x20


@inline
def _answers(z: Next, dma: Dma, port: int) -> bool:
    """It cannot reach itself."""
    is_zilog = port & 0xFF == ZILOG_PORT
    if z.is_bus_taken or not is_port_enabled(z, _ENABLE_ZILOG if is_zilog else _ENABLE_ZXN):
        return False
    dma.is_zilog = is_zilog
    return True


@inline
def _enable(z: Next, dma: Dma) -> None:
    dma.stage, dma.due_at = ASKING, now(z)
    leave_inner_loop(z)


@inline
def _read_on_from(dma: Dma, first: int) -> None:
    for step in range(READABLE_BYTES):
        dma.next_read = (first + step) % READABLE_BYTES
        if dma.read_mask >> dma.next_read & 1:
            return
    dma.next_read = _STATUS


@inline
def _obey(z: Next, dma: Dma, command: int) -> None:
    if command == _RESET:
        stop(dma)
        dma.has_ended = dma.prescaler = dma.restarts = 0
        dma.sides[A].timing = dma.sides[B].timing = USUAL_TIMING
    elif command == _RESET_A_TIMING:
        dma.sides[A].timing = USUAL_TIMING
    elif command == _RESET_B_TIMING:
        dma.sides[B].timing = USUAL_TIMING
    elif command == _LOAD:
        dma.has_ended = 0
        load_addresses(dma)
    elif command == _CONTINUE:
        dma.has_ended = 0
        restart_count(dma)
    elif command == _READ_STATUS:
        dma.next_read = _STATUS
    elif command == _CLEAR_STATUS:
        dma.has_ended = dma.has_moved = 0
    elif command == _START_READING:
        _read_on_from(dma, _STATUS)
    elif command == _SET_READ_MASK:
        dma.awaited = _READ_MASK
    elif command == _ENABLE:
        _enable(z, dma)
    elif command == _DISABLE:
        stop(dma)


@inline
def _start_group(z: Next, dma: Dma, value: int) -> None:
    if value < 0x80 and value & 3:  # WR0
        dma.is_a_to_b, dma.awaited = value >> 2 & 1, (value >> 3) * _A_LOW
    elif value < 0x80:  # WR1 and WR2
        side = dma.sides[A if value & 4 else B]
        side.is_port, side.address_mode = value >> 3 & 1, value >> 4 & 3
        dma.awaited = (value >> 6) * (_A_TIMING if value & 4 else _B_TIMING)
    elif value & 3 == 0:  # WR3, whose bytes for searching are not used
        dma.awaited = (value >> 3 & 3) * _IGNORED
        if value & 0x40:
            _enable(z, dma)
    elif value & 3 == 1:  # WR4
        dma.mode = value >> 5 & 3
        dma.awaited = DEAF if value & 0x1C == 0x10 else (value >> 2 & 3) * _B_LOW
    elif value & 3 == 3:  # WR6
        _obey(z, dma, value)
    elif value & 0x44 == 0:  # WR5
        dma.restarts = value >> 5 & 1


@inline
def _with_byte(word: int, value: int, is_high: bool) -> int:
    return word & 0xFF | value << 8 if is_high else word & 0xFF00 | value


@inline
def _take_parameter(dma: Dma, value: int) -> None:
    parameter = dma.awaited & -dma.awaited
    dma.awaited ^= parameter
    if parameter & (_A_LOW | _A_HIGH):
        dma.sides[A].start = _with_byte(dma.sides[A].start, value, parameter == _A_HIGH)
    elif parameter & (_B_LOW | _B_HIGH):
        dma.sides[B].start = _with_byte(dma.sides[B].start, value, parameter == _B_HIGH)
    elif parameter & (_LENGTH_LOW | _LENGTH_HIGH):
        dma.length = _with_byte(dma.length, value, parameter == _LENGTH_HIGH)
    elif parameter == _A_TIMING:
        dma.sides[A].timing, dma.awaited = value & 3, (value >> 5 & 1) * _IGNORED
    elif parameter == _B_TIMING:
        dma.sides[B].timing, dma.awaited = value & 3, (value >> 5 & 1) * _PRESCALER
    elif parameter == _PRESCALER:
        dma.prescaler = value
    elif parameter == _READ_MASK:
        dma.read_mask = value
        _read_on_from(dma, _STATUS)


@handler
def write_port(z: Next, dma: Dma, port: int, value: int) -> int:
    if _answers(z, dma, port) and dma.awaited != DEAF:
        if dma.awaited:
            _take_parameter(dma, value)
        else:
            _start_group(z, dma, value)
    return value


@handler
def read_port(z: Next, dma: Dma, port: int, value: int) -> int:
    if not _answers(z, dma, port):
        return value
    status = _STATUS_BITS | (0 if dma.has_ended else _NOT_ENDED) | dma.has_moved
    a, b = (dma.source, dma.destination) if dma.is_a_to_b else (dma.destination, dma.source)
    value = (status | dma.count << 8 | a << 24 | b << 40) >> 8 * dma.next_read & 0xFF
    _read_on_from(dma, dma.next_read + 1)
    return value
