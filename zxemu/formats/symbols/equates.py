"""Lines of `name EQU value`: pasmo's symbol file, and sjasmplus's --sym and --exp."""

import re
from pathlib import Path

from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind, Lines, Symbol
from zxemu.formats.symbols.numbers import parse_number
from zxemu.formats.symbols.sources import find_source, source_text

_DEFINITION = re.compile(r"(?:DEFC\s+)?(?P<name>[^\s:=]+)\s*(?::?\s*=|[:\s]\s*\.?EQU\s)(.+)", re.I)
_PASMO_LOCAL = re.compile(r"[0-9][0-9A-F]{7}")
_SOURCE_SUFFIXES = (".asm", ".z80", ".a80", ".s")
_INCLUDE = re.compile(r"""\s*\.?include\s+["'<]?([^"'>;\s]+)""", re.I)
_CONSTANT = re.compile(r"\s*([\w.?@]+)[:\s]\s*\.?(?:EQU|DEFL)\s+(.*)", re.I)
_HERE = re.compile(r"\$\s*(?:;|$)")  # `name EQU $` is a label


def definition(number: int, line: str) -> tuple[str, int]:
    line = line.partition(";")[0].strip()
    match = _DEFINITION.fullmatch(line)
    if not match or (value := parse_number(match[2])) is None:
        example = "A symbol file has lines such as: start EQU 8000H"
        raise BadLine(number, line, f"defines no symbol. {example}")
    return match["name"], value


def read(lines: Lines) -> DebugInfo:
    values = dict(definition(number, line) for number, line in lines if line[0] != ";")
    return DebugInfo(
        {
            name: Symbol(value, Kind.GENERATED if _PASMO_LOCAL.fullmatch(name) else Kind.UNSTATED)
            for name, value in values.items()
        }
    )


def mark_constants(found: DebugInfo, symbol_file: Path) -> None:
    """The file lists constants and labels alike, but a source of the same name tells them apart."""
    waiting = [symbol_file.with_suffix(suffix) for suffix in _SOURCE_SUFFIXES]
    seen = {symbol_file}
    while waiting:
        if (source := waiting.pop()) in seen:
            continue
        seen.add(source)
        for line in source_text(source):
            if match := _INCLUDE.match(line):
                waiting += [find_source(match[1], each) for each in (symbol_file, source)]
            elif (match := _CONSTANT.match(line)) and not _HERE.match(match[2]):
                symbol = found.symbols.get(match[1])
                if symbol:
                    found.symbols[match[1]] = symbol._replace(kind=Kind.CONSTANT)
