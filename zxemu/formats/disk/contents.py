"""A floppy disk as plain data. It never changes: a write makes another, which shares the rest."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, IntFlag
from typing import NamedTuple, Self

MOST_CYLINDERS = 86
MOST_SECTORS = 64  # on a track
MOST_TRACK_BYTES = 0x10000  # of data, with every reading of a weak sector counted


class System(Enum):
    """What a disk is made for."""

    PLUS_3 = "plus3"
    BETA = "beta"


class Oddity(IntFlag):
    NONE = 0
    DELETED = 1  # it has a deleted-data mark
    BAD_DATA_CRC = 2
    BAD_ID_CRC = 4
    NO_DATA = 8  # no data mark follows its ID


class SectorId(NamedTuple):
    """What is written in front of a sector, which need not be where it truly is."""

    cylinder: int
    side: int
    number: int
    size_code: int  # it claims 128 << size_code bytes


class Sector(NamedTuple):
    id: SectorId
    # Several of one length if it is weak, and so differs from one read to the next. They may be
    # shorter or longer than the ID claims.
    readings: tuple[bytes, ...]
    oddities: Oddity = Oddity.NONE


class Track(NamedTuple):
    sectors: tuple[Sector, ...] = ()  # as they pass the head after the index hole
    gap_bytes: int = 0x4E  # after each sector, as it was formatted
    filler: int = 0xE5


class Place(NamedTuple):
    cylinder: int
    side: int


@dataclass(frozen=True)
class Disk:
    system: System
    cylinders: int
    sides: int
    tracks: Mapping[Place, Track]  # any other is unformatted

    def track(self, place: Place) -> Track:
        return self.tracks.get(place, Track())

    def with_track(self, place: Place, track: Track) -> Self:
        return replace(
            self,
            cylinders=max(self.cylinders, place.cylinder + 1),
            sides=max(self.sides, place.side + 1),
            tracks={**self.tracks, place: track},
        )
