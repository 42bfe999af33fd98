"""Where a machine is to stop, and why it has."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Self

from zxemu.errors import ZxError

if TYPE_CHECKING:
    from zxemu.debug.monitor import Monitor
    from zxemu.machine.machine import Machine

Condition = Callable[["Machine"], object]


class Space(Enum):
    MEMORY = auto()
    PORTS = auto()
    LINES = auto()


@dataclass(frozen=True)
class Target:
    """The numbers n in a space for which `n & mask` is in `numbers`, and their `Mark` bits."""

    space: Space
    marks: int
    numbers: range
    mask: int = 0xFFFF

    def includes(self, space: Space, mark: int, number: int) -> bool:
        return (
            space is self.space and bool(mark & self.marks) and number & self.mask in self.numbers
        )


class Break(ZxError):
    """A breakpoint has stopped the machine. Whichever call was running it raises this.

    `kind` is "execute", "line", "read", "write", "in" or "out". `address` is the address, line
    or port, and `value` the byte that was moved. `pc` is where the instruction concerned starts.
    """

    exit_code = 1

    def __init__(self, message: str, kind: str, address: int, value: int | None, pc: int) -> None:
        super().__init__(message, kind, address, value, pc)
        self.kind, self.address, self.value, self.pc = kind, address, value, pc

    def __str__(self) -> str:
        return str(self.args[0])


class Breakpoint:
    """A breakpoint, watchpoint or hook. It lasts until `remove`, or the end of a `with`."""

    def __init__(
        self,
        monitor: "Monitor",
        description: str,
        target: Target,
        when: Condition | None,
        is_hook: bool = False,
    ) -> None:
        self._monitor, self._description, self._target = monitor, description, target
        self._when, self._is_hook = when, is_hook
        self.hits = 0  # whether or not its condition held

    def remove(self) -> None:
        self._monitor.remove(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.remove()

    def __str__(self) -> str:
        return self._description

    def __repr__(self) -> str:
        return f"<{self._description}>"

    def _should_stop(self, zx: "Machine") -> bool:
        self.hits += 1
        answer = self._when is None or self._when(zx)
        return not self._is_hook and bool(answer)
