"""Two ports through which a guest prints to the host, and exits with a code.

Their three low bits are set, so no Sinclair or Timex device answers them.
"""

from collections.abc import Callable

from zxemu.arguments import seconds_as_tstates
from zxemu.board.board import Board
from zxemu.errors import ZxError
from zxemu.firmware.screen_text import timeout_error

PRINT_PORT, EXIT_PORT = 0xC7, 0xCF
PORT_MASK = 0xFF ^ PRINT_PORT ^ EXIT_PORT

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
