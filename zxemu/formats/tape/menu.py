"""A TZX's own menu of its parts: the select block."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from zxemu.formats.binary import Cursor, CutOff
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.steering import Remark
from zxemu.formats.text import one_line

_SELECT = b"\x28"
_BODY_OFFSET = 3  # after the ID and the length


class MenuEntry(NamedTuple):
    title: str  # safe to show
    block: int


def menu(tape: Tape) -> list[MenuEntry]:
    """The entries of all its select blocks, less those that are cut off or lead off the tape."""
    return [
        entry
        for index, block in enumerate(tape.blocks)
        if isinstance(block, Remark) and block.tzx.startswith(_SELECT)
        for entry in _entries(Cursor(block.tzx, "the menu", _BODY_OFFSET), index)
        if 0 <= entry.block < len(tape.blocks)
    ]


def _entries(cursor: Cursor, index: int) -> Iterator[MenuEntry]:
    with suppress(CutOff):
        for _ in range(cursor.number(1)):
            offset = int.from_bytes(cursor.take(2), "little", signed=True)
            yield MenuEntry(one_line(cursor.counted(1).decode("latin-1")), index + offset)
