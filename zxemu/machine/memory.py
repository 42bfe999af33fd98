"""64K of bytes by index or slice: a bare CPU's, or what a machine's CPU sees through its paging."""

import operator
from collections.abc import Iterable, Iterator
from typing import Any, SupportsIndex, overload

import numpy as np

from zxemu.arguments import some_bytes, whole_number
from zxemu.board.board import Hardware
from zxemu.core.records import Array
from zxemu.errors import UsageError

_SIZE = 0x10000
_ADDRESSES = np.arange(_SIZE, dtype=np.int32)


class AddressError(UsageError, IndexError):
    """An index outside the 64K."""


class IndexTypeError(UsageError, TypeError):
    """An index that is no number."""


class Bytes:
    """Like a bytearray that cannot change its size. A slice is a copy, as `bytes`."""

    def __init__(self, array: Array) -> None:
        self._array = array

    def _read(self, addresses: Any) -> Any:
        return self._array[addresses]

    def _write(self, addresses: Array, values: Array) -> None:
        self._array[addresses] = values

    def __len__(self) -> int:
        return _SIZE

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
            return bytes(self._read(_addresses(index)))
        return int(self._read(_address(index)))

    def __setitem__(self, index: SupportsIndex | slice, value: int | Iterable[int]) -> None:
        if not isinstance(index, slice):
            byte = whole_number(value, "A byte", 0xFF)
            self._write(np.array([_address(index)]), np.array([byte], np.uint8))
            return
        addresses, data = _addresses(index), some_bytes(value, "A slice of memory")
        if len(data) != len(addresses):
            raise UsageError(f"{len(data)} bytes cannot fill a slice of {len(addresses)}.")
        self._write(addresses, np.frombuffer(data, np.uint8))


class Memory(Bytes):
    """`zx.memory`. It takes no time, and like the CPU it cannot change ROM."""

    def __init__(self, hardware: Hardware[Any]) -> None:
        self._hardware = hardware

    def _read(self, addresses: Any) -> Any:
        return self._hardware.read(addresses)

    def _write(self, addresses: Array, values: Array) -> None:
        self._hardware.write(addresses, values)


def _addresses(span: slice) -> Array:
    try:
        return _ADDRESSES[span]
    except TypeError:
        raise IndexTypeError(f"A slice of memory takes whole numbers, not {span!r}.") from None


def _address(index: SupportsIndex) -> int:
    if not hasattr(index, "__index__"):
        raise IndexTypeError(f"An address must be a whole number, not {index!r}.")
    address = operator.index(index)
    if not -_SIZE <= address < _SIZE:
        raise AddressError(f"The address {address} is outside 0 to 65535.")
    return address % _SIZE
