"""Tells symbol and debug files apart by what is in them: three tools all write a `.map`."""

from zxemu.errors import FormatError
from zxemu.files import FilePath, read_file
from zxemu.formats.symbols import equates, sld
from zxemu.formats.symbols.contents import BadLine, DebugInfo
from zxemu.formats.symbols.sources import text_lines

_READERS = [(sld.recognises, sld.read)]


def read_debug_file(file: FilePath) -> DebugInfo:
    return parse(read_file(file), str(file))


def parse(data: bytes, name: str) -> DebugInfo:
    stripped = enumerate(map(str.strip, text_lines(data)), 1)
    lines = [(number, line) for number, line in stripped if line]
    read = next((read for fits, read in _READERS if lines and fits(lines)), equates.read)
    try:
        return read(lines)
    except BadLine as bad:
        raise FormatError(f"{name}:{bad}") from None
