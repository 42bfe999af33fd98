"""What the window needs of a debugger in another program."""

from typing import Protocol

from zxemu.debug.breakpoints import Break
from zxemu.machine.machine import Machine


class Remote(Protocol):
    @property
    def is_stopped(self) -> bool:
        """Whether it holds the machine still."""

    @property
    def status(self) -> str: ...

    def follow(self, machine: Machine) -> None:
        """This is the machine in the window now."""

    def serve(self, wait_seconds: float) -> bool:
        """Do what it asks. Returns whether it asked anything."""

    def stop_at(self, stop: Break) -> None:
        """The machine has met a breakpoint."""
