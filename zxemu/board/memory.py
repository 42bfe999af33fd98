"""Bytes by index or slice: a bare CPU's memory, what a machine's CPU sees, or one bank."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, SupportsIndex, overload

import numpy as np

from zxemu.arguments import some_bytes, whole_number
from zxemu.core.records import Array
from zxemu.errors import UsageError

_ADDRESSES = np.arange(0x10000, dtype=np.int32)

Place = SupportsIndex | str  # only `zx.memory` knows names
Index = Place | slice


class AddressError(UsageError, IndexError):
    """An index outside the memory."""


class IndexTypeError(UsageError, TypeError):
    """An index that is no number."""


class Bytes:
    """Like a bytearray that cannot change its size. A slice is a copy, as `bytes`."""

    def __init__(
        self, size: int, read: Callable[[Any], Any], write: Callable[[Array, Array], None]
    ) -> None:
        self._size, self._read, self._write = size, read, write

    @classmethod
    def of_array(cls, array: Array) -> "Bytes":
        return cls(len(array), array.__getitem__, array.__setitem__)

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        return iter(self[:])

    def __bytes__(self) -> bytes:
        return self[:]

    @overload
    def __getitem__(self, index: Place) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> bytes: ...
    def __getitem__(self, index: Index) -> int | bytes:
        view, index = self._resolve(index)
        if view is not self:
            return view[index]
        if isinstance(index, slice):
            return bytes(self._read(self._addresses(index)))
        return int(self._read(self._address(index)))

    def __setitem__(self, index: Index, value: int | Iterable[int]) -> None:
        view, index = self._resolve(index)
        if view is not self:
            view[index] = value
            return
        if not isinstance(index, slice):
            byte = whole_number(value, "A byte", 0xFF)
            self._write(np.array([self._address(index)]), np.array([byte], np.uint8))
            return
        addresses, data = self._addresses(index), some_bytes(value, "A slice of memory")
        if len(data) != len(addresses):
            raise UsageError(f"{len(data)} bytes cannot fill a slice of {len(addresses)}.")
        self._write(addresses, np.frombuffer(data, np.uint8))

    def read(self, at: Place, length: int) -> bytes:
        view, span = self._span(at, whole_number(length, "length"))
        return view[span]

    def write(self, at: Place, data: Iterable[int]) -> None:
        data = some_bytes(data, "write")
        view, span = self._span(at, len(data))
        view[span] = data

    def word(self, at: Place, *, signed: bool = False) -> int:
        """Two bytes, the low one first."""
        return int.from_bytes(self.read(at, 2), "little", signed=signed)

    def set_word(self, at: Place, value: int) -> None:
        word = whole_number(value, "A word", 0xFFFF, -0x8000) & 0xFFFF
        self.write(at, word.to_bytes(2, "little"))

    def string(self, at: Place) -> str:
        """A C string: up to the first zero, as Latin-1."""
        view, span = self._span(at, 0)
        text, zero, _ = view[span.start :].partition(b"\0")
        if not zero:
            raise AddressError(f"No zero ends the string at {at!r}.")
        return text.decode("latin-1")

    def _resolve(self, index: Index) -> tuple["Bytes", Index]:
        """The bytes that an index is about, and the index in numbers."""
        return self, index

    def _span(self, at: Place, length: int) -> tuple["Bytes", slice]:
        view, index = self._resolve(at)
        start = self._address(index)
        if start + length > self._size:
            raise AddressError(f"{length} bytes at {start} go past the end, {self._size - 1}.")
        return view, slice(start, start + length)

    def _addresses(self, span: slice) -> Array:
        try:
            return _ADDRESSES[: self._size][span]
        except TypeError:
            raise IndexTypeError(f"A slice of memory takes whole numbers, not {span!r}.") from None

    def _address(self, index: Index) -> int:
        if not hasattr(index, "__index__"):
            raise IndexTypeError(f"An address must be a whole number, not {index!r}.")
        address = operator.index(index)
        if not -self._size <= address < self._size:
            raise AddressError(f"The address {address} is outside 0 to {self._size - 1}.")
        return address % self._size
