"""z88dk's map, from `zcc -m`. With `-debug` it also has a symbol for each line of source.

A line is `name = $value ; type, scope, def, module, section, file:line`.
"""

import re
from pathlib import Path
from typing import NamedTuple

from zxemu.formats.symbols import equates
from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind, Lines, Span, Symbol
from zxemu.formats.symbols.linking import Linked, located, named, owners, with_home_bank
from zxemu.formats.symbols.sources import find_source, source_text
from zxemu.formats.symbols.spans import LONGEST_INSTRUCTION_BYTES, clipped

_NOTES = re.compile(r"\s*(addr|const|comput\w*), (\w+), \w*, ([^,]*), ([^,]*),\s*(.*)")
_POSITION = re.compile(r"(.+?)(::.*)?:([0-9]{1,9})")  # game.c::function::level::block:line
_IN_A_BODY = re.compile(r"::[^:]+::[1-9]")
_COMPILERS_LABEL = re.compile(r"i_[0-9]+(?:_.*)?|l_\w+_[0-9]{5}")
_DATA_DIRECTIVE = re.compile(
    r"\s*(?:\.\w+\s|\w+:)?\s*(?:def[bcmpqsw]|defdb|d[bmsw]|byte|word|binary|incbin)\s", re.I
)
_DATA_SECTION = re.compile(r"(?:ro)?data|bss", re.I)
_C_LINE, _ASSEMBLER_LINE, _TYPE_RECORD = "__C_LINE_", "__ASM_LINE_", "__CDBINFO__"


class _Listed(NamedTuple):
    span: Span
    module: str
    section: str
    scope: str  # ::function::level::block, or empty


def recognises(lines: Lines) -> bool:
    return bool(_NOTES.fullmatch(lines[0][1].partition(";")[2]))


def read(lines: Lines) -> DebugInfo:
    linked, listed, ends, values = [], [], [], {}
    for number, line in lines:
        if line.startswith(";"):
            continue
        name, value = equates.definition(number, line)
        values[name] = value
        if name.startswith(_TYPE_RECORD):
            continue
        if not (notes := _NOTES.fullmatch(line.partition(";")[2])):
            linked.append(Linked(name, Symbol(value)))
            continue
        kind, scope, module, section, position = notes.groups()
        address, bank = located(value, section)
        if name.startswith((_C_LINE, _ASSEMBLER_LINE)):
            if not (at := _POSITION.fullmatch(position)):
                raise BadLine(number, line, "does not end with a file and line, as game.c:25.")
            span = Span(at[1], int(at[3]), address, bank, LONGEST_INSTRUCTION_BYTES)
            if name.startswith(_C_LINE):
                span = span._replace(size_bytes=0x10000)
            if span.line and not _DATA_SECTION.match(section):
                listed.append(_Listed(span, module, section, at[2] or ""))
            continue
        if kind == "const":
            symbol = Symbol(value, Kind.CONSTANT)
            if name.startswith("__") and name.endswith("_tail"):  # where a section ends
                ends.append(located(value, name[2:].removesuffix("_tail")))
        else:
            symbol = Symbol(address, _kind(name, section), bank)
        linked.append(Linked(name, symbol, module if scope == "local" else ""))

    found = named(linked)
    for name, value in values.items():  # a map is also a file of plain definitions
        found.symbols.setdefault(name, Symbol(value, Kind.CONSTANT))
    ends += [(s.value, s.bank) for _, s, _ in linked if s.kind in (Kind.ROUTINE, Kind.LABEL)]
    found.spans = clipped(_spans(_of_code(listed)), ends)
    return with_home_bank(found)


def drop_data_lines(found: DebugInfo, map_file: Path) -> None:
    """The map lists a DEFB as it does an instruction. Only the source tells them apart."""
    files = {span.file for span in found.spans if not span.file.endswith((".c", ".h"))}
    texts = {file: source_text(find_source(file, map_file)) for file in files}
    data = {
        span
        for span in found.spans
        if _DATA_DIRECTIVE.match("".join(texts.get(span.file, [])[span.line - 1 : span.line]))
    }
    found.spans = [span for span in found.spans if span not in data]
    places = {(span.address, span.bank) for span in data}
    for name, symbol in found.symbols.items():
        if symbol.kind is not Kind.CONSTANT and (symbol.value, symbol.bank) in places:
            found.symbols[name] = symbol._replace(kind=Kind.LABEL)


def _kind(name: str, section: str) -> Kind:
    if _COMPILERS_LABEL.fullmatch(name):
        return Kind.GENERATED
    if _DATA_SECTION.match(section):
        return Kind.LABEL
    return Kind.ROUTINE if name[0] == "_" and section.lower().startswith("code") else Kind.UNSTATED


def _of_code(listed: list[_Listed]) -> list[_Listed]:
    """Declarations are listed too: outside any function, or before the first section."""
    with_functions = {line.module for line in listed if line.scope}
    with_sections = {line.module for line in listed if line.section}
    return [
        line
        for line in listed
        if (line.scope or line.module not in with_functions)
        and (line.section or line.module not in with_sections)
    ]


def _spans(listed: list[_Listed]) -> list[Span]:
    """sccz80 can mark a line a statement early, so one that shares its address may have code."""
    spans = owners([line.span for line in listed])
    statements = {line.span for line in listed if _IN_A_BODY.match(line.scope)} - {*spans}
    return spans + [span._replace(is_shared=True) for span in statements]
