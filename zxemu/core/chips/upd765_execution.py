"""The uPD765's execution phase: what it does as each cell passes the head."""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.drive import (
    CRC_AFTER_SYNCS,
    DATA_MARK,
    DELETED_MARK,
    ID_MARK,
    WEAK,
    angle_at,
    cell_at,
    crc_after,
    is_mark_at,
    keep_busy,
    move_head,
    prepare_to_format,
    present_tick,
    vary_weak_sectors,
)
from zxemu.core.chips.upd765_state import (
    AWAITING_DATA,
    AWAITING_INDEX,
    BAD_CRC,
    BAD_CYLINDER,
    BAD_DATA_CRC,
    DOUBLE_DENSITY,
    END_OF_CYLINDER,
    FAILED,
    FORMAT,
    FORMATTING_SECTOR,
    FORMATTING_START,
    IDLE,
    MULTI_TRACK,
    NO_DATA_MARK,
    NO_MARK,
    NO_SECTOR,
    NOT_READY,
    OTHER_MARK,
    OVERRUN,
    READ_DELETED,
    READ_ID,
    READ_TRACK,
    READING,
    READING_ID,
    READY_CHANGED,
    SCAN_HIT,
    SCAN_UNMET,
    SEARCHING,
    SECOND_HEAD,
    SKIP,
    WRITING,
    WRONG_CYLINDER,
    Upd765,
    begin_stage,
    bytes_to_transfer,
    call_for_byte,
    check_for_overrun,
    fail,
    finish,
    is_ready,
    is_scan,
    is_write,
    sector_bytes,
)
from zxemu.core.chips.upd765_writing import (
    format_end,
    format_sector,
    format_start,
    write_data_field,
)
from zxemu.core.computer import Computer

_ID_BYTES, _CRC_BYTES = 4, 2
_FURTHEST_DATA_MARK_CELLS = 43  # after the ID
# Nine minutes. Only a scan that skips the same sectors for ever lasts so long unattended.
_LONGEST_CATCH_UP_TICKS = 1 << 24


@compiled
def catch_up(z: Computer, chip: Upd765) -> None:
    if chip.stage == IDLE:
        return
    present = present_tick(z)
    keep_busy(z, chip.drive)
    chip.tick = max(chip.tick, present - _LONGEST_CATCH_UP_TICKS)
    while chip.stage != IDLE and chip.tick < present and not chip.drive.awaits_track:
        _pass_cell(z, chip)
        chip.tick += 1


@inline
def choose_side(z: Computer, chip: Upd765) -> None:
    """The drive suits its disk, and one with a single head ignores the choice."""
    is_second = chip.unit_and_head & SECOND_HEAD != 0 and chip.drive.sides > 1
    move_head(z, chip.drive, chip.drive.cylinder, 1 if is_second else 0)


@inline
def begin_search(chip: Upd765) -> None:
    chip.index_pulses = chip.has_seen_id = chip.cylinder_faults = 0
    begin_stage(chip, SEARCHING)


@inline
def _pass_cell(z: Computer, chip: Upd765) -> None:
    stage = chip.stage
    if chip.is_disk_changed or not is_ready(chip, chip.tick):
        finish(chip, READY_CHANGED | NOT_READY)
    elif stage == AWAITING_INDEX:
        _await_index(chip)
    elif stage == SEARCHING:
        _search(chip)
    elif stage == READING_ID:
        _read_id(chip)
    elif stage == AWAITING_DATA:
        _await_data(z, chip)
    elif stage == READING:
        _read_data(z, chip)
    elif stage == WRITING:
        if write_data_field(chip):
            _go_to_next_sector(z, chip)
    elif stage == FORMATTING_START:
        format_start(chip)
    elif stage == FORMATTING_SECTOR:
        format_sector(chip)
    else:
        format_end(chip)


@inline
def _await_index(chip: Upd765) -> None:
    if chip.command == FORMAT:
        prepare_to_format(chip.drive)
    if angle_at(chip.drive, chip.tick + 1) == 0:
        if chip.command == FORMAT:
            begin_stage(chip, FORMATTING_START)
        else:
            begin_search(chip)


@inline
def _take_byte(chip: Upd765) -> int:
    byte = cell_at(chip.drive, chip.tick) & 0xFF
    chip.crc = crc_after(chip.crc, byte)
    chip.position += 1
    return byte


@inline
def _search(chip: Upd765) -> None:
    drive, tick = chip.drive, chip.tick
    is_id = cell_at(drive, tick) == ID_MARK and is_mark_at(drive, tick)
    if angle_at(drive, tick) == 0:
        chip.index_pulses += 1
    if chip.index_pulses >= 2:
        fail(chip, NO_SECTOR if chip.has_seen_id else NO_MARK, chip.cylinder_faults)
    elif is_id and chip.options & DOUBLE_DENSITY:
        chip.crc, chip.found_id = crc_after(CRC_AFTER_SYNCS, ID_MARK), 0
        begin_stage(chip, READING_ID)


