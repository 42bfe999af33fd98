"""A Spectrum's state, and the record in which its picture is made."""

import numpy as np

from zxemu.core.computer import Computer
from zxemu.core.records import Array, Derived, Record, array, overlay, records

# All memory is one array of 8K pages. Each of the CPU's eight slots shows one of them.
PAGE_BYTES = 0x2000
RAM_PAGE, ROM_PAGE, DOCK_PAGE, EXROM_PAGE = 0, 16, 24, 32  # the first of each
EMPTY_PAGE = 40  # reads as FF
DISCARD_PAGE = 41  # takes the writes to ROM
MEMORY_BYTES = 0x80000
FIRST_SCREEN_PAGE = RAM_PAGE + 2 * 5
ROM_BYTES = 0x4000
MOST_ROMS = 4
NO_ROM = -1
DOS_ROM = 2  # a disk interface's, which fits only machines that have no third ROM
DOS_ENTRIES_START, DOS_ENTRIES_END = 0x3C00, 0x3E00  # the most addresses that can page it in
FRAMES_BETWEEN_REPORTS = 64  # of time spent in an untranslated ROM

LOCKED = 0x20  # in port 7FFD

CONTENDED, SNOWING, WATCHED = 1, 2, 4  # the bits of `fetch_hazards`
DELAY_TABLE_TSTATES = 0x20000

SCREEN_BYTES = 0x1B00
NO_SCREEN = -1

# An event's target is an offset into `FrameLog.screens`, or one of these.
BORDER = 0x4000
VIDEO_MODE = 0x4001  # as the low six bits of Timex port FF
SNOW = 0x4002
DOUBLED_CELL = 0x4003
LAST_TARGET = 0xFFFF  # the rest are for add-ons
LOG_EVENTS = 0x4000  # more than the fastest code can cause in a frame
KEPT_FRAMES = 2  # the one in progress, and the last

SECOND_SCREEN, HI_COLOUR, HI_RES = 1, 2, 4  # the bits of a video mode

PAPER_LINES = 192
BORDER_CELLS = 6
PAPER_CELLS = 32
GROUP_CELLS = 8  # whose bitmaps, or attributes, make one word
LINE_CELLS = PAPER_CELLS + 2 * BORDER_CELLS
MOST_PICTURE_LINES = 296


class FrameLog(Record):
    """What one frame's picture is made from: how it began, and what then changed."""

    event_count: int
    border: int
    video_mode: int
    has_hi_res: Derived[int]
    screens: Array = array(np.uint8, 2 * PAGE_BYTES)
    event_tstates: Array = array(np.int32, LOG_EVENTS)
    event_targets: Array = array(np.uint16, LOG_EVENTS)
    event_values: Array = array(np.uint8, LOG_EVENTS)


class Spectrum(Computer):
    # By slot. An offset plus the CPU's address is the index in `memory`.
    read_offsets: Derived[Array] = array(np.int64, 8)
    write_offsets: Derived[Array] = array(np.int64, 8)
    contended: Derived[Array] = array(np.uint8, 8)
    contended_without_mreq: Derived[Array] = array(np.uint8, 8)
    fetch_hazards: Derived[Array] = array(np.uint8, 8)
    paged_hazards: Derived[Array] = array(np.uint8, 8)  # those that do not depend on I
    screen_offsets: Derived[Array] = array(np.int64, 8)  # as its page has in `page_targets`
    # By page: the target of the event that a write to its first byte logs, or NO_SCREEN.
    page_targets: Derived[Array] = array(np.int64, MEMORY_BYTES // PAGE_BYTES)

    # The model.
    line_tstates: Derived[int]
    frame_tstates: Derived[int]
    interrupt_tstates: Derived[int]
    has_late_timing: int
    first_paper_tstate: Derived[int]
    first_fetch_tstate: Derived[int]
    top_border_lines: Derived[int]
    picture_lines: Derived[int]
    border_step_tstates: Derived[int]
    latches_fe_late: Derived[int]
    contended_banks: Derived[int]  # a bit for each
    contends_without_mreq: Derived[int]
    floats_everywhere: Derived[int]
    floats_on_printer_ports: Derived[int]
    snows: Derived[int]
    is_scld: Derived[int]  # Timex's chip, which decodes whole port numbers
    second_screen_page: Derived[int]  # or NO_SCREEN
    has_upper_ram: Derived[int]
    idle_fe_bits: Derived[int]
    ear_echo_bits: Derived[int]  # the bits of port FE that hold the EAR input high

    port_fe: int
    port_7ffd: int
    port_1ffd: int
    port_f4: int
    port_ff: int
    video_mode: Derived[int]
    last_contended_byte: int
    log_number: Derived[int]  # of the frame in progress
    # A bit for each 8K chunk of a cartridge.
    writable_dock_chunks: Derived[int]
    writable_exrom_chunks: Derived[int]
    writable_rom_chunks: Derived[int]

    # A disk interface, which watches opcode fetches and puts its ROM in place of the machine's.
    first_dos_entry: Derived[int]  # or 0 if there is none
    dos_entry_rom: Derived[int]  # the one from which it can be entered
    is_dos_paged: Derived[int]

    # By 16K ROM: the host's address of its translation or 0, and frames that ended in it without.
    translations: Derived[Array] = array(np.int64, MOST_ROMS)
    untranslated_frames: Derived[Array] = array(np.int64, MOST_ROMS)
    rom: Derived[int]  # the one that is wholly paged in and cannot be written, or NO_ROM
    unwatched_rom_bytes: Derived[int]  # from its start

    logs: list[FrameLog] = records(FrameLog, KEPT_FRAMES)
    delays: Derived[Array] = array(np.uint8, DELAY_TABLE_TSTATES)
    memory: Array = array(np.uint8, MEMORY_BYTES)


class Picture(Record):
    """Palette indices, eight to a word. It serves frames of one shape, and begins all black."""

    is_wide: int  # a frame with any hi-res in it has lines twice as long
    border: int
    video_mode: int
    flash_mask: int  # clears a group's FLASH bits while the colours are not swapped
    # How far this frame has been drawn.
    border_line: int
    border_phase: int
    paper_line: int
    paper_column: int
    screens: Array = array(np.uint8, 2 * PAGE_BYTES)
    screen_groups: Array = overlay("screens", 2 * PAGE_BYTES // GROUP_CELLS)
    # What `words` shows: by line, and by group of the paper's cells.
    shown_borders: Array = array(np.int64, MOST_PICTURE_LINES)
    shown_bitmaps: Array = array(np.int64, PAPER_LINES * PAPER_CELLS // GROUP_CELLS)
    shown_attributes: Array = array(np.int64, PAPER_LINES * PAPER_CELLS // GROUP_CELLS)
    words: Array = array(np.uint64, 2 * LINE_CELLS * MOST_PICTURE_LINES)


class Take(Record):
    """How a frame is to be drawn and mixed as soon as it ends. These are the host's addresses."""

    draw_picture: int
    picture: int
    make_sound: int
    sound: int
    is_complete: int  # or else the frame was stopped, or needs a wider picture
