"""What a symbol or debug file says, whichever tool wrote it."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    UNSTATED = auto()  # the file does not say, so it may be a routine
    ROUTINE = auto()
    LABEL = auto()  # of data, or of a place inside a routine
    CONSTANT = auto()
    GENERATED = auto()  # a name that the tool made up, such as pasmo's 0000001A


class Symbol(NamedTuple):
    value: int
    kind: Kind = Kind.UNSTATED
    bank: int | None = None


class Span(NamedTuple):
    """The code that a line of source made. The file is named as the tool named it."""

    file: str
    line: int
    address: int
    bank: int | None
    size_bytes: int
    is_shared: bool = False  # the code is first another line's, as a macro's is its user's


@dataclass
class DebugInfo:
    symbols: dict[str, Symbol] = field(default_factory=dict)
    spans: list[Span] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)  # other spellings of the names


class BadLine(Exception):
    """A reader's complaint, to which the file's name is still to be added."""

    def __init__(self, number: int, line: str, complaint: str) -> None:
        super().__init__(f"{number}: {line[:40]!r} {complaint}")


Lines = list[tuple[int, str]]  # those that are not blank, stripped, each with its number
