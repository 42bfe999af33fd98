"""Bytes by index or slice: a bare CPU's memory, what a machine's CPU sees, or one bank."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import Any, SupportsIndex, overload

import numpy as np

from zxemu.arguments import some_bytes, whole_number
from zxemu.core.records import Array
from zxemu.errors import UsageError

_ADDRESSES = np.arange(0x10000, dtype=np.int32)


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
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> bytes: ...
    def __getitem__(self, index: SupportsIndex | slice) -> int | bytes:
        if isinstance(index, slice):
            return bytes(self._read(self._addresses(index)))
        return int(self._read(self._address(index)))

    def __setitem__(self, index: SupportsIndex | slice, value: int | Iterable[int]) -> None:
        if not isinstance(index, slice):
            byte = whole_number(value, "A byte", 0xFF)
            self._write(np.array([self._address(index)]), np.array([byte], np.uint8))
            return
        addresses, data = self._addresses(index), some_bytes(value, "A slice of memory")
        if len(data) != len(addresses):
            raise UsageError(f"{len(data)} bytes cannot fill a slice of {len(addresses)}.")
        self._write(addresses, np.frombuffer(data, np.uint8))

    def _addresses(self, span: slice) -> Array:
        try:
            return _ADDRESSES[: self._size][span]
        except TypeError:
            raise IndexTypeError(f"A slice of memory takes whole numbers, not {span!r}.") from None

    def _address(self, index: SupportsIndex) -> int:
        if not hasattr(index, "__index__"):
            raise IndexTypeError(f"An address must be a whole number, not {index!r}.")
        address = operator.index(index)
        if not -self._size <= address < self._size:
            raise AddressError(f"The address {address} is outside 0 to {self._size - 1}.")
        return address % self._size
