"""SDCC's .noi, .map and .cdb. Each lists the linker's symbols in its own way.

With --debug, some of those symbols are records, with fields parted by `$`:

    C$game.c$25$...     a line of C starts here
    A$game$140          so does an instruction
    G$name$...          a global; Fgame$name$... is static, and Lgame.f$name$... is inside f
    XG$name$...         the function's last instructions; XF for a static one
"""

import re
from typing import NamedTuple

from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind, Lines, Span, Symbol
from zxemu.formats.symbols.linking import Linked, located, named, owners, with_home_bank
from zxemu.formats.symbols.spans import LONGEST_INSTRUCTION_BYTES, clipped

_HEX = "([0-9A-Fa-f]{1,8})"
_NOI_DEFINITION = re.compile(rf"DEF\s+(\S+)\s+0x{_HEX}")
_NOI_OTHER = re.compile(r"(?:LOAD|FILE|LINE|S?FUNC|ENDF|ENDFILE|DEFS|LASTFILELOADED)\b")
_CDB_RECORD = re.compile(r"M:[^\s=]+$|[FSTL]:\S*\$")
_CDB_ADDRESS = re.compile(rf"L:(.+):{_HEX}")
_MAP_TITLE = re.compile(r"ASxxxx Linker|Hexadecimal\b(?!\s*(?:[:=]|EQU))")
_MAP_HEADING = re.compile(r"Area\s+Addr|Value\s+Global|-[- ]*$")
_MAP_AREA = re.compile(r"(\S.*?)\s[0-9A-F]{4,8}\s+[0-9A-F]{4,8} =\s+[0-9]+\. bytes")
_MAP_SYMBOL = re.compile(rf"(?:[A-Z]:\s+)?{_HEX}\s+(\S+)(?:\s+\S+)?")
_MAP_END = ("Files Linked", "Libraries Linked", "User Base Address", "User Global")
_C_LINE = re.compile(r"C\$(.+?)\$([0-9]{1,9})\$")
_C_NAME = re.compile(r"(X?)(?:G|F([^$]+)|L([^$]+))\$([^$]+)\$")
_LINKERS_CONSTANT = re.compile(r"[sl]__|\.__\.")
_DATA_AREA = re.compile(r"_(?:DATA|INITIALIZE[DR]|BSS|HEAP|RODATA)")
_LONGEST_EPILOGUE_BYTES = 16


class _Entry(NamedTuple):
    name: str
    value: int
    area: str | None = None  # empty if it is in none; None if that is not known


def is_noi(lines: Lines) -> bool:
    return bool(_NOI_DEFINITION.fullmatch(lines[0][1]))


def is_cdb(lines: Lines) -> bool:
    return bool(_CDB_RECORD.match(lines[0][1]))


def is_map(lines: Lines) -> bool:
    return bool(_MAP_TITLE.match(lines[0][1]))


def read_noi(lines: Lines) -> DebugInfo:
    values = {}
    for number, line in lines:
        if match := _NOI_DEFINITION.fullmatch(line):
            values[match[1]] = int(match[2], 16)
        elif not _NOI_OTHER.match(line):
            raise BadLine(number, line, "is not a line of a .noi file, such as: DEF _main 0x8000")
    areas = {
        name[2:]: range(start, start + values.get(f"l_{name[2:]}", 0))
        for name, start in values.items()
        if name.startswith("s__")
    }
    # An absolute area is said to start at 0, wherever it is.
    outside = "" if areas and not any(0 in area for area in areas.values()) else None
    return _interpret(
        [
            _Entry(name, value, next((n for n, area in areas.items() if value in area), outside))
            for name, value in values.items()
        ]
    )


def read_cdb(lines: Lines) -> DebugInfo:
    entries = []
    for number, line in lines:
        if match := _CDB_ADDRESS.fullmatch(line):
            entries.append(_Entry(match[1], int(match[2], 16)))
        elif line.startswith("L:") or not _CDB_RECORD.match(line):
            raise BadLine(number, line, "is not a .cdb record, such as: L:G$main$0$0:8000")
    return _interpret(entries)


