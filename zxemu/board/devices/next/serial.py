"""The Next's UARTs and I2C bus."""

from collections.abc import Iterator

from zxemu.board.devices.next.part import NextPart
from zxemu.board.sections import BYTE, COUNT, FLAG, Field
from zxemu.board.wires import Wire
from zxemu.core.systems.next import serial
from zxemu.core.wiring import Phase

_BIT_TICKS_AT_115200_BAUD, _8_BITS_NO_PARITY_1_STOP = 243, 0x18
_UART_LIMITS = {"bit_ticks": (0, 0x1FFFF), "framing": BYTE, "sent_at": COUNT}


class SerialPorts(NextPart):
    name = "next-serial"
    state_type = serial.Serial
    state: serial.Serial
    layout = {
        "scl": Field("clock_line", FLAG),
        "sda": Field("data_line", FLAG),
        "selected": Field("selected", FLAG),
    } | {
        f"uart{number}_{name}": Field(f"uarts.{number}.{name}", limits)
        for number in range(2)
        for name, limits in _UART_LIMITS.items()
    }

    def wires(self) -> Iterator[Wire]:
        for port in (serial.CLOCK_PORT, serial.DATA_PORT):
            yield Wire(Phase.WRITE, serial.write_i2c, 0xFFFF, port)
            yield Wire(Phase.READ, serial.read_i2c, 0xFFFF, port)
        for port in range(serial.SEND_PORT, serial.FRAMING_PORT + 1, 0x100):
            yield Wire(Phase.WRITE, serial.write_uart, 0xFFFF, port)
            yield Wire(Phase.READ, serial.read_uart, 0xFFFF, port)

    def reset(self) -> None:
        self.state.clock_line, self.state.data_line, self.state.selected = 1, 1, 0
        for uart in self.state.uarts:
            uart.sent_at = 0

    def reset_hard(self) -> None:
        for uart in self.state.uarts:
            uart.bit_ticks, uart.framing = _BIT_TICKS_AT_115200_BAUD, _8_BITS_NO_PARITY_1_STOP
