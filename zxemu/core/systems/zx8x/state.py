"""The state of a ZX80 or ZX81 and of its television. `t` counts from power-on."""

import numpy as np

from zxemu.core.computer import Computer
from zxemu.core.records import Array, Derived, Record, array

# All memory is one array. Each 1K slot of the CPU's addresses shows a part of it.
SLOT_BYTES = 0x400
ROM_START = 0
EMPTY_START = 0x1000  # beside a 4K ROM; it reads as the idle bus
RAM_START = 0x4000
DISCARD_START = 0x10000  # takes the writes to ROM
MEMORY_BYTES = DISCARD_START + SLOT_BYTES

# The RAM of add-ons lies in that array at its own address, where it hides a RAM pack's.
LOW_RAM_START = 0x2000
QS_FONT_START = 0x8400
COLOUR_RAM_START = 0xC000

# An opcode fetch from here up always reads the RAM at 4000, and is taken for the display.
ECHO_START = 0xC000

A6 = 0x40  # the address line that is wired to INT

LINE_TSTATES = 207
RASTER_TSTATES = 176  # the part of a line that is shown; a T-state is two pixels
RASTER_LINES = 296
BLACK, WHITE = 0, 15  # in the palette
COLOURED_PAPER, COLOURED_INK = 0x10, 0x20  # beside a pixel's colour, so that text can be read


class Television(Record):
    # The set.
    frame_lines: Derived[int]
    shown_lines: Derived[int]
    first_shown_line: Derived[int]
    first_shown_tstate: Derived[int]  # from the start of horizontal sync

    border_pixels: Derived[int]  # a pair of them

    sync: int  # the signal is at sync level, which is blacker than black
    sync_started_at: int
    line: int
    line_started_at: int
    line_is_locked: int  # a sync pulse began this line
    locked_lines: int  # in this frame
    frame_started_at: int
    frame_is_locked: int
    bounce_lines: int  # how far this frame is displaced

    vsync_ended_at: int
    vsync_interval_lines: int  # between the last two
    hold_lines: int  # how far the vertical hold is turned from `frame_lines`

    last_frame_tstates: int
    earlier_frame_tstates: int  # of the one before that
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

    has_m1not: Derived[int]  # which lets code run from 8000 to BFFF
    is_expanded: Derived[int]  # it has RAM beyond the usual 16K, which may hold pixels or colours
    has_chr128: Derived[int]
    has_qs_font: Derived[int]
    chroma_mode: int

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
