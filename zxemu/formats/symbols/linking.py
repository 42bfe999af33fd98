"""What the linkers of SDCC and z88dk have in common: banks, private names and C lines."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from zxemu.formats.symbols.contents import DebugInfo, Kind, Span, Symbol

_BANKED_SECTION = re.compile(r"_?(?:BANK|CODE|RODATA|DATA|BSS)_?([0-9]{1,3})(?:_.*)?")
_PAGED_START = 0xC000


class Linked(NamedTuple):
    name: str
    symbol: Symbol
    private_to: str = ""  # a module


def located(value: int, section: str = "") -> tuple[int, int | None]:
    """An address and its bank. That is in the bits above the 16th, or in the section's name."""
    if value > 0xFFFF:
        return value & 0xFFFF, value >> 16
    named = _BANKED_SECTION.fullmatch(section)
    return value, int(named[1]) if named and value >= _PAGED_START else None


def named(linked: list[Linked]) -> DebugInfo:
    """A private name that is not alone gets its module in front. C's `f` is the linker's `_f`."""
    uses = Counter(name for name, _module in {(each.name, each.private_to) for each in linked})
    symbols = {
        f"{module}.{name}" if module and uses[name] > 1 else name: symbol
        for name, symbol, module in linked
    }
    return DebugInfo(symbols, aliases={name[1:]: name for name in symbols if name[:1] == "_"})


def owners(spans: list[Span]) -> list[Span]:
    """A C line that made no code is listed too, at the address of the next that did."""
    sharing = defaultdict(list)
    for span in sorted(spans, key=lambda span: (span.bank or 0, span.address)):
        sharing[span.address, span.bank].append(span)
    found: list[Span] = []
    for rivals in sharing.values():
        ended = found[-1].file if found else None
        found.append(max(rivals, key=lambda span: (span.file != ended, span.line)))
    return found


def with_home_bank(found: DebugInfo) -> DebugInfo:
    """In a program with banks, the rest of it has bank 0 at C000, as the machine starts."""
    if any(symbol.bank is not None for symbol in found.symbols.values()):
        for name, symbol in found.symbols.items():
            is_paged = symbol.value >= _PAGED_START and symbol.kind is not Kind.CONSTANT
            if is_paged and symbol.bank is None:
                found.symbols[name] = symbol._replace(bank=0)
        found.spans = [
            span._replace(bank=0) if span.bank is None and span.address >= _PAGED_START else span
            for span in found.spans
        ]
    return found
