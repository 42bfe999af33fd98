"""Where a machine is to stop, and why it has."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Self

from zxemu.errors import ZxError

Condition = Callable[[Any], object]  # it is given the `Machine`


class Space(Enum):
    MEMORY = auto()
    PORTS = auto()
    LINES = auto()


@dataclass(frozen=True)
class Target:
    """The numbers n in a space for which `n & mask` is in `numbers`, and their `Mark` bits.

    In a bank, those are all the addresses at which its `locations` might be paged in.
    """

    space: Space
    marks: int
    numbers: range
    mask: int = 0xFFFF
    locations: range | None = None

    def includes(self, space: Space, mark: int, number: int, location: int) -> bool:
        return (
            space is self.space
            and bool(mark & self.marks)
            and number & self.mask in self.numbers
            and (self.locations is None or location in self.locations)
        )


class Break(ZxError):
    """A breakpoint has stopped the machine. Whichever call was running it raises this.

    `kind` is "execute", "line", "read", "write", "in" or "out". `address` is the address, line
    or port, and `value` the byte that was moved. `pc` is where the instruction concerned starts.
    `bank` is the RAM bank that `address` was in, if any.
    """

    exit_code = 1

    def __init__(
        self,
        message: str,
        kind: str,
        address: int,
        value: int | None,
        pc: int,
        bank: int | None = None,
    ) -> None:
        super().__init__(message, kind, address, value, pc)
        self.kind, self.address, self.value, self.pc = kind, address, value, pc
        self.bank = bank

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(eq=False)
class Watch:
    """A breakpoint as the monitor sees it."""

    description: str
    targets: tuple[Target, ...]  # several for a source line in several places, or several pages
    when: Condition | None
    is_hook: bool = False
    hits: int = 0

    def should_stop(self, machine: object) -> bool:
        self.hits += 1
        answer = self.when is None or self.when(machine)
        return not self.is_hook and bool(answer)


class Breakpoint:
    """A breakpoint, watchpoint or hook. It lasts until `remove`, or the end of a `with`."""

    def __init__(self, watch: Watch, remove: Callable[[Watch], None]) -> None:
        self._watch, self._remove = watch, remove

    @property
    def hits(self) -> int:
        """Whether or not its condition held."""
        return self._watch.hits

    @hits.setter
    def hits(self, count: int) -> None:
        self._watch.hits = count

    def remove(self) -> None:
        self._remove(self._watch)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.remove()

    def __str__(self) -> str:
        return self._watch.description

    def __repr__(self) -> str:
        return f"<{self._watch.description}>"
