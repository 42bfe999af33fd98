"""A card's sectors: those that it was made with, which copies share, and those written since."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

SECTOR_BYTES = 512


class Extent(NamedTuple):
    first_sector: int
    data: bytes


class CardImage:
    """The extents are in order and do not overlap. What they leave out reads as zeros."""

    def __init__(self, sector_count: int, extents: Iterable[Extent]) -> None:
        self.sector_count, self.extents = sector_count, tuple(extents)
        self.written: dict[int, bytes] = {}
        self._starts = [extent.first_sector for extent in self.extents]

    def as_made(self) -> "CardImage":
        twin = CardImage(self.sector_count, ())
        twin.extents, twin._starts = self.extents, self._starts
        return twin

    def copy(self) -> "CardImage":
        twin = self.as_made()
        twin.written = self.written.copy()
        return twin

    def sector(self, number: int) -> bytes:
        return self.written.get(number) or self._made(number, SECTOR_BYTES).ljust(
            SECTOR_BYTES, b"\0"
        )

    def read(self, first_sector: int, size_bytes: int) -> bytes:
        """A file that is as it was made is not copied."""
        numbers = range(first_sector, first_sector + units_for(size_bytes, SECTOR_BYTES))
        made = self._made(first_sector, size_bytes)
        if len(made) == size_bytes and self.written.keys().isdisjoint(numbers):
            return made
        return b"".join(map(self.sector, numbers))[:size_bytes]

    def to_bytes(self) -> bytes:
        return self.read(0, self.sector_count * SECTOR_BYTES)

    def _made(self, sector: int, most_bytes: int) -> bytes:
        if not (place := bisect_right(self._starts, sector)):
            return b""
        first_sector, data = self.extents[place - 1]
        start = (sector - first_sector) * SECTOR_BYTES
        return data[start : start + most_bytes]


def units_for(size: int, unit: int) -> int:
    return -(-size // unit)
