"""From a text file to the bytes of a program, with its autostart line and variables."""

import re
import warnings
from dataclasses import dataclass, field

from zxemu.basic.basin import basin_variable
from zxemu.basic.dialects import LAST_LINE_NUMBER, Dialect
from zxemu.basic.escapes import TextError
from zxemu.basic.lines import LINE_NUMBER_LIMIT, Line
from zxemu.basic.source import DIRECTIVE, NUMBERED, SourceLine, source_lines
from zxemu.basic.syntax import Reading, read_lines
from zxemu.errors import FormatError, ZxWarning

NO_AUTOSTART = 0x8000  # this or more, in a Spectrum tape's header

_MOST_COMPLAINTS = 10
_LARGEST_PROGRAM_BYTES = 0xFFFF


@dataclass
class ParsedListing:
    program: bytes = b""
    autostart: int | None = None
    variables: bytes = b""  # without the end marker
    source_lines: dict[int, int] = field(default_factory=dict)  # BASIC line to line of the file
    title: str | None = None  # for the tape's header


def parse_listing(data: bytes, name: str, dialect: Dialect) -> ParsedListing:
    """The first program in a listing, which is usually the only one. Raises FormatError."""
    return parse_programs(data, name, dialect)[0]


def parse_programs(
    data: bytes, name: str, dialect: Dialect, room_bytes: int = _LARGEST_PROGRAM_BYTES
) -> list[ParsedListing]:
    """Every program in a listing: `#program` starts another. Each must fit in `room_bytes`."""
    lines = source_lines(data, name)
    if not lines:
        raise FormatError(f'{name}: holds no BASIC. Write numbered lines, such as 10 PRINT "HI".')
    hex_letters = dialect.is_spectrum and _uses_hex_letters(lines, name)
    sections: list[list[SourceLine]] = [[]]
    for line in lines:
        is_heading = _directive(line)[0] == "program"
        if is_heading and any(_directive(above)[0] != "model" for above in sections[-1]):
            sections.append([])
        sections[-1].append(line)
    return [_Parser(name, dialect, room_bytes).parse(part, hex_letters) for part in sections]


def named_model(lines: list[SourceLine]) -> tuple[SourceLine, str] | None:
    """The `#model` line, and its argument."""
    directives = ((line, *_directive(line)) for line in lines)
    return next(((line, value) for line, kind, value in directives if kind == "model"), None)


def statements_of(line: SourceLine) -> str:
    number = NUMBERED.match(line.text)
    return line.text[number.end() :] if number else ""


def _directive(line: SourceLine) -> tuple[str | None, str]:
    match = DIRECTIVE.match(line.text)
    return (next(filter(None, match.groups())), match.groups()[-1].strip()) if match else (None, "")


def _uses_hex_letters(lines: list[SourceLine], name: str) -> bool:
    r"""Whether \AF is EightyOne's byte or zmakebas's UDG, going by the file's other escapes."""
    if name.lower().endswith(".b82"):
        return True
    kinds = r"\\(?:([a-f][0-9a-f])|([0-9][0-9a-f]|_[a-u])|([a-u{#*])|.)"
    found = [(line, match) for line in lines for match in re.finditer(kinds, line.text, re.I)]
    groups = {match.lastindex for _, match in found}
    doubtful, is_eightyone, is_zmakebas = 1 in groups, 2 in groups, 3 in groups
    if doubtful and is_eightyone == is_zmakebas:
        line, match = next(entry for entry in found if entry[1].lastindex == 1)
        udg = f"\\_{match[1][0].upper()}{match[1][1]}"
        cure = f"Write {udg} for a UDG and a character, or \\{{0x{match[1]}}} for one byte."
        if is_eightyone:
            raise FormatError(
                line.complaint(name, match.start(), f"{match[0]} is ambiguous. {cure}")
            )
        message = f"{line.place(name, match.start())}: {match[0]} is read as a UDG. {cure}"
        warnings.warn(message, ZxWarning, stacklevel=2)
    return is_eightyone and not is_zmakebas


class _Parser:
    def __init__(self, name: str, dialect: Dialect, room_bytes: int) -> None:
        self._name = name
        self._dialect = dialect
        self._room_bytes = room_bytes
        self._listing = ParsedListing()
        self._last_number = -1
        self._is_ordered = True

    def parse(self, lines: list[SourceLine], hex_letters: bool) -> ParsedListing:
        readings = read_lines(
            [statements_of(line) for line in lines], self._dialect, (), hex_letters
        )
        complaints = []
        for line, reading in zip(lines, readings, strict=True):
            try:
                self._add(line, reading)
            except TextError as error:
                complaints.append(line.complaint(self._name, error.offset, error.message))
                if self._room_bytes < 0:
                    break
        if len(complaints) > _MOST_COMPLAINTS:
            complaints[_MOST_COMPLAINTS:] = [f"and {len(complaints) - _MOST_COMPLAINTS} more."]
        if complaints:
            raise FormatError("\n".join(complaints))
        return self._listing

    def _add(self, line: SourceLine, reading: Reading) -> None:
        kind, argument = _directive(line)
        if kind is None:
            self._add_line(line, reading)
            return
        offset = line.text.rindex(argument)
        try:
            self._obey(kind, argument)
        except TextError as error:
            raise TextError(offset + error.offset, error.message) from None

    def _add_line(self, line: SourceLine, reading: Reading) -> None:
        digits = NUMBERED.match(line.text)
        if not digits:
            cure = "Number it, or start it with # to make it a comment."
            raise TextError(len(line.text) - len(line.text.lstrip()), f"no line number. {cure}")
        number, start = int(digits[1].lstrip("0")[:9] or 0), digits.start(1)
        highest = LAST_LINE_NUMBER if self._is_ordered else LINE_NUMBER_LIMIT - 1
        if number > highest:
            raise TextError(start, f"line {number}: line numbers go up to {highest}.")
        previous, self._last_number = self._last_number, number
        if self._is_ordered and number <= previous:
            fault = "is there twice" if number == previous else f"is out of order, after {previous}"
            raise TextError(start, f"line {number} {fault}. Renumber it or move it.")
        if reading.error:
            offset = digits.end() + reading.error.offset
            raise TextError(offset, f"line {number}: {reading.error.message}")
        if not statements_of(line).strip():
            raise TextError(digits.end(), f"line {number} is empty. Remove it, or make it a REM.")
        empty_line = Line(number, b"").stored(self._dialect)
        self._spend(len(empty_line) + len(reading.body), f"line {number}", start)
        self._listing.program += Line(number, reading.body).stored(self._dialect)
        self._listing.source_lines.setdefault(number, line.rows[0][1].number)

    def _obey(self, kind: str, argument: str) -> None:
        listing = self._listing
        if kind in ("autostart", "Auto", "basic-start"):
            if not re.fullmatch("[0-9]{1,5}", argument):
                raise TextError(0, "expected the number of the line to start at.")
            listing.autostart = int(argument) if int(argument) < NO_AUTOSTART else None
        elif kind == "program":
            listing.title = argument
        elif kind == "unordered":
            self._is_ordered = False
        elif kind != "model":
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
