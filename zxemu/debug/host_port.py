"""Ports through which a guest prints to the host, reads from it, times itself, and exits.

Their three low bits are set, so no Sinclair or Timex device answers them.
"""

from collections import deque
from collections.abc import Callable

from zxemu.arguments import seconds_as_tstates, some_bytes
from zxemu.board.board import Board
from zxemu.errors import UsageError, ZxError
from zxemu.firmware.screen_text import timeout_error

PRINT_PORT, EXIT_PORT = 0xC7, 0xCF
PORT_MASK = 0xFF ^ PRINT_PORT ^ EXIT_PORT
INPUT_PORT, WAITING_PORT = PRINT_PORT, EXIT_PORT
COUNTER_PORT = 0xD7

_CR, _LF = 0x0D, 0x0A


class GuestExit(ZxError):
    """The guest has written `exit_code` to the exit port."""

    def __init__(self, exit_code: int) -> None:
        super().__init__(exit_code)
        self.exit_code = exit_code

    def __str__(self) -> str:
        return f"The program exited with code {self.exit_code}."


class HostPort:
    def __init__(self, board: Board, stops_machine: bool) -> None:
        self._board, self._stops_machine = board, stops_machine
        board.user_ports.add(PRINT_PORT, PORT_MASK, None, self._receive, is_passive=True)
        self.data = bytearray()  # every byte that was printed
        self.exit_code: int | None = None
        self.on_print: Callable[[str], object] | None = None
        self.on_input: Callable[[], str | bytes] | None = None  # asked when nothing waits
        self.laps: list[int] = []  # the T-states from each OUT to the counter to the next
        self._input: deque[int] = deque()
        self._lap_start_tstates = 0
        self._counter_bytes = deque(bytes(4))
        board.user_ports.add(INPUT_PORT, PORT_MASK, self._give_input, None)
        board.user_ports.add(COUNTER_PORT, None, self._give_counter_byte, self._end_lap)

    def send(self, data: str | bytes) -> None:
        """Add to what the guest can read. Text goes as Latin-1."""
        if isinstance(data, str):
            try:
                data = data.encode("latin-1")
            except UnicodeEncodeError as error:
                raise UsageError(f"{data[error.start]!r} is not Latin-1. Send bytes.") from None
        self._input.extend(some_bytes(data, "send"))

    @property
    def text(self) -> str:
        """`data` as Latin-1, with CR, LF and CR LF each as one newline."""
        return self.data.decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")

    def wait_for_exit(self, timeout: float = 60) -> int:
        """Run until the guest exits, and return its code. Raises `Timeout`."""
        board = self._board
        try:
            board.run(board.tstates + seconds_as_tstates(timeout, "timeout", board.z.clock_hz))
        except GuestExit as guest_exit:
            return guest_exit.exit_code
        raise timeout_error(board, "the program did not exit", timeout)

    def _give_input(self, port: int) -> int:
        if not self._input and self.on_input:
            self.send(self.on_input())
        if port & 0xFF == WAITING_PORT:
            return min(len(self._input), 0xFF)
        return self._input.popleft() if self._input else 0

    def _end_lap(self, _port: int, _value: int) -> None:
        now = self._board.tstates
        self.laps.append(now - self._lap_start_tstates)
        self._lap_start_tstates = now
        self._counter_bytes = deque((self.laps[-1] & 0xFFFF_FFFF).to_bytes(4, "little"))

    def _give_counter_byte(self, _port: int) -> int:
        self._counter_bytes.rotate(-1)
        return self._counter_bytes[-1]

    def _receive(self, port: int, value: int) -> None:
        if port & 0xFF == EXIT_PORT:
            if self._stops_machine or self.exit_code is None:
                self.exit_code = value
            if self._stops_machine:
                raise GuestExit(value)
            return
        self.data.append(value)
        if self.on_print and self.data[-2:] != bytes([_CR, _LF]):
            self.on_print("\n" if value == _CR else chr(value))
