"""From a text file to the bytes of a program, with its autostart line and variables."""

import re
from dataclasses import dataclass, field

from zxemu.basic.basin import basin_variable
from zxemu.basic.dialects import LAST_LINE_NUMBER, Dialect
from zxemu.basic.escapes import Style, TextError
from zxemu.basic.lines import LINE_NUMBER_LIMIT, Line, split_lines
from zxemu.basic.rows import CODE_DIRECTIVES, SourceLine
from zxemu.basic.scanner import LARGEST_PROGRAM_BYTES
from zxemu.basic.source import source_lines
from zxemu.basic.styles import listing_style
from zxemu.basic.syntax import Reading, read_program
from zxemu.basic.val_strings import spelled_keyword
from zxemu.errors import FormatError

NO_AUTOSTART = 0x8000  # this or more, in a Spectrum tape's header

_MOST_COMPLAINTS = 10
_AUTOSTARTS = ("autostart", "Auto", "basic-start")
_TWO_SPACES = 0x2020  # what BASin often leaves where a program has no autostart line


@dataclass
class ParsedListing:
    program: bytes = b""
    autostart: int | None = None
    variables: bytes = b""  # without the end marker
    source_lines: dict[int, int] = field(default_factory=dict)  # BASIC line to line of the file
    title: str | None = None  # for the tape's header
    code_directives: list[SourceLine] = field(default_factory=list)  # not yet obeyed


def parse_listing(data: bytes, name: str, dialect: Dialect) -> ParsedListing:
    """The first program in a listing, which is usually the only one. Raises FormatError."""
    return parse_programs(data, name, dialect)[0]


def parse_programs(
    data: bytes, name: str, dialect: Dialect, room_bytes: int = LARGEST_PROGRAM_BYTES
) -> list[ParsedListing]:
    """Every program in a listing: `#program` starts another. Each must fit in `room_bytes`."""
    lines = source_lines(data, name)
    if all(line.directive[0] in CODE_DIRECTIVES for line in lines):
        raise FormatError(f'{name}: holds no BASIC. Write numbered lines, such as 10 PRINT "HI".')
    style = listing_style(lines, name, dialect)
    return [_Parser(name, dialect, room_bytes).parse(part, style) for part in _sections(lines)]


def _sections(lines: list[SourceLine]) -> list[list[SourceLine]]:
    """The lines of each program. What stands above the first #program may do so above the rest."""
    sections: list[list[SourceLine]] = [[]]
    above_heading: set[str | None] = set()
    for line in lines:
        section = sections[-1]
        if line.directive[0] == "program":
            kinds = {above.directive[0] for above in section}
            if kinds & {None, "bytes", "program"}:
                start = _start_of_heading(section, above_heading)
                sections[-1:] = section[:start], section[start:]
            else:
                above_heading = kinds
        sections[-1].append(line)
    return sections


def _start_of_heading(section: list[SourceLine], above_heading: set[str | None]) -> int:
    start = len(section)
    for at in reversed(range(len(section))):
        kind = section[at].directive[0]
        if kind in above_heading:
            start = at
        elif kind not in CODE_DIRECTIVES:
            break
    return start


