"""The .dsk file: a header, then each track's list of sectors followed by their data.

In the standard form all tracks take the same room, as do all the sectors of a track. The extended
form gives the length of each, so it can hold an unformatted track or a weak sector.
"""

import struct

from zxemu.formats.disk import trdos_layout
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
from zxemu.formats.disk.surface import claimed_bytes, places, where
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.text import count_of

_STANDARD, _EXTENDED = b"MV - CPC", b"EXTENDED"
_FULL_SIGNATURE = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n"
_TRACK_SIGNATURE = b"Track-Info"
_PAGE_BYTES = 256  # headers and tracks are whole pages
_MOST_TRACK_PAGES = 255
_HEADER = struct.Struct("<34s14sBBH")  # signature, creator, cylinders, sides, bytes in a track
# Signature, cylinder, side, data rate, recording mode, size code, sectors, gap, filler.
_TRACK_HEADER = struct.Struct("<16s8B")
_SECTOR_HEADER = struct.Struct("<4BBBH")  # ID, the controller's ST1 and ST2, bytes stored
_DOUBLE_DENSITY_RATE, _FM, _MFM = 1, 1, 2
_LONG_SECTOR_CODE, _LONG_SECTOR_BYTES = 6, 0x1800  # no more of an 8K sector fits on a track

# What a uPD765 reported when the sector was read.
_NO_MARK, _CRC_ERROR, _DELETED_MARK = 0x01, 0x20, 0x40


def read_dsk(data: bytes) -> Disk:
    if not data.startswith((_STANDARD, _EXTENDED)):
        raise fault("is not a .dsk file: it does not start as one, nor as anything else.")
    if len(data) < _PAGE_BYTES:
        raise damaged("it is cut off inside its header")
    _, _, cylinders, sides, track_bytes = _HEADER.unpack_from(data)
    if sides not in (1, 2) or not cylinders:
        raise damaged(f"it claims {count_of(cylinders, 'cylinder')} and {count_of(sides, 'side')}")
    is_extended = data.startswith(_EXTENDED)
    sizes = [pages * _PAGE_BYTES for pages in data[_HEADER.size : _PAGE_BYTES]]
    if not is_extended:
        sizes = [track_bytes] * cylinders * sides
    tracks, incomplete, offset = {}, [], _PAGE_BYTES
    for place, size in zip(places(cylinders, sides), sizes, strict=False):
        track, is_whole = _read_track(data[offset : offset + size], is_extended, place)
        offset += size
        if size and not is_whole:
            incomplete.append(place)
        if track.sectors:
            tracks[place] = track
    if incomplete and not tracks:
        raise damaged("none of its tracks can be read")
    if any(place.cylinder >= MOST_CYLINDERS for place in tracks):
        raise fault(f"has more than the limit of {MOST_CYLINDERS} cylinders.")
    if incomplete:
        count, first = count_of(len(incomplete), "track"), where(incomplete[0])
        warn(f"lacks all or part of {count}, starting at {first}. Kept what is there.")
    return Disk(_system_of(tracks.get(Place(0, 0))), min(cylinders, MOST_CYLINDERS), sides, tracks)


def _system_of(first_track: Track | None) -> System:
    is_trdos = first_track is not None and trdos_layout.is_system_track(first_track)
    return System.BETA if is_trdos else System.PLUS_3


def _read_track(data: bytes, is_extended: bool, place: Place) -> tuple[Track, bool]:
    """The track, and whether all of it was there."""
    if len(data) < _PAGE_BYTES or not data.startswith(_TRACK_SIGNATURE):
        return Track(), False
    *_, mode, size_code, count, gap_bytes, filler = _TRACK_HEADER.unpack_from(data)
    if count > MOST_SECTORS:
        raise fault(f"has more than the limit of {MOST_SECTORS} sectors at {where(place)}.")
    if is_extended and mode == _FM and count:
        warn("has a single-density track, which is taken as double density.")
    list_end = _TRACK_HEADER.size + count * _SECTOR_HEADER.size
    if list_end > len(data):
        return Track(), False
    sectors, offset = [], _pages(list_end) * _PAGE_BYTES
    for *fields, st1, st2, stored_bytes in _SECTOR_HEADER.iter_unpack(
        data[_TRACK_HEADER.size : list_end]
    ):
        sector_id = SectorId(*fields)
        if not is_extended:  # some programs leave the track's size code at 0
            stored_bytes = _standard_bytes(size_code or sector_id.size_code)
        stored = data[offset : offset + stored_bytes]
        offset += stored_bytes
        oddities = _oddities(st1, st2)
        if len(stored) < stored_bytes:  # so that the guest is not given half a sector as good
            oddities |= Oddity.BAD_DATA_CRC if stored else Oddity.NO_DATA
        size = claimed_bytes(sector_id.size_code)
        readings = _readings(stored, size) if is_extended else (stored[:size],)
        sectors.append(Sector(sector_id, readings, oddities))
    return Track(tuple(sectors), gap_bytes, filler), offset <= len(data)


