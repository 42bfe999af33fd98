"""The layout of a stored program: its lines, and the pieces that a line is made of."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from zxemu.basic.dialects import Dialect
from zxemu.basic.numbers import NUMBER_BYTES

LINE_NUMBER_LIMIT = 0x4000  # a higher first byte starts the variables


@dataclass(frozen=True)
class Line:
    number: int
    body: bytes  # without the newline
    offset: int = 0  # of its first byte in the program
    is_whole: bool = True  # False if its length is wrong or its newline is missing

    def stored(self, dialect: Dialect) -> bytes:
        length = (len(self.body) + 1).to_bytes(2, "little") if dialect.has_line_lengths else b""
        return self.number.to_bytes(2) + length + self.body + bytes([dialect.newline])


def header_bytes(dialect: Dialect) -> int:
    return 4 if dialect.has_line_lengths else 2


def split_lines(program: bytes, dialect: Dialect) -> list[Line]:
    """The lines that the ROM would find. Whatever follows the last of them is left out."""
    lines = []
    offset = 0
    while (start := offset + header_bytes(dialect)) < len(program):
        number = int.from_bytes(program[offset : offset + 2])
        if number >= LINE_NUMBER_LIMIT:
            break
        if dialect.has_line_lengths:
            end = start + int.from_bytes(program[offset + 2 : start], "little")
        else:
            end = program.find(dialect.newline, start) + 1 or len(program) + 1
        text = program[start:end]
        is_whole = end <= len(program) and text.endswith(bytes([dialect.newline]))
        lines.append(Line(number, text.removesuffix(bytes([dialect.newline])), offset, is_whole))
        offset = end
    return lines


def control_length(code: int, dialect: Dialect) -> int:
    """How many bytes the ROM passes over at a space or a colour control; 0 at anything else."""
    if code == dialect.codes[" "]:
        return 1
    if not dialect.is_spectrum or not 0x10 <= code <= 0x17:
        return 0
    return 2 if code < 0x16 else 3  # AT and TAB take two operands


class Kind(Enum):
    CODE = auto()  # a keyword or a character outside strings
    BLANK = auto()  # a space or a colour control outside strings
    HIDDEN = auto()  # the marker and five bytes
    TEXT = auto()  # a byte in a string or a REM


class Piece(NamedTuple):
    kind: Kind
    data: bytes


def pieces(body: bytes, dialect: Dialect) -> Iterator[Piece]:
    quote, rem = dialect.codes['"'], dialect.tokens["REM"]
    in_string = in_remark = False
    at = 0
    while at < len(body):
        code = body[at]
        kind, length = Kind.CODE, 1
        if in_remark or (in_string and code != quote):
            kind = Kind.TEXT
        elif code == dialect.number_marker and at + NUMBER_BYTES < len(body):
            kind, length = Kind.HIDDEN, 1 + NUMBER_BYTES
        elif control_length(code, dialect):
            kind, length = Kind.BLANK, control_length(code, dialect)
        else:
            in_string ^= code == quote
            in_remark = code == rem
        yield Piece(kind, body[at : at + length])
        at += length


def without_hidden_numbers(body: bytes, dialect: Dialect) -> bytes:
    """A line as it is typed."""
    return b"".join(data for kind, data in pieces(body, dialect) if kind is not Kind.HIDDEN)


def contest_length(line: Line, dialect: Dialect) -> int:
    """By the BASIC 10 Liner contest's rule: the number, a space, and one for each byte typed."""
    return len(str(line.number)) + 1 + len(without_hidden_numbers(line.body, dialect))
