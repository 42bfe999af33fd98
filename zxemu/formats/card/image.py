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
        if data := self.written.get(number):
            return data
        if not (place := bisect_right(self._starts, number)):
            return bytes(SECTOR_BYTES)
        first_sector, data = self.extents[place - 1]
        start = (number - first_sector) * SECTOR_BYTES
        return data[start : start + SECTOR_BYTES].ljust(SECTOR_BYTES, b"\0")

    def sectors(self, first: int, count: int) -> bytes:
        return b"".join(map(self.sector, range(first, first + count)))