@inline
def _read_id(chip: Upd765) -> None:
    if angle_at(chip.drive, chip.tick) == 0:
        chip.index_pulses = min(chip.index_pulses + 1, 2)
    byte = _take_byte(chip)
    if chip.position <= _ID_BYTES:
        chip.found_id = (chip.found_id << 8 | byte) & 0xFFFFFFFF
    elif chip.position >= _ID_BYTES + _CRC_BYTES:
        chip.has_seen_id = True
        begin_stage(chip, SEARCHING)
        _consider_id(chip)


@compiled
def _consider_id(chip: Upd765) -> None:
    found = chip.found_id
    wanted = chip.cylinder << 24 | chip.head << 16 | chip.number << 8 | chip.size_code
    if chip.command == READ_ID:
        if not chip.crc:
            for index in range(_ID_BYTES):
                chip.parameters[_ID_BYTES - index] = found >> 8 * index & 0xFF
            finish(chip, 0)
    elif chip.command == READ_TRACK:  # which notes each fault, and goes on
        chip.st1 |= (BAD_CRC if chip.crc else 0) | (NO_SECTOR if found != wanted else 0)
        begin_stage(chip, AWAITING_DATA)
    elif found != wanted:
        if found >> 24 != chip.cylinder:
            chip.cylinder_faults |= WRONG_CYLINDER | (BAD_CYLINDER if found >> 24 == 0xFF else 0)
    elif chip.crc:
        fail(chip, BAD_CRC, 0)
    else:
        begin_stage(chip, WRITING if is_write(chip) else AWAITING_DATA)


@inline
def _is_other_mark(chip: Upd765) -> bool:
    is_deleted = chip.mark & 0xFF == DELETED_MARK
    return chip.command != READ_TRACK and is_deleted != (chip.command == READ_DELETED)


@inline
def _await_data(z: Computer, chip: Upd765) -> None:
    chip.position += 1
    if not is_mark_at(chip.drive, chip.tick) and chip.position <= _FURTHEST_DATA_MARK_CELLS:
        return
    chip.mark = cell_at(chip.drive, chip.tick)
    is_data = DELETED_MARK <= chip.mark & 0xFF <= DATA_MARK
    if not is_data or not is_mark_at(chip.drive, chip.tick):
        fail(chip, NO_MARK, NO_DATA_MARK)
        return
    if _is_other_mark(chip):
        chip.st2 |= OTHER_MARK
        if chip.options & SKIP:
            _go_to_next_sector(z, chip)
            return
    if is_scan(chip):
        chip.st2 = chip.st2 & ~SCAN_UNMET | SCAN_HIT  # until a byte shows otherwise
    chip.crc = crc_after(CRC_AFTER_SYNCS, chip.mark & 0xFF)
    begin_stage(chip, READING)


@inline
def _read_data(z: Computer, chip: Upd765) -> None:
    """It counts bytes and heeds no marks, so an oversize sector takes in all that follows it."""
    check_for_overrun(chip)
    chip.data = _take_byte(chip)
    if chip.position <= bytes_to_transfer(chip):
        call_for_byte(chip)
    elif chip.position >= sector_bytes(chip) + _CRC_BYTES:
        _end_read(z, chip)


@compiled
def _end_read(z: Computer, chip: Upd765) -> None:
    if chip.mark & WEAK:
        vary_weak_sectors(z, chip.drive)
    if chip.crc:
        chip.st1 |= BAD_CRC
        chip.st2 |= BAD_DATA_CRC
    if chip.st1 & OVERRUN or (chip.crc and chip.command != READ_TRACK):
        fail(chip, 0, 0)
    elif _is_other_mark(chip):
        finish(chip, 0 if chip.number == chip.last_number else FAILED)
    elif is_scan(chip) and not chip.st2 & SCAN_UNMET:
        finish(chip, 0)
    else:
        _go_to_next_sector(z, chip)


@compiled
def _go_to_next_sector(z: Computer, chip: Upd765) -> None:
    """Nothing in the +3 gives the terminal count, so a good transfer ends by running out."""
    chip.sectors_done = (chip.sectors_done + 1) & 0xFF
    is_track = chip.command == READ_TRACK
    if chip.st1 & OVERRUN:
        fail(chip, 0, 0)
    elif (chip.sectors_done if is_track else chip.number) != chip.last_number:
        chip.number = (chip.number + (chip.last_parameter if is_scan(chip) else 1)) & 0xFF
        begin_search(chip)
    else:
        chip.number = 1
        is_multi_track = chip.options & MULTI_TRACK != 0 and not is_track
        chip.head ^= 1 if is_multi_track else 0
        if is_multi_track and not chip.unit_and_head & SECOND_HEAD:
            chip.unit_and_head |= SECOND_HEAD
            choose_side(z, chip)
            begin_search(chip)
            return
        chip.cylinder = (chip.cylinder + 1) & 0xFF
        if is_scan(chip):
            chip.st2 |= SCAN_UNMET
            finish(chip, 0)
        else:
            fail(chip, END_OF_CYLINDER, 0)
