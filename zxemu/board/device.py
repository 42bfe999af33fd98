"""What every device is."""

import copy
import weakref
from collections.abc import Iterable
from typing import ClassVar, Generic, Protocol, Self, TypeVar, cast

from zxemu.board.options import Options
from zxemu.board.sections import Layout, Section, fields_as_section, fill_fields
from zxemu.board.wires import Wire
from zxemu.core.records import Record
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model


class HasRecord(Protocol):
    @property
    def z(self) -> Record: ...


Host = TypeVar("Host", bound=HasRecord, covariant=True)


class Device(Generic[Host]):
    """A part of a machine. It overrides only what it has a use for."""

    name: ClassVar[str]  # of its section in a state file, and of the add-on if it is one
    version: ClassVar[int] = 1  # of that section
    is_always_saved: ClassVar[bool] = False  # so a state without its section is damaged
    state_type: ClassVar[type[Record] | None] = None  # None if its state is in the board's record
    layout: ClassVar[Layout] = {}

    def __init__(self, board: Host) -> None:
        self.board = _weakly(board)
        self.state = self.state_type() if self.state_type else board.z

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return False

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return False

    def wires(self) -> Iterable[Wire]:
        return ()

    def reset(self) -> None:
        """The reset button has been pressed."""

    def reset_hard(self) -> None:
        """After `reset`, if it was a Next's hard one, which also undoes its settings."""

    def serve(self) -> None:
        """The core has returned because this device or another asked for service."""

    def fork(self, board: HasRecord) -> Self:
        """A copy for another board, whose own record is already a copy."""
        twin = copy.copy(self)
        twin.board = _weakly(cast(Host, board))
        twin.state = self.state.copy() if self.state_type else board.z
        return twin

    def capture(self, snapshot: Snapshot) -> None:
        """Fill in what other emulators' snapshots have a place for."""

    def restore(self, snapshot: Snapshot) -> None:
        """Take that back, at power-on."""

    def save(self) -> Section:
        """The rest of what an exact resumption needs."""
        return fields_as_section(self.state, self.layout)

    def load(self, section: Section) -> None:
        """Take that back, after `restore`. Raises ValueError if it is damaged."""
        fill_fields(self.state, self.layout, section)


_Thing = TypeVar("_Thing")


def _weakly(board: _Thing) -> _Thing:
    """With no circle of references, a dropped machine's megabyte is freed at once."""
    return cast(_Thing, weakref.proxy(board))
