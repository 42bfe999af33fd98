"""A disk in a state file, in a form that loses nothing. docs/state-file.md describes it."""

import struct
from io import BytesIO
from typing import Any

from zxemu.board.sections import require
from zxemu.formats.disk.contents import (
    MOST_CYLINDERS,
    MOST_SECTORS,
    Disk,
    Oddity,
    Place,
    Sector,
    SectorId,
    System,
    Track,
)
from zxemu.formats.snapshot.packing import pack, unpack

_DISK = struct.Struct("<BBB")  # cylinders, sides, tracks
_TRACK = struct.Struct("<BBBBB")  # cylinder, side, gap, filler, sectors
_SECTOR = struct.Struct("<4sBHI")  # ID, oddities, readings, the length of each
_MOST_BYTES = 16 << 20
_MOST_READINGS = 512


def pack_disk(disk: Disk) -> str:
    parts = [_DISK.pack(disk.cylinders, disk.sides, len(disk.tracks))]
    for place, track in sorted(disk.tracks.items()):
        parts.append(_TRACK.pack(*place, track.gap_bytes, track.filler, len(track.sectors)))
        for sector_id, readings, oddities in track.sectors:
            length = len(readings[0]) if readings else 0
            parts += [_SECTOR.pack(bytes(sector_id), oddities, len(readings), length), *readings]
    return pack(b"".join(parts))


def unpack_disk(text: Any, system: System) -> Disk:
    """Raises ValueError."""
    stream = BytesIO(unpack(text, _MOST_BYTES))

    def take(count: int) -> bytes:
        require(len(data := stream.read(count)) == count, "its disk is cut off")
        return data

    def take_sector() -> Sector:
        sector_id, oddities, count, length = _SECTOR.unpack(take(_SECTOR.size))
        require(count <= _MOST_READINGS, "a sector of its disk has too many readings")
        readings = tuple(take(length) for _ in range(count))
        return Sector(SectorId(*sector_id), readings, Oddity(oddities & 0x0F))

    cylinders, sides, track_count = _DISK.unpack(take(_DISK.size))
    require(cylinders <= MOST_CYLINDERS and 1 <= sides <= 2, "its disk has no possible shape")
    tracks = {}
    for _ in range(track_count):
        cylinder, side, gap_bytes, filler, count = _TRACK.unpack(take(_TRACK.size))
        require(cylinder < cylinders and side < sides and count <= MOST_SECTORS)
        sectors = tuple(take_sector() for _ in range(count))
        tracks[Place(cylinder, side)] = Track(sectors, gap_bytes, filler)
    return Disk(system, cylinders, sides, tracks)
