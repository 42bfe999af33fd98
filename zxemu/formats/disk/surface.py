"""Finding and replacing sectors, as the file formats and the filing systems need to."""

from zxemu.formats.disk.contents import Disk, Oddity, Place, Sector, Track
from zxemu.formats.faults import fault

_LARGEST_SIZE_CODE = 8  # a controller takes any higher one for this
_UNREADABLE = Oddity.BAD_DATA_CRC | Oddity.BAD_ID_CRC | Oddity.NO_DATA


def claimed_bytes(size_code: int) -> int:
    return 128 << min(size_code, _LARGEST_SIZE_CODE)


def places(cylinders: int, sides: int) -> list[Place]:
    """From the rim inwards, taking the sides in turn."""
    return [Place(cylinder, side) for cylinder in range(cylinders) for side in range(sides)]


def where(place: Place) -> str:
    return f"cylinder {place.cylinder}, side {place.side}"


def sector_data(track: Track, number: int, size_bytes: int) -> bytes | None:
    """None unless the track has a sector of this number and size that reads without error."""
    sector = _numbered(track, number)
    if sector is None or sector.oddities & _UNREADABLE or not sector.readings:
        return None
    data = sector.readings[0][:size_bytes]
    return data if len(data) == size_bytes == claimed_bytes(sector.id.size_code) else None


def with_sector_data(disk: Disk, place: Place, number: int, data: bytes) -> Disk:
    track = disk.track(place)
    if sector_data(track, number, len(data)) is None:
        raise fault(f"sector {number} at {where(place)} is missing or damaged.")
    old = _numbered(track, number)
    sectors = tuple(Sector(each.id, (data,)) if each is old else each for each in track.sectors)
    return disk.with_track(place, track._replace(sectors=sectors))


def _numbered(track: Track, number: int) -> Sector | None:
    return next((sector for sector in track.sectors if sector.id.number == number), None)