def _pages(size_bytes: int) -> int:
    return -(-size_bytes // _PAGE_BYTES)


def _standard_bytes(size_code: int) -> int:
    return _LONG_SECTOR_BYTES if size_code == _LONG_SECTOR_CODE else claimed_bytes(size_code)


def _readings(stored: bytes, size_bytes: int) -> tuple[bytes, ...]:
    """A weak sector is stored several times over."""
    if not stored or len(stored) % size_bytes:
        return (stored,)
    return tuple(stored[start : start + size_bytes] for start in range(0, len(stored), size_bytes))


def _oddities(st1: int, st2: int) -> Oddity:
    oddities = Oddity.DELETED if st2 & _DELETED_MARK else Oddity.NONE
    if st2 & _CRC_ERROR:
        oddities |= Oddity.BAD_DATA_CRC
    elif st1 & _CRC_ERROR:
        oddities |= Oddity.BAD_ID_CRC
    return oddities | Oddity.NO_DATA if st2 & _NO_MARK else oddities


def _status(oddities: Oddity) -> tuple[int, int]:
    st1 = st2 = _NO_MARK if Oddity.NO_DATA in oddities else 0
    if Oddity.BAD_ID_CRC in oddities:  # the controller never gets as far as the data
        st1 |= _CRC_ERROR
    elif Oddity.BAD_DATA_CRC in oddities:
        st1, st2 = st1 | _CRC_ERROR, st2 | _CRC_ERROR
    return st1, st2 | (_DELETED_MARK if Oddity.DELETED in oddities else 0)


def write_dsk(disk: Disk) -> bytes:
    """In the extended form."""
    if disk.cylinders > MOST_CYLINDERS:
        raise fault(f"the disk has more than the limit of {MOST_CYLINDERS} cylinders.")
    if _system_of(disk.tracks.get(Place(0, 0))) != disk.system:
        warn(".dsk does not say what a disk is for, and this one will open on another machine.")
    tracks = [_track_data(disk.track(at), at) for at in places(disk.cylinders, disk.sides)]
    header = _HEADER.pack(_FULL_SIGNATURE, b"zxemu", disk.cylinders, disk.sides, 0)
    sizes = bytes(len(track) // _PAGE_BYTES for track in tracks)
    return _padded(header + sizes) + b"".join(tracks)


def _track_data(track: Track, place: Place) -> bytes:
    """An unformatted one has a header too, since libdsk takes a size of 0 for damage."""
    stored = [_sector_data(sector, place) for sector in track.sectors]
    list_bytes = _TRACK_HEADER.size + len(stored) * _SECTOR_HEADER.size
    pages = _pages(list_bytes) + _pages(sum(map(len, stored)))
    if len(stored) > MOST_SECTORS or pages > _MOST_TRACK_PAGES:
        raise fault(f".dsk cannot hold as much as there is at {where(place)}.")
    size_code = max((sector.id.size_code for sector in track.sectors), default=0)
    fields = (_DOUBLE_DENSITY_RATE, _MFM, size_code, len(stored), track.gap_bytes, track.filler)
    header = _TRACK_HEADER.pack(_TRACK_SIGNATURE + b"\r\n", *place, *fields)
    for sector, data in zip(track.sectors, stored, strict=True):
        header += _SECTOR_HEADER.pack(*sector.id, *_status(sector.oddities), len(data))
    return _padded(header) + _padded(b"".join(stored))


def _sector_data(sector: Sector, place: Place) -> bytes:
    size_bytes, data = claimed_bytes(sector.id.size_code), b"".join(sector.readings)
    if _readings(data, size_bytes) == (sector.readings or (b"",)):
        return data
    what = f"sector {sector.id.number} at {where(place)}"
    if len(sector.readings) > 1:
        raise fault(f".dsk cannot hold {what}: it is weak, and not the size that it claims.")
    warn(f".dsk loses what lies beyond the end of {what}.")  # or it would be taken for weak
    return data[:size_bytes]


def _padded(data: bytes) -> bytes:
    return data.ljust(_pages(len(data)) * _PAGE_BYTES, b"\0")
