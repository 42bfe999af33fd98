"""The uPD765's registers, and the meanings of their bits. It runs at 4 MHz, as in the +3."""

import numpy as np

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.drive import TICKS_PER_SECOND, Drive
from zxemu.core.records import Array, Derived, Record, array, overlay

# Commands, in the low five bits of their first byte, and the options above those.
READ_TRACK, SPECIFY, SENSE_DRIVE, WRITE, READ, RECALIBRATE, SENSE_INTERRUPT = range(2, 9)
WRITE_DELETED, READ_ID, READ_DELETED, FORMAT, SEEK = 9, 10, 12, 13, 15
SCAN_EQUAL, SCAN_LOW, SCAN_HIGH = 17, 25, 29
MULTI_TRACK, DOUBLE_DENSITY, SKIP = 0x80, 0x40, 0x20
SECOND_HEAD = 4  # beside the unit

# ST0
FAILED, INVALID, READY_CHANGED = 0x40, 0x80, 0xC0
SEEK_ENDED, NO_TRACK_0, NOT_READY = 0x20, 0x10, 0x08
# ST1
END_OF_CYLINDER, BAD_CRC, OVERRUN = 0x80, 0x20, 0x10
NO_SECTOR, NOT_WRITABLE, NO_MARK = 0x04, 0x02, 0x01
# ST2
OTHER_MARK, BAD_DATA_CRC, WRONG_CYLINDER = 0x40, 0x20, 0x10
SCAN_HIT, SCAN_UNMET, BAD_CYLINDER, NO_DATA_MARK = 0x08, 0x04, 0x02, 0x01

# The stages of a command's execution.
IDLE, AWAITING_INDEX, SEARCHING, READING_ID, AWAITING_DATA, READING, WRITING = range(7)
FORMATTING_START, FORMATTING_SECTOR, FORMATTING_END = range(7, 10)

UNITS, MOST_PARAMETERS, MOST_RESULTS = 4, 8, 7


class Upd765(Record):
    command: int
    options: int
    parameters_due: int
    parameters_taken: int
    # The parameters, by the names that they have in a read or a write.
    unit_and_head: int
    cylinder: int
    head: int
    number: int
    size_code: int
    last_number: int
    gap_bytes: int
    last_parameter: int  # the length if the size code is 0, a scan's step, or a format's filler
    parameters: Derived[Array] = overlay("unit_and_head", MOST_PARAMETERS)

    stage: int
    tick: int  # of the next cell to deal with
    position: int  # cells into the stage
    index_pulses: int  # during this search
    has_seen_id: int
    cylinder_faults: int  # ST2, should the search fail
    found_id: int  # its first byte highest
    mark: int  # of the data that is being read
    crc: int
    sectors_done: int
    data: int
    is_byte_due: int  # to or from the CPU
    st1: int
    st2: int

    results: Array = array(np.uint8, MOST_PARAMETERS)  # the next is the last of those due
    results_due: int

    step_and_unload: int  # as SPECIFY gave them
    load_and_no_dma: int
    head_unloads_at_tick: int
    present_cylinders: Array = array(np.uint8, UNITS)  # where it believes each head to be
    seek_results: Array = array(np.uint8, UNITS)  # ST0, or 0 once it has been asked for
    seek_end_ticks: Array = array(np.int64, UNITS)

    up_to_speed_at_tick: int
    run_down_at_tick: int
    is_disk_changed: int  # during this command
    drive: Drive


@inline
def ticks_in(milliseconds: int) -> int:
    return milliseconds * TICKS_PER_SECOND // 1000


@inline
def has_drive(chip: Upd765) -> bool:
    """The +3 decodes one bit of the unit, and has no drive B."""
    return not chip.unit_and_head & 1


@inline
def is_ready(chip: Upd765, tick: int) -> bool:
    is_turning = chip.up_to_speed_at_tick <= tick < chip.run_down_at_tick
    return is_turning and has_drive(chip) and chip.drive.sides != 0


@inline
def is_scan(chip: Upd765) -> bool:
    return chip.command >= SCAN_EQUAL


@inline
def is_write(chip: Upd765) -> bool:
    return chip.command in (WRITE, WRITE_DELETED, FORMAT)


@inline
def sector_bytes(chip: Upd765) -> int:
    return 128 << min(chip.size_code, 8)


@inline
def bytes_to_transfer(chip: Upd765) -> int:
    is_whole = chip.size_code != 0 or is_scan(chip)
    return sector_bytes(chip) if is_whole else min(chip.last_parameter, 128)


@inline
def begin_stage(chip: Upd765, stage: int) -> None:
    chip.stage, chip.position = stage, 0


@inline
def check_for_overrun(chip: Upd765) -> None:
    """The CPU has until the next cell. If it misses one, no more are offered or asked for."""
    if chip.is_byte_due:
        chip.is_byte_due = False
        chip.st1 |= OVERRUN


@inline
def call_for_byte(chip: Upd765) -> None:
    chip.is_byte_due = not chip.st1 & OVERRUN


@compiled
def finish(chip: Upd765, st0: int) -> None:
    """End the execution of a command, with the seven results."""
    chip.stage, chip.is_byte_due, chip.results_due = IDLE, False, MOST_RESULTS
    chip.results[6] = st0 | chip.unit_and_head & 7
    chip.results[5], chip.results[4] = chip.st1, chip.st2
    for index in range(4):
        chip.results[3 - index] = chip.parameters[1 + index]
    chip.head_unloads_at_tick = chip.tick + ticks_in(32 * (chip.step_and_unload & 15 or 16))


@inline
def fail(chip: Upd765, st1: int, st2: int) -> None:
    chip.st1 |= st1
    chip.st2 |= st2
    finish(chip, FAILED)
