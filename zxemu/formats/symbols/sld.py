"""sjasmplus's Source Level Debugging data, from --sld.

A record is `file|line|macro's file|macro's line|page|value|type|data`.
"""

import re

from zxemu.formats.symbols.contents import BadLine, DebugInfo, Kind, Lines, Span, Symbol
from zxemu.formats.symbols.spans import LONGEST_INSTRUCTION_BYTES, clipped

_HEADER = "|SLD.data.version|"
_POSITION = r"([0-9]{1,9})(?::[0-9]+){0,2}"  # a line, and perhaps its columns
_RECORD = re.compile(
    rf"([^|]*)\|{_POSITION}\|([^|]*)\|{_POSITION}\|(-?[0-9]{{1,9}})\|(-?[0-9]{{1,10}})\|([A-Z])\|(.*)"
)
_DEVICE = re.compile(r"pages\.size:([0-9]{1,9}),pages\.count:([0-9]{1,9})\b")
_BANK_BYTES = 0x4000
_UNMAPPED_ROM_BANK = 7  # what the assembler has below 4000, until the source says otherwise
_NOT_SYMBOLS = {"+module", "+endmod"}
_CONSTANTS = {"+equ", "+struct_def"}


def recognises(lines: Lines) -> bool:
    return lines[0][1].startswith(_HEADER)


def read(lines: Lines, bank_bytes: int = _BANK_BYTES) -> DebugInfo:
    version = lines[0][1].removeprefix(_HEADER)
    if version not in ("0", "1"):
        raise BadLine(*lines[0], "is not a version of SLD that can be read: those are 0 and 1.")
    symbols, spans, page_bytes = {}, [], 0
    for number, line in lines:
        if line.startswith("|"):  # a comment, or the header
            continue
        if not (record := _RECORD.fullmatch(line)):
            raise BadLine(number, line, "is not an SLD record, such as: a.asm|5||0|2|32768|T|")
        file, at, macro_file, macro_at, page, digits, letter, data = record.groups()
        value = int(digits)
        bank = _bank(int(page), page_bytes, value, bank_bytes)
        if letter == "Z":
            page_bytes = _switchable_page_bytes(number, data)
        elif letter == "T":
            if not 0 <= value <= 0xFFFF:
                raise BadLine(number, line, "puts an instruction outside the 64K of memory.")
            span = Span(file, int(at), value, bank, LONGEST_INSTRUCTION_BYTES)
            spans.append(span)
            if int(macro_at):
                file = macro_file or file
                spans.append(span._replace(file=file, line=int(macro_at), is_shared=True))
        elif letter == "L":
            fields = data.split(",")
            if len(fields) < 3:
                raise BadLine(number, data, "is not a module, a label and a local label.")
            name, traits = ".".join(filter(None, fields[:3])), set(fields[3:])
            if name and not traits & _NOT_SYMBOLS:
                symbols[name] = Symbol(value, _kind(bool(fields[2]), traits), bank)
        elif letter in "FD" and version == "0":
            symbols[data] = Symbol(value, Kind.CONSTANT if letter == "D" else Kind.ROUTINE, bank)

    code = {(span.address, span.bank) for span in spans}
    for name, symbol in symbols.items():
        if symbol.kind is Kind.ROUTINE and (symbol.value, symbol.bank) not in code:
            symbols[name] = symbol._replace(kind=Kind.LABEL)
    labels = ((s.value, s.bank) for s in symbols.values() if s.kind is not Kind.CONSTANT)
    return DebugInfo(symbols, clipped(spans, labels))


def _kind(is_local: bool, traits: set[str]) -> Kind:
    if traits & _CONSTANTS:
        return Kind.CONSTANT
    if "+macro" in traits and is_local:
        return Kind.GENERATED
    return Kind.LABEL if is_local else Kind.ROUTINE


def _switchable_page_bytes(number: int, device: str) -> int:
    """0 for a device of 64K, whose pages are no machine's banks."""
    if not (match := _DEVICE.match(device)):
        raise BadLine(number, device, "does not give a device's pages.size and pages.count.")
    size_bytes, count = map(int, match.groups())
    return size_bytes if size_bytes * count > 0x10000 and size_bytes <= _BANK_BYTES else 0


def _bank(page: int, page_bytes: int, address: int, bank_bytes: int) -> int | None:
    """The assembler has RAM where the machine has ROM, and may put half a bank anywhere."""
    if page < 0 or not page_bytes or not 0 <= address <= 0xFFFF:
        return None
    location = page * page_bytes + address % page_bytes
    may_replace_rom = bank_bytes < _BANK_BYTES and location // _BANK_BYTES != _UNMAPPED_ROM_BANK
    bank, offset = divmod(location, bank_bytes)
    is_ram = address >= _BANK_BYTES or may_replace_rom
    return bank if is_ram and offset == address % bank_bytes else None
