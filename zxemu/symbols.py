"""`zx.symbols`: an assembler's names for addresses."""

import difflib
import re
import warnings
from collections import UserDict
from typing import NamedTuple, NoReturn

from zxemu.arguments import file_name, whole_number
from zxemu.errors import FormatError, UsageError, ZxWarning
from zxemu.files import FilePath, read_file
from zxemu.formats.text import decoded

Address = int | str

_DEFINITION = re.compile(r"(?:DEFC\s+)?(?P<name>[^\s:=]+)\s*(?::?\s*=|[:\s]\s*\.?EQU\s)(.+)", re.I)
_NUMBER = re.compile(r"(?:0x|[$#&])([0-9a-f]+)|([0-9][0-9a-f]*)h|([0-9]{1,20})", re.I)
_RAM_START = 0x4000
_LONGEST_ROM_OFFSET = 0xFF  # a name for a small number is more often a constant than a label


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
    __str__ = UsageError.__str__


def parse_number(text: str) -> int | None:
    """Decimal, or hexadecimal as 0x80, $80, #80, &80 or 80h."""
    match = _NUMBER.fullmatch(text.strip())
    return int(match[match.lastindex or 0], 10 if match[3] else 16) if match else None


class Symbols(UserDict[str, int]):
    """Numbers by name. Whatever takes an address also takes one of these names."""

    def __missing__(self, name: str) -> NoReturn:
        names = {known.lower(): known for known in self.data}
        close = difflib.get_close_matches(str(name).lower(), names, 1)
        hint = f" Did you mean {names[close[0]]!r}?" if close else ""
        raise UnknownSymbol(
            f"There is no symbol {name!r}.{hint if names else ' None is loaded: see symbols.load.'}"
        )

    def load(self, file: FilePath) -> None:
        """Add the symbols in a file from pasmo, or from sjasmplus's --sym or --exp."""
        data = read_file(file_name(file))
        text = decoded(data)
        if text is None:  # perhaps only a comment is in some other code page
            text = data.decode("utf-8-sig", errors="replace")
        found = {}
        for number, line in enumerate(text.splitlines(), 1):
            if line := line.partition(";")[0].strip():
                match = _DEFINITION.fullmatch(line)
                if not match or (value := parse_number(match[2])) is None:
                    raise FormatError(
                        f"{file}:{number}: {line[:40]!r} defines no symbol. "
                        "A symbol file has lines such as: start EQU 8000H"
                    )
                found[match["name"]] = value
        if not found:
            warnings.warn(f"{file}: defines no symbols.", ZxWarning, stacklevel=2)
        self.update(found)

    def value(self, name_or_number: Address) -> int:
        return self[name_or_number] if isinstance(name_or_number, str) else name_or_number

    def address(self, name_or_number: Address) -> int:
        return whole_number(self.value(name_or_number), "An address", 0xFFFF)

    def banked(self, name_or_number: Address, bank: int | None = None) -> BankedAddress:
        return BankedAddress(self.address(name_or_number), bank)

    def label(self, address: int) -> tuple[str, int] | None:
        """The nearest name at or below the address, and how far below it is."""
        lowest = _RAM_START if address >= _RAM_START else address - _LONGEST_ROM_OFFSET
        near = [(address - at, name) for name, at in self.data.items() if lowest <= at <= address]
        return min(near)[::-1] if near else None

    def place(self, address: int) -> str:
        """As `loop+3`; empty if no name is near."""
        name, offset = self.label(address) or ("", 0)
        return f"{name}+{offset}" if offset else name
