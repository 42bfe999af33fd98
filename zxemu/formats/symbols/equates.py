"""Lines of `name EQU value`: pasmo's symbol file, and sjasmplus's --sym and --exp."""

import re

from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind, Lines, Symbol

_DEFINITION = re.compile(r"(?:DEFC\s+)?(?P<name>[^\s:=]+)\s*(?::?\s*=|[:\s]\s*\.?EQU\s)(.+)", re.I)
_NUMBER = re.compile(r"(?:0x|[$#&])([0-9a-f]+)|([0-9][0-9a-f]*)h|([0-9]{1,20})", re.I)
_PASMO_LOCAL = re.compile(r"[0-9][0-9A-F]{7}")


def parse_number(text: str) -> int | None:
    """Decimal, or hexadecimal as 0x80, $80, #80, &80 or 80h."""
    match = _NUMBER.fullmatch(text.strip())
    return int(match[match.lastindex or 0], 10 if match[3] else 16) if match else None


def read(lines: Lines) -> DebugInfo:
    found = DebugInfo()
    for number, line in lines:
        if line := line.partition(";")[0].strip():
            match = _DEFINITION.fullmatch(line)
            if not match or (value := parse_number(match[2])) is None:
                raise BadLine(
                    number,
                    line,
                    "defines no symbol. A symbol file has lines such as: start EQU 8000H",
                )
            kind = Kind.GENERATED if _PASMO_LOCAL.fullmatch(match["name"]) else Kind.UNSTATED
            found.symbols[match["name"]] = Symbol(value, kind)
    return found
