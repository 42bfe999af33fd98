"""From the bytes of a text file to its numbered lines: encodings, titles, comments and wrapping."""

import codecs
import re
import warnings
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from zxemu.basic.dialects import DIALECTS
from zxemu.basic.scanner import pattern_for
from zxemu.errors import FormatError, ZxWarning

NUMBERED = re.compile(r"\s*([0-9]+)")
DIRECTIVE = re.compile(
    r"\s*(?:#(?:(autostart|bytes|model|program|unordered|variables)(?:\s+|$)|!(basic-start)=)"
    r"|(Auto)\s+(?=[0-9]+\s*$)|(Var)\s+(?=[^:]+:))(.*)"
)

_LARGEST_LISTING_BYTES = 4 << 20
_NARROWEST_WRAP = 20
_USUAL_WIDTHS = (32, 40, 64, 72, 80, 132)
_COMMENT = re.compile(r"\s*(#|```)")
_STRINGS = re.compile(r'"[^"]*"')
_REMARK = re.compile(r"(?:^[\s0-9]*|:\s*|THEN\s*)REM", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """A line of the file."""

    number: int
    text: str


@dataclass
class SourceLine:
    """A BASIC line or a directive, joined from the rows that hold it."""

    text: str = ""
    rows: list[tuple[int, Row]] = field(default_factory=list)  # each with its offset in the text

    def add(self, row: Row, separator: str = "") -> "SourceLine":
        self.rows.append((len(self.text + separator), row))
        self.text += separator + row.text
        return self

    def place(self, name: str, offset: int) -> str:
        row, column = self._locate(offset)
        return f"{name}:{row.number}:{column + 1}"

    def complaint(self, name: str, offset: int, message: str) -> str:
        """The message with its place, and the text around that place."""
        row, column = self._locate(offset)
        start = max(0, column - 50)
        excerpt = "".join(c if c.isprintable() else " " for c in row.text[start : start + 76])
        pointer = " " * (column - start) + "^"
        return f"{self.place(name, offset)}: {message}\n    {excerpt.rstrip()}\n    {pointer}"

    def _locate(self, offset: int) -> tuple[Row, int]:
        start, row = next(entry for entry in reversed(self.rows) if entry[0] <= offset)
        return row, offset - start


def decode(data: bytes, name: str) -> str:
    if len(data) > _LARGEST_LISTING_BYTES:
        raise FormatError(f"{name}: is too large to be a BASIC listing.")
    for encoding in _encodings(data):
        try:
            text = data.decode(encoding).rstrip("\0\x1a")
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return text.removeprefix("\ufeff")
    raise FormatError(f"{name}: is not text. Save the listing as UTF-8.")


def _encodings(data: bytes) -> list[str]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return ["utf-32"]
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return ["utf-16"]
    if b"\0" in data[:2]:
        return ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    return ["utf-8", "cp1252"]


def code_of(text: str) -> str:
    """A line with its closed strings emptied and its REM's text removed."""
    text = _STRINGS.sub('""', text)
    remark = _REMARK.search(text)
    return text[: remark.end()] if remark else text


def source_lines(data: bytes, name: str) -> list[SourceLine]:
    """Every directive and BASIC line. Stray rows are kept, so that they can be refused."""
    texts = re.split(r"\r\n|[\r\n\f\x85\u2028]", decode(data, name))
    rows = [Row(number, text) for number, text in enumerate(texts, 1) if text.strip()]
    if all(row.text[-1].isspace() for row in rows):  # padding, which hides the width
        rows = [Row(row.number, row.text.rstrip()) for row in rows]
    rows = _without_title(rows)
    wrapping = _Wrapping([row for row in rows if not _is_aside(row.text)], name)
    lines: list[SourceLine] = []
    open_line = None
    for row in rows:
        if open_line and (mark := re.search(r"(?<!\\)(?:\\\\)*(\\ ?)$", open_line.text)):
            open_line.text = open_line.text[: mark.start(1)]
            open_line.add(row)
        elif open_line and (separator := wrapping.separator(open_line, row)) is not None:
            open_line.add(row, separator)
        elif _is_aside(row.text):
            lines += [SourceLine().add(row)] if DIRECTIVE.match(row.text) else []
            open_line = None
        else:
            lines.append(open_line := SourceLine().add(row))
    return lines


def _is_aside(text: str) -> bool:
    return bool(_COMMENT.match(text) or DIRECTIVE.match(text))


@cache
def _statement_start() -> re.Pattern[str]:
    patterns = {
        pattern_for(keyword, dialect).pattern
        for dialect in DIALECTS.values()
        for keyword in dialect.statements
    }
    return re.compile(rf"\s*(?:\\\{{|\\00|{'|'.join(sorted(patterns))})", re.IGNORECASE)


def _starts_line(text: str) -> bool:
    number = NUMBERED.match(text)
    return bool(number and _statement_start().match(text, number.end()))


def _without_title(rows: list[Row]) -> list[Row]:
    """Drop the rows above the first BASIC line, apart from any that may be damaged lines."""
    first = next((at for at, row in enumerate(rows) if _starts_line(row.text)), None)
    if first is None:
        return [row for row in rows if NUMBERED.match(row.text) or _is_aside(row.text)] or rows
    first_number = _leading_number(rows[first].text)

    def is_title(text: str) -> bool:
        if _is_aside(text):
            return False
        if re.match(r"\s*[0-9]+(?![0-9]|[A-Za-z]\b|[-/.][0-9])", text):
            return _leading_number(text) >= first_number and not re.search('["=]', text)
        if re.match(r"\s*\S*[0-9] +[A-Z]{2}", text) and _starts_line("0 " + text.split(None, 1)[1]):
            return False  # a damaged number, such as l0
        keyword = _statement_start().match(text)
        return not (keyword and re.match(r'\s*(?:"|\w\$?\s*=)', text[keyword.end() :]))

    return [row for row in rows[:first] if not is_title(row.text)] + rows[first:]


def _leading_number(text: str) -> int:
    number = NUMBERED.match(text)
    return int(number[1][:9]) if number else 0


class _Wrapping:
    """Tells which rows go on from the row above, in a listing wrapped at a fixed width."""

    def __init__(self, rows: list[Row], name: str) -> None:
        self._name = name
        self._width = max((len(row.text.rstrip()) for row in rows), default=0)
        gaps = [
            self._width - len(above.text)
            for above, row in pairwise(rows)
            if self._had_no_room(above.text, row.text) and not _starts_line(row.text)
        ]
        self._has_cuts = bool(gaps)
        # The longest row of any listing is full, so one cut proves little.
        self._is_evident = self._width in _USUAL_WIDTHS or len(gaps) > 1
        self._keeps_words = 2 * sum(gap > 1 for gap in gaps) >= len(gaps)

    def separator(self, line: SourceLine, row: Row) -> str | None:
        """What stood between the line so far and this row, or None if the row is not part of it."""
        above = line.rows[-1][1].text
        if not self._has_cuts or not self._had_no_room(above, row.text):
            return None
        code = code_of(line.text)
        in_string, in_remark = code.count('"') % 2 == 1, bool(_REMARK.search(code))
        if self._stands_alone(row.text, line, in_string, in_remark):
            return None
        if not self._keeps_words:
            return " " * (self._width - len(above))  # an editor may have trimmed the row
        if above.endswith(" "):
            return ""
        if in_string:
            message = "a string is wrapped here. One space is assumed."
            place = line.place(self._name, len(line.text))
            warnings.warn(f"{place}: {message}", ZxWarning, stacklevel=2)
        return " "

    def _had_no_room(self, above: str, text: str) -> bool:
        return self._width >= _NARROWEST_WRAP and len(above) + len(text.split()[0]) >= self._width

    def _stands_alone(self, text: str, line: SourceLine, in_string: bool, in_remark: bool) -> bool:
        could_be_next = _leading_number(text) > _leading_number(line.text)
        if in_string:  # which was cut just there, or lacks its closing quote
            return _starts_line(text) and could_be_next and text.count('"') % 2 == 0
        if _is_aside(text):
            return not re.match(r"\s*#\s*\w+\s*[;,]", text)  # a stream, as in PRINT #0;
        if in_remark:  # where no syntax check would catch a line that was joined on by mistake
            is_line = _starts_line(text) or re.match(r'\s*[0-9]+\s+\w+\$?\s*["=]', text)
            return not self._is_evident or (could_be_next and bool(is_line))
        after_number = r"\s+:" if self._is_evident else r"\s"
        is_numbered = could_be_next and re.match(rf"\s*[0-9]+{after_number}", text)
        return _starts_line(text) or bool(is_numbered)
