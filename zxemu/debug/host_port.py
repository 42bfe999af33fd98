"""Two ports through which a guest prints to the host, and exits with a code.

Their three low bits are set, so no Sinclair or Timex device answers them.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from zxemu.errors import ZxError
from zxemu.machine.waiting import timeout_error

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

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
    def __init__(self, zx: "Machine") -> None:
        self._zx, self._stops_machine = zx, True
        self.data = bytearray()  # every byte that was printed
        self.exit_code: int | None = None
        self.on_print: Callable[[str], object] | None = None

    @property
    def text(self) -> str:
        """`data` as Latin-1, with CR, LF and CR LF each as one newline."""
        return self.data.decode("latin-1").replace("\r\n", "\n").replace("\r", "\n")

    def wait_for_exit(self, timeout: float = 60) -> int:
        """Run until the guest exits, and return its code. Raises `Timeout`."""
        try:
            self._zx.run(seconds=timeout)
        except GuestExit as guest_exit:
            return guest_exit.exit_code
        raise timeout_error(self._zx, "the program did not exit", timeout)

    def _receive(self, port: int, value: int) -> GuestExit | None:
        if port & 0xFF == EXIT_PORT:
            if self._stops_machine or self.exit_code is None:
                self.exit_code = value
            return GuestExit(value) if self._stops_machine else None
        self.data.append(value)
        if self.on_print and self.data[-2:] != bytes([_CR, _LF]):
            self.on_print("\n" if value == _CR else chr(value))
        return None