class _Parser:
    def __init__(self, name: str, dialect: Dialect, room_bytes: int) -> None:
        self._name = name
        self._dialect = dialect
        self._room_bytes = room_bytes
        self._listing = ParsedListing()
        self._last_number = -1
        self._is_ordered = True
        self._autostart_line: SourceLine | None = None

    def parse(self, lines: list[SourceLine], style: Style) -> ParsedListing:
        readings = read_program([line.statements for line in lines], self._dialect, style)
        complaints = []
        for line, reading in zip(lines, readings, strict=False):
            try:
                self._add(line, reading)
            except TextError as error:
                complaints.append(line.complaint(self._name, error.offset, error.message))
                if self._room_bytes < 0:
                    break
        if len(readings) < len(lines) and not complaints:
            message = "the program is too large for any machine."
            complaints.append(lines[len(readings)].complaint(self._name, 0, message))
        if len(complaints) > _MOST_COMPLAINTS:
            complaints[_MOST_COMPLAINTS:] = [f"and {len(complaints) - _MOST_COMPLAINTS} more."]
        if complaints:
            raise FormatError("\n".join(complaints))
        self._check_autostart()
        self._check_val_strings(lines, readings)
        if not self._listing.program and not self._listing.variables:
            lines[0].warn(self._name, 0, "this program has no lines.")
        return self._listing

    def _check_autostart(self) -> None:
        listing, line = self._listing, self._autostart_line
        if line is None or listing.autostart is None:
            return
        numbers = [stored.number for stored in split_lines(listing.program, self._dialect)]
        kind = line.directive[0]
        if kind == "Auto" and listing.autostart == _TWO_SPACES and _TWO_SPACES not in numbers:
            listing.autostart = None
        elif listing.autostart > max(numbers, default=0):
            fault = f"the program ends before line {listing.autostart}"
            if kind == "autostart":  # as some tapes have it, and so as their exact listings do
                line.warn(self._name, 0, f"{fault}, so starting there runs nothing.")
            else:
                line.warn(self._name, 0, f"{fault}, so this autostart line is ignored.")
                listing.autostart = None

    def _check_val_strings(self, lines: list[SourceLine], readings: list[Reading]) -> None:
        names = {word for r in readings for name in r.assigned for word in name.upper().split()}
        for line, reading in zip(lines, readings, strict=True):
            if keyword := spelled_keyword(reading.body, self._dialect, names):
                text = line.text.upper()
                offset = max(text.find(keyword, text.find('"', max(text.find("VAL"), 0))), 0)
                fault = f"{keyword} is spelled out in a VAL string, where the ROM needs the keyword"
                line.warn(
                    self._name, offset, f"line {line.head[0]}: {fault}. Write \\{{{keyword}}}."
                )

    def _add(self, line: SourceLine, reading: Reading) -> None:
        kind, argument = line.directive
        if kind is None:
            self._add_line(line, reading)
            return
        offset = line.text.rindex(argument)
        try:
            if kind in _AUTOSTARTS:
                self._set_autostart(line, argument)
            elif kind in CODE_DIRECTIVES:
                self._listing.code_directives.append(line)
            else:
                self._obey(kind, argument)
        except TextError as error:
            raise TextError(offset + error.offset, error.message) from None

    def _add_line(self, line: SourceLine, reading: Reading) -> None:
        number, end = line.head
        start = len(line.text) - len(line.text.lstrip())
        if number is None:
            cure = "Number it, or start it with # to make it a comment."
            raise TextError(start, f"no line number. {cure}")
        highest = LAST_LINE_NUMBER if self._is_ordered else LINE_NUMBER_LIMIT - 1
        if number > highest:
            raise TextError(start, f"line {number}: line numbers go up to {highest}.")
        previous, self._last_number = self._last_number, number
        if self._is_ordered and number <= previous:
            fault = "is there twice" if number == previous else f"is out of order, after {previous}"
            raise TextError(start, f"line {number} {fault}. Renumber it or move it.")
        if reading.error:
            offset = end + reading.error.offset
            raise TextError(offset, f"line {number}: {reading.error.message}")
        if not line.statements.strip():
            raise TextError(end, f"line {number} is empty. Remove it, or make it a REM.")
        empty_line = Line(number, b"").stored(self._dialect)
        self._spend(len(empty_line) + len(reading.body), f"line {number}", start)
        self._listing.program += Line(number, reading.body).stored(self._dialect)
        self._listing.source_lines.setdefault(number, line.rows[0][1].number)

    def _set_autostart(self, line: SourceLine, argument: str) -> None:
        if re.fullmatch("[0-9]{1,5}", argument):
            number = int(argument)
        elif argument.startswith("@") and argument[1:] in line.labels:
            number = line.labels[argument[1:]]
        else:
            raise TextError(0, "expected the number of the line to start at.")
        if self._listing.autostart not in (None, number, _TWO_SPACES):
            message = f"this replaces the program's autostart line, {self._listing.autostart}."
            line.warn(self._name, 0, f"{message} Put each below its own #program.")
        self._listing.autostart = number if number < NO_AUTOSTART else None
        self._autostart_line = line

    def _obey(self, kind: str, argument: str) -> None:
        listing = self._listing
        if kind == "program":
            listing.title = argument
        elif kind == "unordered":
            self._is_ordered = False
        elif kind not in ("model", "escapes"):
            data = basin_variable(argument, self._dialect) if kind == "Var" else _from_hex(argument)
            self._spend(len(data), "this", 0)
            if kind == "bytes":
                listing.program += data
            else:
                listing.variables += data

    def _spend(self, size_bytes: int, what: str, offset: int) -> None:
        used_bytes = len(self._listing.program) + len(self._listing.variables)
        self._room_bytes -= size_bytes
        if self._room_bytes < 0:
            room_bytes = self._room_bytes + size_bytes + used_bytes
            message = f"{what} makes the program too large: the machine has room for {room_bytes}"
            raise TextError(offset, f"{message} bytes. Shorten it, or choose one with more memory.")


def _from_hex(digits: str) -> bytes:
    try:
        return bytes.fromhex(digits)
    except ValueError:
        raise TextError(0, "expected pairs of hexadecimal digits.") from None
