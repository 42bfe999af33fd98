"""How TR-DOS lays out a disk. Track 0 holds the catalogue, then a sector about the whole disk."""

import struct
from functools import cache
from typing import NamedTuple, Self

from zxemu.formats.disk.contents import Place, Sector, SectorId, Track
from zxemu.formats.disk.surface import sector_data

SECTOR_BYTES, SIZE_CODE = 256, 1
TRACK_SECTORS = 16
TRACK_BYTES = TRACK_SECTORS * SECTOR_BYTES
MOST_FILES = 128
MOST_FILE_SECTORS = 255
VOLUME_SECTOR = 8  # counted from 0, though the IDs count from 1
GEOMETRIES = {0x16: (80, 2), 0x17: (40, 2), 0x18: (80, 1), 0x19: (40, 1)}  # cylinders and sides
USUAL_TYPE = 0x16
USUAL_SECTORS = 80 * 2 * TRACK_SECTORS
DELETED = b"\1"  # in place of a name's first character

_MARK = 0x10
_INTERLEAVE = (1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15, 8, 16)
_GAP_BYTES = 60
_VOLUME = struct.Struct("<225sBBBBHB12sB8s3s")
_ENTRY = struct.Struct("<8scHHBBB")
ENTRY_BYTES = _ENTRY.size


class Volume(NamedTuple):
    unused: bytes = b""
    free_sector: int = 0  # with free_track, where the next file goes
    free_track: int = 1
    type: int = USUAL_TYPE
    files: int = 0  # with the deleted ones
    free_sectors: int = USUAL_SECTORS - TRACK_SECTORS
    mark: int = _MARK
    password: bytes = b"\0\0" + b" " * 9
    deleted_files: int = 0
    label: bytes = b" " * 8
    spare: bytes = b""

    @classmethod
    def parse(cls, sector: bytes) -> Self:
        return cls(*_VOLUME.unpack(sector))

    def encode(self) -> bytes:
        return _VOLUME.pack(*self)

    @property
    def is_trdos(self) -> bool:
        return self.mark == _MARK and self.type in GEOMETRIES

    @property
    def geometry(self) -> tuple[int, int]:
        return GEOMETRIES[self.type if self.is_trdos else USUAL_TYPE]


class Entry(NamedTuple):
    name: bytes
    type: bytes  # B for BASIC, C for code, D for an array
    start: int  # the address of code; the length of a program with its variables
    length: int  # of a program, without its variables
    sectors: int
    first_sector: int = 0
    first_track: int = 0

    @classmethod
    def parse(cls, data: bytes) -> Self:
        return cls(*_ENTRY.unpack(data.ljust(ENTRY_BYTES, b"\0")))

    def encode(self) -> bytes:
        return _ENTRY.pack(*self)

    @property
    def is_deleted(self) -> bool:
        return self.name.startswith(DELETED)

    @property
    def span(self) -> range:
        """Its sectors, counted from the start of the disk."""
        first = self.first_track * TRACK_SECTORS + self.first_sector
        return range(first, first + self.sectors)

    def at(self, sector: int) -> Self:
        first_track, first_sector = divmod(sector, TRACK_SECTORS)
        return self._replace(first_track=first_track, first_sector=first_sector)


def entries_in(system_track: bytes) -> list[Entry]:
    """With the deleted ones. A name that starts with 0 ends the catalogue."""
    entries = []
    for start in range(0, MOST_FILES * ENTRY_BYTES, ENTRY_BYTES):
        if not system_track[start]:
            break
        entries.append(Entry.parse(system_track[start : start + ENTRY_BYTES]))
    return entries


def volume_in(image: bytes) -> Volume:
    start = VOLUME_SECTOR * SECTOR_BYTES
    return Volume.parse(image[start : start + SECTOR_BYTES].ljust(SECTOR_BYTES, b"\0"))


def system_track(entries: list[Entry], volume: Volume) -> bytes:
    catalogue = b"".join(entry.encode() for entry in entries)
    return (catalogue.ljust(MOST_FILES * ENTRY_BYTES, b"\0") + volume.encode()).ljust(
        TRACK_BYTES, b"\0"
    )


def is_system_track(track: Track) -> bool:
    sector = sector_data(track, VOLUME_SECTOR + 1, SECTOR_BYTES)
    return sector is not None and Volume.parse(sector).is_trdos


def formatted_track(place: Place, data: bytes) -> Track:
    """As FORMAT makes it, which writes side 0 in the IDs of both sides."""
    return _track_holding(place, data) if data.strip(b"\0") else empty_track(place)


@cache  # most of most disks is empty
def empty_track(place: Place) -> Track:
    return _track_holding(place, b"")


def _track_holding(place: Place, data: bytes) -> Track:
    data = data.ljust(TRACK_BYTES, b"\0")
    sectors = (
        Sector(
            SectorId(place.cylinder, 0, number, SIZE_CODE),
            (data[(number - 1) * SECTOR_BYTES : number * SECTOR_BYTES],),
        )
        for number in _INTERLEAVE
    )
    return Track(tuple(sectors), _GAP_BYTES, filler=0)
