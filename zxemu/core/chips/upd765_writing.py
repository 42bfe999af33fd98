"""What the uPD765 records, a cell at a time: a sector's data, or a whole track."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.drive import (
    CRC_AFTER_SYNCS,
    DATA_MARK,
    DELETED_MARK,
    GAP,
    ID_MARK,
    INDEX_MARK,
    INDEX_SYNC,
    SYNC,
    angle_at,
    crc_after,
    write_cell,
)
from zxemu.core.chips.upd765_state import (
    DOUBLE_DENSITY,
    FORMATTING_END,
    FORMATTING_SECTOR,
    OVERRUN,
    WRITE_DELETED,
    Upd765,
    begin_stage,
    bytes_to_transfer,
    call_for_byte,
    check_for_overrun,
    fail,
    finish,
    sector_bytes,
)

# A field is 12 zeros, 3 syncs, a mark, its contents and a CRC.
_FIRST_SYNC, _MARK, _CONTENTS, _FRAME_CELLS = 12, 15, 16, 18
_ID_BYTES = 4
_GAP_AFTER_INDEX, _GAP_BEFORE_SECTORS, _GAP_AFTER_ID = 80, 50, 22  # in cells


@inline
def _record(chip: Upd765, cell: int) -> None:
    """Single density is not kept: it leaves a track on which nothing can be found."""
    write_cell(chip.drive, chip.tick, cell if chip.options & DOUBLE_DENSITY else GAP)


@compiled
def _record_field(chip: Upd765, at: int, mark: int, length: int, given: int, filler: int) -> None:
    """Its cell number `at`. The CPU gives the first of its bytes, and the rest are the filler."""
    check_for_overrun(chip)
    if at < _MARK:
        chip.crc = CRC_AFTER_SYNCS
        _record(chip, 0 if at < _FIRST_SYNC else SYNC)
        return
    if at == _MARK:
        byte = mark
    elif at < _CONTENTS + length:
        byte = chip.data if at < _CONTENTS + given else filler
    else:
        byte = chip.crc >> 8  # taking that in brings the other half up
    chip.crc = crc_after(chip.crc, byte)
    _record(chip, byte)
    if at < _MARK + given:
        call_for_byte(chip)


@inline
def write_data_field(chip: Upd765) -> bool:
    """Returns whether that was its last cell."""
    at, length = chip.position - _GAP_AFTER_ID, sector_bytes(chip)
    chip.position += 1
    if at >= 0:
        mark = DELETED_MARK if chip.command == WRITE_DELETED else DATA_MARK
        _record_field(chip, at, mark, length, bytes_to_transfer(chip), 0)
    return at + 1 >= _FRAME_CELLS + length


@inline
def format_start(chip: Upd765) -> None:
    at = chip.position - _GAP_AFTER_INDEX
    chip.position += 1
    if at < 0 or at > _MARK:
        _record(chip, GAP)
    else:
        _record(chip, 0 if at < _FIRST_SYNC else INDEX_SYNC if at < _MARK else INDEX_MARK)
    if at >= _MARK + _GAP_BEFORE_SECTORS:
        begin_stage(chip, FORMATTING_SECTOR)


@inline
def format_sector(chip: Upd765) -> None:
    at, length = chip.position, sector_bytes(chip)
    in_data = at - (_FRAME_CELLS + _ID_BYTES + _GAP_AFTER_ID)
    chip.position += 1
    if at < _FRAME_CELLS + _ID_BYTES:
        _record_field(chip, at, ID_MARK, _ID_BYTES, _ID_BYTES, 0)
    elif 0 <= in_data < _FRAME_CELLS + length:
        _record_field(chip, in_data, DATA_MARK, length, 0, chip.last_parameter)
    else:
        _record(chip, GAP)
    if chip.st1 & OVERRUN:
        fail(chip, 0, 0)
    elif in_data + 1 >= _FRAME_CELLS + length + chip.gap_bytes:
        chip.sectors_done = (chip.sectors_done + 1) & 0xFF
        is_last = chip.sectors_done == chip.last_number
        begin_stage(chip, FORMATTING_END if is_last else FORMATTING_SECTOR)


@inline
def format_end(chip: Upd765) -> None:
    if angle_at(chip.drive, chip.tick):
        _record(chip, GAP)
    else:
        finish(chip, 0)
