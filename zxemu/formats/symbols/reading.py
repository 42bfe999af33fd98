"""Tells symbol and debug files apart by what is in them: three tools all write a `.map`."""

from pathlib import Path

from zxemu.errors import FormatError
from zxemu.files import FilePath, read_file
from zxemu.formats.symbols import boriel, equates, sdcc, sld, z88dk
from zxemu.formats.symbols.contents import BadLine, DebugInfo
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
    read = next((read for fits, read in _READERS if lines and fits(lines)), equates.read)
    try:
        found = read(lines)
    except BadLine as bad:
        raise FormatError(f"{file}:{bad}") from None
    if read is equates.read:
        equates.mark_constants(found, Path(file).resolve())
    elif read is z88dk.read:
        z88dk.drop_data_lines(found, Path(file).resolve())
    return found
