"""Two UARTs and an I2C bus, with nothing connected: bytes leave at their pace, and none comes."""

from zxemu.core.build.jit import handler, inline
from zxemu.core.records import Record, records
from zxemu.core.systems.next.registers import is_port_enabled
from zxemu.core.systems.next.state import Next
from zxemu.core.z80.clock import now

CLOCK_PORT, DATA_PORT = 0x103B, 0x113B
SEND_PORT, RECEIVE_PORT, SELECT_PORT, FRAMING_PORT = 0x133B, 0x143B, 0x153B, 0x163B
_ENABLE_I2C, _ENABLE_UART = 10, 12
_RESETS, _BREAKS = 0x80, 0x40  # in the framing
_IS_FULL, _IS_EMPTY = 0x02, 0x10  # in the status
_QUEUE_BYTES = 64


class Uart(Record):
    bit_ticks: int  # 17 bits, which are written 7, 7 and 3 at a time
    framing: int
    sent_at: int  # when the last byte in the queue will have left


class Serial(Record):
    clock_line: int
    data_line: int
    selected: int
    uarts: list[Uart] = records(Uart, 2)  # for the WiFi module, and for a Raspberry Pi


@handler
def write_i2c(z: Next, serial: Serial, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_I2C):
        if port == CLOCK_PORT:
            serial.clock_line = value & 1
        else:
            serial.data_line = value & 1
    return value


@handler
def read_i2c(z: Next, serial: Serial, port: int, value: int) -> int:
    """Only the Next itself pulls a line low, so nothing is acknowledged."""
    line = serial.clock_line if port == CLOCK_PORT else serial.data_line
    return 0xFE | line if is_port_enabled(z, _ENABLE_I2C) else value


@inline
def _byte_ticks(uart: Uart) -> int:
    """A start bit, 5 to 8 of data, perhaps one of parity, and one or two to stop."""
    bits = 7 + (uart.framing >> 3 & 3) + (uart.framing >> 2 & 1) + (uart.framing & 1)
    return bits * max(uart.bit_ticks, 1)


@inline
def _is_full(z: Next, uart: Uart) -> bool:
    return uart.sent_at - now(z) > _QUEUE_BYTES * _byte_ticks(uart)


@handler
def write_uart(z: Next, serial: Serial, port: int, value: int) -> int:
    if not is_port_enabled(z, _ENABLE_UART):
        return value
    if port == SELECT_PORT:
        serial.selected = value >> 6 & 1
    uart = serial.uarts[serial.selected & 1]
    if port == SELECT_PORT and value & 0x10:
        uart.bit_ticks = uart.bit_ticks & 0x3FFF | (value & 7) << 14
    elif port == RECEIVE_PORT:
        shift = 7 if value & 0x80 else 0
        uart.bit_ticks = uart.bit_ticks & ~(0x7F << shift) | (value & 0x7F) << shift
    elif port == FRAMING_PORT:
        uart.framing = value
    elif port == SEND_PORT and not _is_full(z, uart):
        uart.sent_at = max(uart.sent_at, now(z)) + _byte_ticks(uart)
    if uart.framing & _RESETS:
        uart.sent_at = 0
    return value


@handler
def read_uart(z: Next, serial: Serial, port: int, value: int) -> int:
    uart = serial.uarts[serial.selected & 1]
    if not is_port_enabled(z, _ENABLE_UART):
        return value
    if port == SELECT_PORT:
        return serial.selected << 6 | uart.bit_ticks >> 14
    if port == SEND_PORT:
        is_busy = now(z) < uart.sent_at or uart.framing & (_RESETS | _BREAKS) != 0
        return (0 if is_busy else _IS_EMPTY) | (_IS_FULL if _is_full(z, uart) else 0)
    return uart.framing if port == FRAMING_PORT else 0
