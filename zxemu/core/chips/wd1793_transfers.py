"""What the WD1793 does with each cell that passes the head. It follows the data sheet's charts."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.drive import (
    CRC_AFTER_SYNCS,
    DATA_MARK,
    DELETED_MARK,
    ID_MARK,
    INDEX_SYNC,
    SYNC,
    WEAK,
    cell_at,
    crc_after,
    is_mark_at,
    vary_weak_sectors,
    write_cell,
)
from zxemu.core.chips.wd1793_state import (
    AWAITING_DATA,
    AWAITING_INDEX,
    COMPARES_SIDE,
    CRC_ERROR,
    DELETED,
    LOST_DATA,
    MARKS_DELETED,
    MULTIPLE,
    NOT_FOUND,
    READ_ADDRESS,
    READ_SECTOR,
    READING_DATA,
    READING_ID,
    READING_TRACK,
    SEARCHING,
    SECOND_SIDE,
    SINGLE_DENSITY,
    WRITE_SECTOR,
    WRITE_TRACK,
    WRITING_DATA,
    WRITING_TRACK,
    Wd1793,
    enter,
    finish,
    is_spinning,
)
from zxemu.core.computer import Computer

_SEARCH_INDEX_PULSES = 5
_ID_BYTES, _CRC_BYTES = 4, 2
# In cells after an ID.
_FIRST_REQUEST_CELL, _WRITE_GATE_CELL, _FIRST_SYNC_CELL, _MARK_CELL = 2, 22, 34, 37
_LAST_MARK_CELL = 43
_FIRST_BYTE_CELLS = 3  # the least time that Write Track gives for its first byte
# What these bytes stand for in Write Track.
_WRITES_SYNC, _WRITES_INDEX_SYNC, _WRITES_CRC = 0xF5, 0xF6, 0xF7


@inline
def _is_readable(chip: Wd1793) -> bool:
    return is_spinning(chip) and not chip.inputs & SINGLE_DENSITY


@inline
def _write(chip: Wd1793, cell: int) -> None:
    if is_spinning(chip):
        write_cell(chip.drive, chip.tick, cell if _is_readable(chip) else 0)
    chip.crc = CRC_AFTER_SYNCS if cell == SYNC else crc_after(chip.crc, cell & 0xFF)


@inline
def _give(chip: Wd1793, byte: int) -> None:
    if chip.requests_data:
        chip.errors |= LOST_DATA
    chip.data, chip.requests_data = byte, 1


@inline
def _take(chip: Wd1793, wants_more: bool) -> int:
    is_late, chip.requests_data = chip.requests_data, wants_more
    if is_late:
        chip.errors |= LOST_DATA
    return 0 if is_late else chip.data


@inline
def _sector_bytes(chip: Wd1793) -> int:
    return 128 << (chip.sector_id & 3)


@inline
def start_search(chip: Wd1793) -> None:
    chip.index_pulses = 0
    enter(chip, SEARCHING)


@inline
def _start_field(chip: Wd1793, stage: int, mark: int) -> None:
    chip.crc = crc_after(CRC_AFTER_SYNCS, mark)
    enter(chip, stage)


@inline
def _is_wanted(chip: Wd1793) -> bool:
    track, side, sector = chip.sector_id >> 24, chip.sector_id >> 16 & 1, chip.sector_id >> 8 & 0xFF
    if chip.command < READ_SECTOR:
        return track == chip.track
    is_on_side = not chip.command & COMPARES_SIDE or (side != 0) == (
        chip.command & SECOND_SIDE != 0
    )
    return track == chip.track and sector == chip.sector and is_on_side


@inline
def _read_id(chip: Wd1793, byte: int) -> None:
    chip.crc = crc_after(chip.crc, byte)
    if chip.count <= _ID_BYTES:
        chip.sector_id = (chip.sector_id << 8 | byte) & 0xFFFFFFFF
    if chip.command >= READ_ADDRESS:
        if chip.count <= _ID_BYTES + _CRC_BYTES:
            _give(chip, byte)
            if chip.count == _ID_BYTES + _CRC_BYTES and chip.crc:
                chip.errors |= CRC_ERROR
        else:  # a cell later, so that the last byte can be taken
            chip.sector = chip.sector_id >> 24
            finish(chip, 0)
    elif chip.count >= _ID_BYTES + _CRC_BYTES:
        _judge_id(chip)


@inline
def _judge_id(chip: Wd1793) -> None:
    if not _is_wanted(chip):
        enter(chip, SEARCHING)
    elif chip.crc:
        chip.errors |= CRC_ERROR
        enter(chip, SEARCHING)
    else:
        chip.errors &= ~CRC_ERROR
        if chip.command < READ_SECTOR:
            finish(chip, 0)
        else:
            enter(chip, AWAITING_DATA if chip.command < WRITE_SECTOR else WRITING_DATA)


@inline
def _await_data(chip: Wd1793, cell: int, is_mark: bool) -> None:
    mark = cell & 0xFF
    if is_mark and DELETED_MARK <= mark <= DATA_MARK:
        chip.errors = chip.errors & ~DELETED | (0 if mark & 2 else DELETED)
        chip.is_sector_weak = cell & WEAK != 0
        _start_field(chip, READING_DATA, mark)
    elif chip.count >= _LAST_MARK_CELL:
        enter(chip, SEARCHING)


@inline
def _end_sector(chip: Wd1793) -> None:
    if chip.command & MULTIPLE:
        chip.sector = (chip.sector + 1) & 0xFF
        start_search(chip)
    else:
        finish(chip, 0)


@inline
def _read_data(z: Computer, chip: Wd1793, byte: int) -> None:
    chip.crc = crc_after(chip.crc, byte)
    if chip.count <= _sector_bytes(chip):
        _give(chip, byte)
    elif chip.count >= _sector_bytes(chip) + _CRC_BYTES:
        if chip.is_sector_weak:
            vary_weak_sectors(z, chip.drive)
        if chip.crc:
            finish(chip, CRC_ERROR)
        else:
            _end_sector(chip)


@inline
def _write_data(chip: Wd1793) -> None:
    cell = chip.count - 1
    bytes_left = _MARK_CELL + 1 + _sector_bytes(chip) - cell
    if cell < _WRITE_GATE_CELL:
        chip.requests_data |= cell == _FIRST_REQUEST_CELL
    elif cell == _WRITE_GATE_CELL and chip.requests_data:
        finish(chip, LOST_DATA)
    elif bytes_left >= -_CRC_BYTES:
        _write(chip, _sector_cell(chip, cell, bytes_left))
    else:
        _end_sector(chip)


@inline
def _sector_cell(chip: Wd1793, cell: int, bytes_left: int) -> int:
    if cell < _MARK_CELL:
        return 0 if cell < _FIRST_SYNC_CELL else SYNC
    if cell == _MARK_CELL:
        return DELETED_MARK if chip.command & MARKS_DELETED else DATA_MARK
    if bytes_left > 0:
        return _take(chip, bytes_left > 1)
    # Writing the CRC's high byte shifts its low byte up.
    return chip.crc >> 8 if bytes_left > -_CRC_BYTES else 0xFF


@inline
def _track_cell(chip: Wd1793) -> int:
    if chip.owes_crc_byte:
        chip.owes_crc_byte = 0
        return chip.crc >> 8
    byte = _take(chip, True)
    if byte == _WRITES_CRC:
        chip.owes_crc_byte = 1
        return chip.crc >> 8
    return SYNC if byte == _WRITES_SYNC else INDEX_SYNC if byte == _WRITES_INDEX_SYNC else byte


@inline
def _start_track(chip: Wd1793) -> None:
    if chip.command < WRITE_TRACK:
        enter(chip, READING_TRACK)
    elif chip.count > _FIRST_BYTE_CELLS and chip.requests_data:
        finish(chip, LOST_DATA)
    elif chip.count > _FIRST_BYTE_CELLS:
        chip.owes_crc_byte = 0
        enter(chip, WRITING_TRACK)


@compiled
def pass_cell(z: Computer, chip: Wd1793, is_index: int) -> None:
    """In a stage from SEARCHING on. `count` includes this cell."""
    cell = cell_at(chip.drive, chip.tick) if _is_readable(chip) else 0
    byte, is_mark = cell & 0xFF, _is_readable(chip) and is_mark_at(chip.drive, chip.tick)
    if is_index and chip.stage == AWAITING_INDEX:
        _start_track(chip)
    elif is_index and chip.stage > AWAITING_INDEX:
        finish(chip, 0)

    if chip.stage == SEARCHING:
        if chip.index_pulses >= _SEARCH_INDEX_PULSES:
            finish(chip, NOT_FOUND)
        elif is_mark and byte == ID_MARK:
            _start_field(chip, READING_ID, byte)
    elif chip.stage == READING_ID:
        _read_id(chip, byte)
    elif chip.stage == AWAITING_DATA:
        _await_data(chip, cell, is_mark)
    elif chip.stage == READING_DATA:
        _read_data(z, chip, byte)
    elif chip.stage == WRITING_DATA:
        _write_data(chip)
    elif chip.stage == READING_TRACK:
        _give(chip, byte)
    elif chip.stage == WRITING_TRACK:
        _write(chip, _track_cell(chip))