def read_map(lines: Lines) -> DebugInfo:
    entries, area = [], None
    for number, line in lines:
        if line.startswith(_MAP_END):
            break
        if match := _MAP_AREA.match(line):
            area = "" if ".ABS." in match[1] else match[1].strip()
        elif not _MAP_TITLE.match(line) and not _MAP_HEADING.match(line):
            for column in line.rstrip("|").split("|"):
                if not (match := _MAP_SYMBOL.fullmatch(column.strip())):
                    raise BadLine(number, line, "is not a symbol, such as: 00008000 _main")
                entries.append(_Entry(match[2], int(match[1], 16), area))
    return _interpret(entries)


def _interpret(entries: list[_Entry]) -> DebugInfo:
    linked = _plain_symbols(entries) | _c_symbols(entries)
    found = named([Linked(name, symbol, module) for (name, module), symbol in linked.items()])
    found.spans = _spans(entries, list(linked.values()))
    return with_home_bank(found)


def _plain_symbols(entries: list[_Entry]) -> dict[tuple[str, str], Symbol]:
    found, names = {}, {entry.name for entry in entries}
    for name, value, area in entries:
        if "$" in name:
            continue
        is_bank_number = name.startswith("b_") and name[1:] in names
        if area == "" or is_bank_number or _LINKERS_CONSTANT.match(name):
            found[name, ""] = Symbol(value, Kind.CONSTANT)
        else:
            address, bank = located(value, area or "")
            kind = Kind.LABEL if _DATA_AREA.match(area or "") else Kind.UNSTATED
            found[name, ""] = Symbol(address, kind, bank)
    return found


def _c_symbols(entries: list[_Entry]) -> dict[tuple[str, str], Symbol]:
    records = [(match, entry) for entry in entries if (match := _C_NAME.match(entry.name))]
    longest = max((len(entry.name) for entry in entries), default=0)  # where a map cuts names
    ends = {entry.name[1:] for entry in entries if entry.name[0] == "X"}
    found = {}
    for match, entry in records:
        is_end, module, scope, name = match.groups("")
        if scope:
            module, _, function = scope.rpartition(".")
            name = f"{function}.{name}"
        if not is_end:
            address, bank = located(entry.value, entry.area or "")
            kind = Kind.ROUTINE if entry.name[: longest - 1] in ends else Kind.LABEL
            found[f"_{name}", module] = Symbol(address, kind, bank)
    return found


def _spans(entries: list[_Entry], symbols: list[Symbol]) -> list[Span]:
    lines, instructions, last_parts = [], set(), []
    for name, value, area in entries:
        address, bank = located(value, area or "")
        if match := _C_LINE.match(name):
            lines.append(Span(match[1], int(match[2]), address, bank, 0x10000))
        elif name.startswith("A$"):
            instructions.add((address, bank))
        elif name.startswith(("XG$", "XF")) and "$" in name:
            last_parts.append((address, bank))

    ends = [(s.value, s.bank) for s in symbols if s.kind is not Kind.CONSTANT]
    for address, bank in last_parts:  # library code, with no records, may come next
        ends.append((_end_of_run(address, bank, instructions), bank))
    spans = owners(lines)
    owning = set(spans)
    # A function with no prologue shares its first address with its heading, which does run.
    entered = {(s.value, s.bank) for s in symbols if s.kind is Kind.ROUTINE} - {*last_parts}
    headings = [s for s in lines if (s.address, s.bank) in entered and s not in owning]
    return clipped([*spans, *(span._replace(is_shared=True) for span in headings)], ends)


def _end_of_run(address: int, bank: int | None, instructions: set[tuple[int, int | None]]) -> int:
    for later in range(address + 1, address + _LONGEST_EPILOGUE_BYTES):
        if (later, bank) in instructions and later - address <= LONGEST_INSTRUCTION_BYTES:
            address = later
    return address + 1
