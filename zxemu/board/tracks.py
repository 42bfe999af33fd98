"""A track's sectors as the cells that pass a drive's head, and back. The layout is IBM's."""

from binascii import crc_hqx
from itertools import pairwise

import numpy as np

from zxemu.core.chips.drive import (
    CRC_AFTER_SYNCS,
    DATA_MARK,
    DELETED_MARK,
    GAP,
    ID_MARK,
    INDEX_MARK,
    INDEX_SYNC,
    MOST_CELLS,
    SYNC,
    TRACK_CELLS,
    WEAK,
)
from zxemu.core.records import Array
from zxemu.formats.disk.contents import MOST_SECTORS, Oddity, Sector, SectorId, Track
from zxemu.formats.disk.surface import claimed_bytes

_ZEROS = [0] * 12  # on which a controller finds the beat
_LEAD_IN = [*[GAP] * 80, *_ZEROS, *[INDEX_SYNC] * 3, INDEX_MARK, *[GAP] * 50]
_BEFORE_MARK = [*_ZEROS, *[SYNC] * 3]
_AFTER_ID = [GAP] * 22
_ID_CELLS, _CRC_CELLS = 7, 2  # the first with its mark and CRC
_FURTHEST_DATA_MARK_CELLS = 50  # from the ID's


def cells_of(track: Track, reading: int) -> Array:
    """With the gaps narrowed if the sectors would not fit otherwise."""
    sectors = [_sector_cells(sector, reading, track.filler) for sector in track.sectors]
    spare = TRACK_CELLS - len(_LEAD_IN) - sum(map(len, sectors))
    gap = [GAP] * max(1, min(track.gap_bytes, spare // max(len(sectors), 1)))
    cells = _LEAD_IN.copy() if sectors else []
    for sector in sectors:
        cells += sector + gap
    return np.array(cells[:MOST_CELLS] + [GAP] * (TRACK_CELLS - len(cells)), np.uint16)


def track_of(cells: Array, before: Track, reading: int) -> Track:
    """What `before` has become. Its untouched sectors keep what cells cannot show."""
    found, gap_bytes = _read(cells)
    as_laid, laid_gap_bytes = _read(cells_of(before, reading))
    if len(found) == len(as_laid) == len(before.sectors):
        versions = zip(found, as_laid, before.sectors, strict=True)
        found = [old if new == laid else new for new, laid, old in versions]
    if gap_bytes == laid_gap_bytes:
        gap_bytes = before.gap_bytes
    return Track(tuple(found), gap_bytes, before.filler)


def _field(mark: int, data: bytes, is_bad: bool) -> list[int]:
    crc = crc_hqx(bytes([mark & 0xFF]) + data, CRC_AFTER_SYNCS) ^ (0xFFFF if is_bad else 0)
    return [*_BEFORE_MARK, mark, *data, *crc.to_bytes(_CRC_CELLS)]


def _sector_cells(sector: Sector, reading: int, filler: int) -> list[int]:
    readings, oddities = sector.readings, sector.oddities
    size = claimed_bytes(sector.id.size_code)
    cells = _field(ID_MARK, bytes(sector.id), Oddity.BAD_ID_CRC in oddities) + _AFTER_ID
    if Oddity.NO_DATA in oddities or not readings:
        return cells
    data, is_bad = readings[reading % len(readings)], Oddity.BAD_DATA_CRC in oddities
    if not is_bad and size < TRACK_CELLS:  # otherwise a short one runs on into what follows
        data = data.ljust(size, bytes([filler]))
    mark = DELETED_MARK if Oddity.DELETED in oddities else DATA_MARK
    cells += _field(mark | (WEAK if len(readings) > 1 else 0), data[:size], is_bad)
    return cells + list(data[size + _CRC_CELLS :])


def _read(cells: Array) -> tuple[list[Sector], int]:
    """The sectors, and the gap after the first."""
    data = cells.astype(np.uint8).tobytes()
    marks: list[int] = (np.flatnonzero((cells[:-1] == SYNC) & (cells[1:] != SYNC)) + 1).tolist()
    starts = [at for at in marks if data[at] == ID_MARK and at + _ID_CELLS <= len(data)]
    following = dict(pairwise(marks))
    sectors, gaps = [], []
    for start, end in pairwise([*starts[:MOST_SECTORS], len(data) + len(_BEFORE_MARK)]):
        sector_id = SectorId(*data[start + 1 : start + 5])
        is_bad = crc_hqx(data[start : start + _ID_CELLS], CRC_AFTER_SYNCS)
        oddities = Oddity.BAD_ID_CRC if is_bad else Oddity.NONE
        at, size = following.get(start, end), claimed_bytes(sector_id.size_code)
        room = data[at : end - len(_BEFORE_MARK)]
        if at - start > _FURTHEST_DATA_MARK_CELLS or not room or room[0] & 0xFC != DELETED_MARK:
            sectors.append(Sector(sector_id, (b"",), oddities | Oddity.NO_DATA))
            continue
        field = room[: 1 + size + _CRC_CELLS]
        if field[0] == DELETED_MARK:
            oddities |= Oddity.DELETED
        if len(field) < 1 + size + _CRC_CELLS or crc_hqx(field, CRC_AFTER_SYNCS):
            oddities |= Oddity.BAD_DATA_CRC
        sectors.append(Sector(sector_id, (field[1 : 1 + size],), oddities))
        gaps.append(len(room) - len(field))
    return sectors, min(gaps[0], 0xFF) if gaps else GAP
