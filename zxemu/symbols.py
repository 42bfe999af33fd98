"""`zx.symbols`: a program's names for addresses, and the source lines of its code."""

import os
import re
import warnings
from bisect import bisect_right
from collections import UserDict, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from zxemu.arguments import file_name, whole_number
from zxemu.errors import UsageError, ZxWarning
from zxemu.files import FilePath
from zxemu.formats.symbols.contents import Kind, Span, Symbol
from zxemu.formats.symbols.numbers import parse_number
from zxemu.formats.symbols.sources import SourceLine, find_source

__all__ = ["Address", "BankedAddress", "SourceLine", "Symbols", "UnknownSymbol", "parse_number"]

Address = int | str

_FILE_AND_LINE = re.compile(r"(.+):([0-9]{1,9})")
_RAM_START = 0x4000
_BANK_BYTES = 0x4000
_LONGEST_ROM_OFFSET = 0xFF  # a name for a small number is more often a constant than a label
_LABELS_WORST_FIRST = (Kind.LABEL, Kind.UNSTATED, Kind.ROUTINE)


class BankedAddress(NamedTuple):
    """With no bank, it means whatever is paged in there."""

    address: int
    bank: int | None = None

    def __str__(self) -> str:
        return f"{self.prefix}${self.address:04X}"

    @property
    def prefix(self) -> str:
        return "" if self.bank is None else f"{self.bank}:"


class UnknownSymbol(UsageError, KeyError):
    def __str__(self) -> str:
        return str(UsageError(*self.args))  # a KeyError would put it in quotes


class _LineTable:
    """From lines to code, and back."""

    def __init__(self, spans: Iterable[tuple[SourceLine, Span]]) -> None:
        self.starts: dict[SourceLine, list[BankedAddress]] = {}
        self._spans: dict[int | None, list[tuple[SourceLine, Span]]] = defaultdict(list)
        ends = set()
        for line, span in sorted(spans, key=lambda each: each[1].address):
            if (line, span.address, span.bank) not in ends:  # or else it only goes on
                self.starts.setdefault(line, []).append(BankedAddress(span.address, span.bank))
            ends |= {(line, span.address + size, span.bank) for size in (0, span.size_bytes)}
            if not span.is_shared:
                self._spans[span.bank].append((line, span))

    def line_at(self, address: int, bank: int | None) -> SourceLine | None:
        for each in list(self._spans) if bank is None else (bank, None):
            spans = self._spans.get(each, [])
            if after := bisect_right(spans, address, key=lambda each: each[1].address):
                line, span = spans[after - 1]
                if address < span.address + span.size_bytes:
                    return line
        return None

    def starts_of(self, file: str, number: int) -> list[BankedAddress]:
        """A line with no code stands for the next that has some."""
        path = self._file_called(file)
        later = [line for line in self.starts if line.file == path and line.number >= number]
        if not later or not number:
            where = f"at or after line {number}" if number else "at line 0"
            raise UnknownSymbol(f"{file} has no code {where}.")
        return list(self.starts[min(later)])

    def _file_called(self, name: str) -> Path:
        files = sorted({line.file for line in self.starts})
        if not files:
            raise UnknownSymbol(
                f"No source lines are loaded, so {name} is not known. "
                "They come from sjasmplus's .sld, SDCC's .cdb and z88dk's .map: see symbols.load."
            )
        tail = Path(name.replace("\\", "/")).parts
        found = [file for file in files if file.parts[-len(tail) :] == tail]
        if len(found) != 1 and "\0" not in name:
            found = [file for file in files if file == Path(os.path.realpath(name))] or found
        if len(found) > 1:
            raise UnknownSymbol(f"{name} could be {' or '.join(map(str, found))}. Give its folder.")
        if not found:
            hint = _suggestion(name, (file.name for file in files))
            raise UnknownSymbol(f"No code comes from a file {name!r}.{hint}")
        return found[0]


