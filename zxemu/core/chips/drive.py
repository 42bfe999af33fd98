"""A floppy drive, and the track that is under its head.

A track is a ring of cells. Each is a byte as double density records it, be it of a gap, a mark, an
ID, data or a CRC. A tick is the 32 microseconds that one takes to pass, and ticks are counted from
power-on. A controller keeps the tick that it has reached, and catches up when it is touched.

Python lays the track and takes back what was written, when the head moves.
"""

import numpy as np

from zxemu.core.build.jit import inline, widen
from zxemu.core.computer import Computer
from zxemu.core.records import Array, Derived, Record, array
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.clock import now

TICKS_PER_SECOND = 31_250
TRACK_CELLS = 6250  # at 300 turns a minute
MOST_CELLS = 0x11000  # an image can hold more than would fit, and such a track turns more slowly
LAST_CYLINDER = 85
_INDEX_CELLS = 125  # the hole takes 4 ms to pass

MISSING_CLOCK = 0x100  # in a cell: no data can look like this
WEAK = 0x200  # in the cell of a data mark: what follows is different at each reading
SYNC, INDEX_SYNC = MISSING_CLOCK | 0xA1, MISSING_CLOCK | 0xC2  # three come before a mark
INDEX_MARK, ID_MARK, DATA_MARK, DELETED_MARK = 0xFC, 0xFE, 0xFB, 0xF8
GAP = 0x4E
CRC_AFTER_SYNCS = 0xCDB4  # from FFFF. A whole field with its own CRC then leaves 0.


class Drive(Record):
    sides: Derived[int]  # of the disk, or 0 if there is none
    is_protected: int
    cylinder: int
    side: int
    reading: int  # which of a weak sector's comes next
    awaits_track: Derived[int]  # until this instruction ends
    is_track_written: int
    cells_written: int  # since the disk was put in
    busy_until: int
    cell_count: int
    cells: Array = array(np.uint16, MOST_CELLS)


@inline
def present_tick(z: Computer) -> int:
    return now(z) // (z.clock_hz // TICKS_PER_SECOND)


@inline
def angle_at(drive: Drive, tick: int) -> int:
    """In cells since the index hole came."""
    return tick % drive.cell_count


@inline
def is_at_index(drive: Drive, tick: int) -> bool:
    return drive.sides != 0 and angle_at(drive, tick) < _INDEX_CELLS


@inline
def cell_at(drive: Drive, tick: int) -> int:
    return widen(drive.cells[angle_at(drive, tick)])


@inline
def is_mark_at(drive: Drive, tick: int) -> bool:
    """Whether this cell is the first after the syncs, and so says what kind of field follows."""
    return cell_at(drive, tick - 1) == SYNC and cell_at(drive, tick) != SYNC


@inline
def write_cell(drive: Drive, tick: int, cell: int) -> None:
    if drive.sides and not drive.is_protected:
        drive.cells[angle_at(drive, tick)] = cell
        drive.is_track_written = True
        drive.cells_written += 1


@inline
def prepare_to_format(drive: Drive) -> None:
    """Before waiting for the index: an overfull track becomes an ordinary one."""
    drive.cell_count = TRACK_CELLS


@inline
def move_head(z: Computer, drive: Drive, cylinder: int, side: int) -> None:
    """The cells are those of the old track while `awaits_track` is set."""
    cylinder = max(0, min(cylinder, LAST_CYLINDER))
    if cylinder != drive.cylinder or side != drive.side:
        drive.cylinder, drive.side = cylinder, side
        _ask_for_track(z, drive)


@inline
def vary_weak_sectors(z: Computer, drive: Drive) -> None:
    drive.reading += 1
    _ask_for_track(z, drive)


@inline
def _ask_for_track(z: Computer, drive: Drive) -> None:
    drive.awaits_track = True
    ask_for_service(z)


@inline
def keep_busy(z: Computer, drive: Drive) -> None:
    """For whoever hurries a load: it lasts over the pause between one command and the next."""
    drive.busy_until = now(z) + z.clock_hz // 2


@inline
def crc_after(crc: int, byte: int) -> int:
    """CRC-CCITT, a byte at a time."""
    mixed = (crc >> 8 ^ byte) & 0xFF
    mixed ^= mixed >> 4
    return (crc << 8 ^ mixed << 12 ^ mixed << 5 ^ mixed) & 0xFFFF
