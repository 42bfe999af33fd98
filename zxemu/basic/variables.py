"""Reading the variables area into Python values."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from enum import IntEnum
from typing import Any, NamedTuple

from zxemu.basic.dialects import INVERSE, Dialect
from zxemu.basic.numbers import NUMBER_BYTES, number_value

END_MARKER = 0x80
LAST_CHARACTER = 0x80  # set in the last character of a long name


class Tag(IntEnum):
    """The top three bits of a variable's first byte, on the Spectrum and the ZX81."""

    STRING = 2
    NUMBER = 3
    NUMBERS = 4
    LONG_NUMBER = 5
    CHARACTERS = 6
    LOOP = 7


_ZX80_TAGS = {2: Tag.LONG_NUMBER, 3: Tag.NUMBER, 4: Tag.STRING, 5: Tag.NUMBERS, 7: Tag.LOOP}


class Loop(NamedTuple):
    """What a FOR statement keeps beside its variable."""

    limit: float
    step: float


class Variables(Mapping[str, Any]):
    """Values by name, in any letter case: "h", "w$", "m()" and "g$()". Arrays are nested lists."""

    def __init__(self, values: dict[str, Any], loops: dict[str, Loop]) -> None:
        self._values, self.loops = values, loops

    def __getitem__(self, name: str) -> Any:
        # A damaged name can hold anything, and must still be found as it is listed.
        key = str(name) if str(name) in self._values else str(name).lower().replace(" ", "")
        if key in self._values:
            return self._values[key]
        if isinstance(self._values.get(f"{key}()"), str):  # DIM a$(5) makes a$ a string of five
            return self._values[f"{key}()"]
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


def read_variables(area: bytes, dialect: Dialect) -> Variables:
    """The variables that start at `area`, up to the end marker or the first damaged one."""
    values: dict[str, Any] = {}
    loops = {}
    reader = _Reader(area, dialect)
    with suppress(ValueError):
        while (first := reader.take(1)[0]) != END_MARKER:
            name, value, loop = reader.variable(first)
            values.setdefault(name, value)
            if loop:
                loops[name] = loop
    return Variables(values, loops)


def decode_text(data: bytes, dialect: Dialect) -> str:
    """A string as it prints. Codes with no character, such as UDGs, become chr(code)."""
    shown = dialect.keywords | dialect.characters
    if not dialect.is_spectrum:
        shown = {code | INVERSE: c for code, c in dialect.characters.items()} | shown
    return "".join(shown.get(code, chr(code)).replace('""', '"') for code in data)


class _Reader:
    def __init__(self, area: bytes, dialect: Dialect) -> None:
        self._area = area
        self._dialect = dialect
        self._is_zx80 = dialect.name == "zx80"
        self._offset = 0

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self._area) - self._offset:
            raise ValueError("the variables are cut short")
        self._offset += count
        return self._area[self._offset - count : self._offset]

    def variable(self, first: int) -> tuple[str, Any, Loop | None]:
        tag = Tag(_ZX80_TAGS.get(first >> 5, 0) if self._is_zx80 else first >> 5)
        name = self._name(bytes([first & 0x1F | (0x60 if self._dialect.is_spectrum else 0x20)]))
        if tag is Tag.STRING:
            return f"{name}$", self._string(), None
        if tag is Tag.NUMBERS:
            return f"{name}()", self._array(holds_text=False), None
        if tag is Tag.CHARACTERS:
            return f"{name}$()", self._array(holds_text=True), None
        while tag is Tag.LONG_NUMBER:
            code = self.take(1)[0]
            name += self._name(bytes([code & ~LAST_CHARACTER]))
            tag = Tag.NUMBER if code & LAST_CHARACTER else tag
        value = self._number()
        return name, value, self._loop() if tag is Tag.LOOP else None

    def _name(self, codes: bytes) -> str:
        return decode_text(codes, self._dialect).lower()

    def _word(self) -> int:
        return int.from_bytes(self.take(2), "little")

    def _number(self) -> float:
        if self._is_zx80:
            return int.from_bytes(self.take(2), "little", signed=True)
        return number_value(self.take(NUMBER_BYTES))

    def _loop(self) -> Loop:
        loop = Loop(self._number(), 1 if self._is_zx80 else self._number())
        self.take(3 if self._dialect.is_spectrum else 2)  # where NEXT goes back to
        return loop

    def _string(self) -> str:
        if self._is_zx80:
            end = self._area.index(self._dialect.codes['"'], self._offset)
            return decode_text(self.take(end + 1 - self._offset)[:-1], self._dialect)
        return decode_text(self.take(self._word()), self._dialect)

    def _array(self, holds_text: bool) -> Any:
        if self._is_zx80:
            return [self._number() for _ in range(self.take(1)[0] + 1)]  # from subscript 0
        self._word()  # its length in bytes
        sizes = [self._word() for _ in range(self.take(1)[0])]
        if not sizes or not 0 < math.prod(sizes) <= len(self._area):
            raise ValueError("the array's dimensions are impossible")
        items: list[Any]
        if holds_text:
            width = sizes.pop()
            items = [decode_text(self.take(width), self._dialect) for _ in range(math.prod(sizes))]
        else:
            items = [self._number() for _ in range(math.prod(sizes))]
        for size in reversed(sizes):
            items = [items[start : start + size] for start in range(0, len(items), size)]
        return items[0]
