"""Tells symbol and debug files apart by what is in them: three tools all write a `.map`."""

from pathlib import Path

from zxemu.errors import FormatError
from zxemu.files import FilePath, read_file
from zxemu.formats.symbols import boriel, equates, sdcc, sld, z88dk
from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind
from zxemu.formats.symbols.sources import text_lines

_READERS = [
    (sld.recognises, sld.read),
    (z88dk.recognises, z88dk.read),
    (sdcc.is_noi, sdcc.read_noi),
    (sdcc.is_cdb, sdcc.read_cdb),
    (sdcc.is_map, sdcc.read_map),
    (boriel.recognises, boriel.read),
]


def read_debug_file(file: FilePath) -> DebugInfo:
    stripped = enumerate(map(str.strip, text_lines(read_file(file))), 1)
    lines = [(number, line) for number, line in stripped if line]
    try:
        for recognises, read in _READERS:
            if lines and recognises(lines):
                return read(lines)
        found = equates.read(lines)
    except BadLine as bad:
        raise FormatError(f"{file}:{bad}") from None
    for name in equates.constants_beside(Path(file).resolve()) & found.symbols.keys():
        found.symbols[name] = found.symbols[name]._replace(kind=Kind.CONSTANT)
    return found
