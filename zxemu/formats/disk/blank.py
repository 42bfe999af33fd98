"""Disks as they are after FORMAT."""

from zxemu.formats.disk.contents import Disk, Sector, SectorId, System, Track
from zxemu.formats.disk.surface import claimed_bytes, places
from zxemu.formats.disk.trd import read_trd
from zxemu.formats.disk.trdos_layout import Volume, system_track

_PLUS_3_CYLINDERS, _PLUS_3_SECTORS, _PLUS_3_SIZE_CODE = 40, 9, 2
_PLUS_3_GAP_BYTES, _PLUS_3_FILLER = 0x52, 0xE5


def blank_disk(system: System) -> Disk:
    """173K free on one side for a +3, or 636K on two for TR-DOS."""
    if system == System.BETA:
        return read_trd(system_track([], Volume()))
    # +3DOS takes a first sector that is all filler to mean its own format.
    empty = (bytes([_PLUS_3_FILLER]) * claimed_bytes(_PLUS_3_SIZE_CODE),)
    tracks = {}
    for place in places(_PLUS_3_CYLINDERS, 1):
        ids = (SectorId(*place, n + 1, _PLUS_3_SIZE_CODE) for n in range(_PLUS_3_SECTORS))
        sectors = tuple(Sector(each, empty) for each in ids)
        tracks[place] = Track(sectors, _PLUS_3_GAP_BYTES, _PLUS_3_FILLER)
    return Disk(system, _PLUS_3_CYLINDERS, 1, tracks)