def _suggestion(name: str, known: Iterable[str]) -> str:
    import difflib

    names = {each.lower(): each for each in known}
    close = difflib.get_close_matches(name.lower(), names, 1)
    return f" Did you mean {names[close[0]]!r}?" if close else ""


class Symbols(UserDict[str, int]):
    """Numbers by name. Whatever takes an address also takes a name, or a line as `game.asm:25`.

    Where a bank can be given, None means the one that is paged in at that address.
    """

    def __init__(self, names: Any = None, /, **more: int) -> None:
        self._details: dict[str, Symbol] = {}
        self._spans: dict[Path, list[tuple[SourceLine, Span]]] = {}  # by debug file
        self._aliases: dict[str, str] = {}
        self._bank_at: Callable[[int], int | None] | None = None
        self._bank_bytes = _BANK_BYTES
        super().__init__(names, **more)
        if isinstance(names, Symbols):
            vars(self).update({key: dict(each) for key, each in names.__getstate__().items()})

    def __missing__(self, name: str) -> int:
        if self._aliases.get(name) in self.data:
            return self.data[self._aliases[name]]
        if starts := self._line_starts(name):
            return starts[0].address
        hint = _suggestion(str(name), self) if self else " None is loaded: see symbols.load."
        raise UnknownSymbol(f"There is no symbol {name!r}.{hint}")

    def __setitem__(self, name: str, value: int) -> None:
        self.data[name] = value
        self._forget_indexes()

    def __delitem__(self, name: str) -> None:
        del self.data[name]
        self._details.pop(name, None)
        self._forget_indexes()

    def __or__(self, names: Mapping[str, int]) -> Self:  # type: ignore[override]
        return self.copy().__ior__(names)

    def __ior__(self, names: Mapping[str, int]) -> Self:  # type: ignore[override]
        self.update(names)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {key: vars(self)[key] for key in ("data", "_details", "_spans", "_aliases")}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(vars(Symbols()) | state)

    def copy(self) -> Self:
        return type(self)(self)

    __copy__ = copy

    def clear(self) -> None:
        self.data, self._details, self._spans, self._aliases = {}, {}, {}, {}
        self._forget_indexes()

    def follow_paging(
        self, bank_at: Callable[[int], int | None], bank_bytes: int = _BANK_BYTES
    ) -> Self:
        """Learn from this which bank is at an address. Until then, any bank may be."""
        self._bank_at, self._bank_bytes = bank_at, bank_bytes
        return self

    def load(self, file: FilePath) -> None:
        """Add what a symbol or debug file says: from pasmo, sjasmplus, z88dk, SDCC or Boriel."""
        from zxemu.formats.symbols.reading import read_debug_file

        found = read_debug_file(file_name(file), self._bank_bytes)
        path = Path(os.path.realpath(file))
        if not found.symbols and not found.spans:
            warnings.warn(f"{file}: defines no symbols.", ZxWarning, stacklevel=2)
        for name, symbol in found.symbols.items():
            known = self._symbol(name) if self.data.get(name) == symbol.value else None
            if known and symbol.kind is Kind.UNSTATED:  # a .sym after the .sld of the same build
                symbol = known if symbol.bank is None else known._replace(bank=symbol.bank)
            self.data[name], self._details[name] = symbol.value, symbol
        self._aliases |= found.aliases
        sources = {name: find_source(name, path) for name in {span.file for span in found.spans}}
        self._spans[path] = [(SourceLine(sources[s.file], s.line), s) for s in found.spans]
        self._forget_indexes()

    def value(self, name_or_number: Address) -> int:
        return self[name_or_number] if isinstance(name_or_number, str) else name_or_number

    def address(self, name_or_number: Address) -> int:
        return whole_number(self.value(name_or_number), "An address", 0xFFFF)

    def banked(self, name_or_number: Address, bank: int | None = None) -> BankedAddress:
        """The address, in the bank given or else in the symbol's own."""
        return self.all_banked(name_or_number, bank)[0]

    def all_banked(self, name_or_number: Address, bank: int | None = None) -> list[BankedAddress]:
        """As `banked`, but a line can be in several places: in a macro, or the head of a loop."""
        if starts := self._line_starts(name_or_number):
            own = [start for start in starts if bank in (None, start.bank)]
            return own or [start._replace(bank=bank) for start in starts]
        address = self.address(name_or_number)
        if bank is None and isinstance(name_or_number, str):
            bank = self._symbol(name_or_number).bank
        return [BankedAddress(address, bank)]

    def label(self, address: int, bank: int | None = None) -> tuple[str, int] | None:
        """The nearest label at or below the address, and how far below it is."""
        bank = self._paged(address, bank)
        lowest = _RAM_START if address >= _RAM_START else address - _LONGEST_ROM_OFFSET
        near, size = [], self._bank_bytes
        # Code often runs on from one of a Next's pages into the one after.
        earlier = bank - 1 if bank and size < _BANK_BYTES else None
        for each, labels in self._labels.items():
            if bank is None or each in (bank, earlier, None):
                after = bisect_right(labels, address, key=lambda label: label[0])
                at, name = labels[after - 1] if after else (lowest - 1, "")
                slot = address // size - (each == earlier)
                if at >= lowest and (each is None or at // size == slot):
                    near.append((address - at, each is None, name))
        return (min(near)[2], min(near)[0]) if near else None

    def place(self, address: int, bank: int | None = None) -> str:
        """As `loop+3`; empty if no label is near."""
        name, offset = self.label(address, bank) or ("", 0)
        return f"{name}+{offset}" if offset else name

    def routines(self) -> dict[str, BankedAddress]:
        """The labels that are not known to be constants, data, or local to a routine."""
        symbols = ((name, self._symbol(name)) for name in self.data)
        return {
            name: BankedAddress(symbol.value, symbol.bank)
            for name, symbol in symbols
            if symbol.kind in (Kind.ROUTINE, Kind.UNSTATED) and 0 <= symbol.value <= 0xFFFF
        }

    def source_at(self, address: int, bank: int | None = None) -> SourceLine | None:
        """The line that made the code there. For a macro's code, the line that used the macro."""
        return self._lines.line_at(address, self._paged(address, bank))

    def source_lines(self) -> dict[SourceLine, list[BankedAddress]]:
        """Each line that made code, and where that code starts."""
        return {line: list(starts) for line, starts in sorted(self._lines.starts.items())}

    def _symbol(self, name: str) -> Symbol:
        """What a file said of a name no longer holds once the name has another value."""
        name = name if name in self.data else self._aliases[name]
        plain = Symbol(self.data[name])
        stated = self._details.get(name, plain)
        return stated if stated.value == plain.value else plain

    def _line_starts(self, name: Address) -> list[BankedAddress]:
        is_unknown = isinstance(name, str) and name not in self.data
        match = _FILE_AND_LINE.fullmatch(str(name)) if is_unknown else None
        return self._lines.starts_of(match[1], int(match[2])) if match else []

    def _paged(self, address: int, bank: int | None) -> int | None:
        return self._bank_at(address) if bank is None and self._bank_at else bank

    @cached_property
    def _lines(self) -> _LineTable:
        return _LineTable(each for spans in self._spans.values() for each in spans)

    @cached_property
    def _labels(self) -> dict[int | None, list[tuple[int, str]]]:
        """By bank, in order of address. Of the names for one address, the best is last."""
        symbols = [(name, self._symbol(name)) for name in sorted(self.data, reverse=True)]
        labels = defaultdict(list)
        for kind in _LABELS_WORST_FIRST:
            for name, symbol in symbols:
                if symbol.kind is kind:
                    labels[symbol.bank].append((symbol.value, name))
        return {bank: sorted(each, key=lambda label: label[0]) for bank, each in labels.items()}

    def _forget_indexes(self) -> None:
        for index in ("_lines", "_labels"):
            vars(self).pop(index, None)
