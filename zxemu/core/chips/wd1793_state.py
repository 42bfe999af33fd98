"""The WD1793 floppy disk controller's registers and pins, named as in the FD179X data sheet.

It is wired as in a Beta 128. Its clock is 1 MHz, and its head load output also runs the motor and
is fed back as READY.
"""

from zxemu.core.build.jit import inline
from zxemu.core.chips.drive import Drive
from zxemu.core.records import Record

# The bits of `inputs`.
DRIVE_NUMBER = 0x03  # only drive 0 is there
RUNNING = 0x04  # or else it is held in reset
HEAD_ENGAGED = 0x08
SINGLE_DENSITY = 0x40  # in which no disk here is recorded

# Commands. Those below READ_SECTOR move the head, and are called type I.
RESTORE, SEEK, STEP, STEP_IN, STEP_OUT = 0x00, 0x10, 0x20, 0x40, 0x60
READ_SECTOR, WRITE_SECTOR = 0x80, 0xA0
READ_ADDRESS, FORCE_INTERRUPT, READ_TRACK, WRITE_TRACK = 0xC0, 0xD0, 0xE0, 0xF0
# Their flags.
STEP_RATE, VERIFIES, LOADS_HEAD, UPDATES_TRACK = 0x03, 0x04, 0x08, 0x10
MARKS_DELETED, COMPARES_SIDE, SETTLES, SECOND_SIDE, MULTIPLE = 0x01, 0x02, 0x04, 0x08, 0x10
ON_READY, ON_NOT_READY, ON_INDEX, AT_ONCE = 0x01, 0x02, 0x04, 0x08

# The status. Some bits mean one thing after a type I command, and another after the rest.
BUSY, CRC_ERROR, NOT_FOUND, WRITE_PROTECTED, NOT_READY = 0x01, 0x08, 0x10, 0x40, 0x80
INDEX, TRACK_0, HEAD_LOADED = 0x02, 0x04, 0x20
DATA_REQUEST, LOST_DATA, DELETED = 0x02, 0x04, 0x20

# Stages. From SEARCHING on, they need the track that is under the head.
IDLE, STEPPING, STEPPED, SETTLING, SEARCHING, READING_ID, AWAITING_DATA = range(7)
READING_DATA, WRITING_DATA, AWAITING_INDEX, READING_TRACK, WRITING_TRACK = range(7, 12)


class Wd1793(Record):
    inputs: int
    command: int
    track: int
    sector: int
    data: int
    errors: int  # the status bits that are latched
    shows_head_status: int  # as after a type I command
    requests_data: int  # DRQ
    requests_interrupt: int  # INTRQ
    interrupt_conditions: int  # of the last Force Interrupt
    is_head_loaded: int
    steps_outwards: int

    tick: int  # the next that it has to deal with
    stage: int
    count: int  # of ticks in this stage
    index_pulses: int  # since a search began, or since the last command ended
    sector_id: int  # the last to pass the head, with its first byte highest
    crc: int
    owes_crc_byte: int  # while it writes a track
    is_sector_weak: int
    drive: Drive


@inline
def is_drive_selected(chip: Wd1793) -> bool:
    return not chip.inputs & DRIVE_NUMBER


@inline
def is_spinning(chip: Wd1793) -> bool:
    return is_drive_selected(chip) and chip.drive.sides != 0 and chip.is_head_loaded != 0


@inline
def is_at_track_0(chip: Wd1793) -> bool:
    return is_drive_selected(chip) and chip.drive.cylinder == 0


@inline
def is_protected(chip: Wd1793) -> bool:
    return is_drive_selected(chip) and chip.drive.is_protected != 0


@inline
def load_head(chip: Wd1793, is_loaded: int) -> None:
    condition = ON_READY if is_loaded else ON_NOT_READY
    if is_loaded != chip.is_head_loaded and chip.interrupt_conditions & condition:
        chip.requests_interrupt = 1
    chip.is_head_loaded = is_loaded


@inline
def enter(chip: Wd1793, stage: int) -> None:
    chip.stage, chip.count = stage, 0


@inline
def finish(chip: Wd1793, errors: int) -> None:
    chip.errors |= errors
    chip.requests_interrupt, chip.index_pulses = 1, 0
    enter(chip, IDLE)
