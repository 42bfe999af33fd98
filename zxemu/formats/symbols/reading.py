"""Tells symbol and debug files apart by what is in them: three tools all write a `.map`."""

from pathlib import Path

from zxemu.errors import FormatError
from zxemu.files import FilePath, read_file
from zxemu.formats.symbols import boriel, equates, sdcc, sld, z88dk
from zxemu.formats.symbols.contents import BadLine, DebugInfo
from zxemu.formats.symbols.sources import text_lines

_BANK_BYTES = 0x4000
_READERS = [
    (z88dk.recognises, z88dk.read),
    (sdcc.is_noi, sdcc.read_noi),
    (sdcc.is_cdb, sdcc.read_cdb),
    (sdcc.is_map, sdcc.read_map),
    (boriel.recognises, boriel.read),
]


def read_debug_file(file: FilePath, bank_bytes: int = _BANK_BYTES) -> DebugInfo:
    """For a machine whose banks have that size. Only an SLD file can tell of smaller than 16K."""
    stripped = enumerate(map(str.strip, text_lines(read_file(file))), 1)
    lines = [(number, line) for number, line in stripped if line]
    read = next((read for fits, read in _READERS if lines and fits(lines)), equates.read)
    try:
        if lines and sld.recognises(lines):
            return sld.read(lines, bank_bytes)
        found = read(lines)
    except BadLine as bad:
        raise FormatError(f"{file}:{bad}") from None
    if read is equates.read:
        equates.mark_constants(found, Path(file).resolve())
    elif read is z88dk.read:
        z88dk.drop_data_lines(found, Path(file).resolve())
    return found if bank_bytes == _BANK_BYTES else _renumbered(found, bank_bytes)


def _renumbered(found: DebugInfo, bank_bytes: int) -> DebugInfo:
    def part(bank: int | None, address: int) -> int | None:
        return None if bank is None else (bank * _BANK_BYTES + address % _BANK_BYTES) // bank_bytes

    symbols = {name: s._replace(bank=part(s.bank, s.value)) for name, s in found.symbols.items()}
    spans = [span._replace(bank=part(span.bank, span.address)) for span in found.spans]
    return DebugInfo(symbols, spans, found.aliases)
