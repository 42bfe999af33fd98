"""A line of a listing, which remembers the rows of the file that it came from."""

import re
import warnings
from dataclasses import dataclass
from functools import cached_property

from zxemu.errors import ZxWarning
from zxemu.formats.text import escaped

NUMBERED = re.compile(r"\s*([0-9]+)")
DIRECTIVE = re.compile(
    r"\s*+(?:#(?:(autostart|bytes|model|program|unordered|variables)(?:\s+|$)|!(basic-start)="
    r"|(rem|code)\s++(?=\S)|(escapes)\s++(?=(?i:bas2tap|eightyone|zmakebas)\s*$))"
    r"|(Auto)\s++(?=[0-9]+\s*$)|(Var)\s++(?=[^:]+:))(.*)"
)
CODE_DIRECTIVES = ("rem", "code")  # which are comments unless they name a file

_GIST_CHARACTERS = 16
_STRINGS = re.compile(r'"[^"]*"')
_REMARK = re.compile(r"(?:^[\s0-9]*|:\s*|THEN\s*)REM", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """A line of the file."""

    number: int
    text: str


class SourceLine:
    """A BASIC line or a directive, joined from the rows that hold it."""

    def __init__(self, row: Row) -> None:
        self.rows: list[tuple[int, Row]] = []  # each with its offset in the text
        self.length = 0
        self.gist = ""  # a few characters that end as the line does: in code, a string or a REM
        self.labels: dict[str, int] = {}  # the whole listing's
        self._parts: list[str] = []
        self.add(row)

    def add(self, row: Row, separator: str = "") -> None:
        self.rows.append((self.length + len(separator), row))
        self._parts.append(part := separator + row.text)
        self.length += len(part)
        self.gist = _gist(self.gist + part)

    def take_continuation_mark(self) -> bool:
        """Remove the backslash that says that the line goes on, if it has one."""
        last = self._parts[-1]
        if not has_continuation_mark(last):
            return False
        self._parts[-1] = last[: last.rindex("\\")]
        self.length -= len(last) - len(self._parts[-1])
        return True

    # The rest is for lines that have all their rows.

    @cached_property
    def text(self) -> str:
        return "".join(self._parts)

    @cached_property
    def directive(self) -> tuple[str | None, str]:
        """Its kind and its argument."""
        match = DIRECTIVE.match(self.text)
        groups = match.groups() if match else (None, "")
        return next(filter(None, groups[:-1]), None), (groups[-1] or "").strip()

    @cached_property
    def head(self) -> tuple[int | None, int]:
        """Its number, and the offset of its statements."""
        digits = NUMBERED.match(self.text)
        return (int(digits[1].lstrip("0")[:9] or 0), digits.end()) if digits else (None, 0)

    @property
    def statements_offset(self) -> int:
        return self.head[1]

    @property
    def statements(self) -> str:
        return "" if self.head[0] is None else self.text[self.statements_offset :]

    def place(self, name: str, offset: int) -> str:
        row, column = self._locate(offset)
        return f"{name}:{row.number}:{column + 1}"

    def warn(self, name: str, offset: int, message: str) -> None:
        warnings.warn(f"{self.place(name, offset)}: {escaped(message)}", ZxWarning, stacklevel=2)

    def complaint(self, name: str, offset: int, message: str) -> str:
        """The message with its place, and the text around that place."""
        row, column = self._locate(offset)
        start = max(0, column - 50)
        text = re.sub("[\t\xa0]", " ", row.text[start : start + 76])
        excerpt = escaped(text).rstrip()
        pointer = " " * len(escaped(text[: column - start].ljust(column - start))) + "^"
        return f"{self.place(name, offset)}: {escaped(message)}\n    {excerpt}\n    {pointer}"

    def _locate(self, offset: int) -> tuple[Row, int]:
        start, row = next(entry for entry in reversed(self.rows) if entry[0] <= offset)
        return row, offset - start


def code_of(text: str) -> str:
    """A line with its closed strings emptied and its REM's text removed."""
    text = _STRINGS.sub('""', text)
    remark = _REMARK.search(text)
    return text[: remark.end()] if remark else text


def has_continuation_mark(text: str) -> bool:
    text = text.removesuffix(" ")
    return (len(text) - len(text.rstrip("\\"))) % 2 == 1


def _gist(text: str) -> str:
    code = code_of(text)
    if code.count('"') % 2:
        return '"'
    if _REMARK.search(code):
        return "REM"
    code = re.sub(r"\s+", " ", code.replace('"', "?"))
    return code if len(code) <= _GIST_CHARACTERS else "?" + code[-_GIST_CHARACTERS:]
