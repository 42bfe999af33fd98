"""The memory map of Boriel's ZX BASIC compiler, from `zxbc -M`: lines of `803F: ._name`."""

import re

from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind, Lines, Symbol

_ENTRY = re.compile(r"([0-9A-F]{4,8}): +([\w.]+)")
_COMPILERS_LABEL = re.compile(r".*__LABEL[0-9]+|.*__leave|core\.ZXBASIC_USER_DATA_\w+")
_BASIC_LABEL = "LABEL."  # before a label or line number of the program


def recognises(lines: Lines) -> bool:
    return bool(_ENTRY.fullmatch(lines[0][1]))


def read(lines: Lines) -> DebugInfo:
    values = {}
    for number, line in lines:
        if not (entry := _ENTRY.fullmatch(line)):
            raise BadLine(number, line, "is not an address and a label, such as: 803F: ._main")
        values[entry[2]] = int(entry[1], 16)
    names = {written.removeprefix(".") for written in values}
    found = DebugInfo()
    for written, value in values.items():
        name = written.removeprefix(".")
        kind = _kind(name, names)
        if name.removeprefix(_BASIC_LABEL) not in names:
            name = name.removeprefix(_BASIC_LABEL)
        found.symbols[name] = Symbol(value, kind)
        found.aliases |= {written: name, name.removeprefix("_"): name}
    return found


def _kind(name: str, names: set[str]) -> Kind:
    if _COMPILERS_LABEL.fullmatch(name):
        return Kind.GENERATED
    if f"{name}__leave" in names:  # every SUB and FUNCTION has that way out
        return Kind.ROUTINE
    is_variable = re.match(r"_[^_]|core\.ZXBASIC_USER_DATA", name)
    return Kind.LABEL if is_variable else Kind.UNSTATED
