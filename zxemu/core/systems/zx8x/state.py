"""The state of a ZX80 or ZX81 and of its television. `t` counts from power-on."""

import numpy as np

from zxemu.core.computer import Computer
from zxemu.core.records import Array, Derived, Record, array

# All memory is one array. Each 1K slot of the CPU's addresses shows a part of it.
SLOT_BYTES = 0x400
ROM_START = 0
EMPTY_START = 0x2000  # reads as the idle bus
DISCARD_START = 0x2400  # takes the writes to ROM
RAM_START = 0x4000
MEMORY_BYTES = 0x8000

A6 = 0x40  # the address line that is wired to INT

LINE_TSTATES = 207
RASTER_TSTATES = 176  # the part of a line that is shown; a T-state is two pixels
RASTER_LINES = 296
BLACK, WHITE = 0, 15  # in the palette


class Television(Record):
    # The set.
    frame_lines: Derived[int]
    shown_lines: Derived[int]
    first_shown_line: Derived[int]
    first_shown_tstate: Derived[int]  # from the start of horizontal sync

    sync: int  # the signal is at sync level, which is blacker than black
    sync_started_at: int
    line: int
    line_started_at: int
    line_is_locked: int  # a sync pulse began this line
    locked_lines: int  # in this frame
    frame_started_at: int
    frame_is_locked: int
    bounce_lines: int  # how far this frame is displaced

    last_frame_tstates: int
    last_frame_had_picture: int
    last_bounce_lines: int
    raster_number: Derived[int]  # of the frame in progress; the other holds the last
    rasters: Array = array(np.uint16, 2 * RASTER_LINES * RASTER_TSTATES)


class Zx8x(Computer):
    bus_address: int  # in the latest T-state
    wait_from: int  # when the present or next NMI pulse starts
    m1_chain: int  # ZX80: counts the M1 cycles after an interrupt acknowledge

    has_line_timer: Derived[int]  # as a ZX81 has
    is_50_hz: int

    hsync: int
    vsync: int
    line_counter: int
    nmi_generator: int
    next_edge_at: int  # ZX81: when the 207 T counter next starts or ends HSYNC

    # By slot. An offset plus the CPU's address is the index in `memory`.
    read_offsets: Derived[Array] = array(np.int64, 64)
    write_offsets: Derived[Array] = array(np.int64, 64)
    memory: Array = array(np.uint8, MEMORY_BYTES)
    television: Television
