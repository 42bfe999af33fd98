"""The .trd file: the sectors of a TR-DOS disk in order, and nothing else."""

from zxemu.formats.disk.contents import MOST_CYLINDERS, Disk, Place, System, Track
from zxemu.formats.disk.surface import places, where
from zxemu.formats.disk.trdos_layout import (
    SECTOR_BYTES,
    SIZE_CODE,
    TRACK_BYTES,
    TRACK_SECTORS,
    VOLUME_SECTOR,
    empty_track,
    formatted_track,
    volume_in,
)
from zxemu.formats.faults import fault, warn
from zxemu.formats.text import count_of

_SIDE_BYTES = MOST_CYLINDERS * TRACK_BYTES
_USE_DSK = "Write a .dsk instead."


def is_trd(data: bytes) -> bool:
    is_long_enough = len(data) >= (VOLUME_SECTOR + 1) * SECTOR_BYTES
    return is_long_enough and volume_in(data).is_trdos


def read_trd(data: bytes) -> Disk:
    """What a short file leaves out is formatted and empty. A long one has more cylinders."""
    if not is_trd(data) and (len(data) % TRACK_BYTES or not data):
        raise fault("is not a .trd disk image: it has neither a catalogue nor whole tracks.")
    if data[2 * _SIDE_BYTES :].strip(b"\0"):
        raise fault(f"has more than the limit of {MOST_CYLINDERS} cylinders.")
    data = data[: 2 * _SIDE_BYTES]
    if len(data) % SECTOR_BYTES:
        warn("ends in the middle of a sector. Kept what is there.")
    cylinders, sides = _geometry(data)
    tracks = {
        place: formatted_track(place, data[index * TRACK_BYTES : (index + 1) * TRACK_BYTES])
        for index, place in enumerate(places(cylinders, sides))
    }
    return Disk(System.BETA, cylinders, sides, tracks)


def _geometry(data: bytes) -> tuple[int, int]:
    cylinders, sides = volume_in(data).geometry
    if len(data) > _SIDE_BYTES:
        sides = 2
    return max(cylinders, -(-len(data) // (sides * TRACK_BYTES))), sides


def write_trd(disk: Disk, suffix: str = ".trd") -> bytes:
    if disk.system != System.BETA:
        raise fault(f"{suffix} holds only TR-DOS disks, and this is a +3's. {_USE_DSK}")
    if disk.cylinders > MOST_CYLINDERS:
        raise fault(f"the disk has more than the limit of {MOST_CYLINDERS} cylinders.")
    tracks = {
        place: _track_data(track, place, suffix)
        for place, track in disk.tracks.items()
        if track.sectors
    }
    cylinders, sides = volume_in(tracks.get(Place(0, 0), b"")).geometry
    if disk.sides > sides:  # only its length can tell a reader that it has a second side
        cylinders, sides = max(cylinders, MOST_CYLINDERS // 2 + 1), 2
    if unformatted := sum(place not in tracks for place in places(disk.cylinders, disk.sides)):
        warn(f"{suffix} makes {count_of(unformatted, 'unformatted track')} into empty ones.")
    every_place = places(max(cylinders, disk.cylinders), sides)
    return b"".join(tracks.get(place, bytes(TRACK_BYTES)) for place in every_place)


def _track_data(track: Track, place: Place, suffix: str) -> bytes:
    if track == empty_track(place):
        return bytes(TRACK_BYTES)
    sectors = sorted(track.sectors, key=lambda sector: sector.id.number)
    is_usual = len(sectors) == TRACK_SECTORS and all(
        sector.id in ((place.cylinder, side, number, SIZE_CODE) for side in (0, place.side))
        and [len(reading) for reading in sector.readings] == [SECTOR_BYTES]
        and not sector.oddities
        for number, sector in enumerate(sectors, 1)
    )
    if not is_usual:
        problem = f"the track at {where(place)}, which is not 16 sound sectors of 256 bytes"
        raise fault(f"{suffix} cannot hold {problem}. {_USE_DSK}")
    return b"".join(sector.readings[0] for sector in sectors)
