"""Taking little-endian fields from untrusted bytes."""

import struct
import zlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

from zxemu.errors import FormatError
from zxemu.files import MAX_FILE_BYTES
from zxemu.formats.faults import GET_ANOTHER_COPY, damaged, fault, warn

_Result = TypeVar("_Result")


class CutOff(FormatError):
    """The data ended inside something. A tape reader catches this and keeps what came before."""


class Cursor:
    def __init__(self, data: bytes, what: str, offset: int = 0) -> None:
        self.data = data
        self.what = what
        self.offset = offset

    @property
    def remaining(self) -> int:
        return len(self.data) - self.offset

    def take(self, count: int) -> bytes:
        if not 0 <= count <= self.remaining:
            raise CutOff(str(fault(f"is cut off inside {self.what}. {GET_ANOTHER_COPY}")))
        self.offset += count
        return self.data[self.offset - count : self.offset]

    def rest(self) -> bytes:
        return self.take(self.remaining)

    def number(self, size_bytes: int) -> int:
        return int.from_bytes(self.take(size_bytes), "little")

    def fields(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.take(struct.calcsize("<" + layout)))

    def counted(self, size_bytes: int) -> bytes:
        """Bytes that follow their own length."""
        return self.take(self.number(size_bytes))

    def inside(self, body: bytes, read: "Callable[[Cursor], _Result]") -> _Result:
        """Read a body that was all there: if it runs out, it is damaged rather than cut off."""
        try:
            return read(Cursor(body, self.what))
        except CutOff:
            raise damaged(f"{self.what} is shorter than what it holds") from None

    @property
    def at_padding(self) -> bool:
        """Whether all that remains is the filler that transfer programs add."""
        return self.offset >= self._padding_start

    @cached_property
    def _padding_start(self) -> int:
        last = self.data[-1:]
        return len(self.data.rstrip(last) if last in b"\x00\x1a\xe5\xff" else self.data)


def counted(data: bytes, size_bytes: int) -> bytes:
    return len(data).to_bytes(size_bytes, "little") + data


def word_at(data: bytes, offset: int) -> int:
    return int.from_bytes(data[offset : offset + 2], "little")


def inflate(
    data: bytes, what: str, limit_bytes: int = MAX_FILE_BYTES, *, may_be_cut: bool = False
) -> bytes:
    """Unpack zlib data, without ever making more than the limit."""
    unpacker = zlib.decompressobj()
    try:
        unpacked = unpacker.decompress(data, limit_bytes + 1)
    except zlib.error as error:
        raise damaged(f"{what} cannot be unpacked") from error
    if len(unpacked) > limit_bytes:
        raise fault(f"{what} unpacks to more than the limit of {limit_bytes:,} bytes.")
    if not unpacker.eof:
        if not (may_be_cut and unpacked):
            raise damaged(f"{what} is cut off")
        warn(f"{what} is cut off. Kept what is there.")
    return unpacked
