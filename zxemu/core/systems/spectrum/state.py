"""A Spectrum's state, and the records in which its picture and sound are made."""

import numpy as np

from zxemu.core.chips.state import Ay, Computer
from zxemu.core.records import Array, Record, array, records

# All memory is one array of 8K pages. Each of the CPU's eight slots shows one of them.
PAGE_BYTES = 0x2000
RAM_PAGE, ROM_PAGE, DOCK_PAGE, EXROM_PAGE = 0, 16, 24, 32  # the first of each
EMPTY_PAGE = 40  # reads as FF
DISCARD_PAGE = 41  # takes the writes to ROM
MEMORY_BYTES = 0x80000

CONTENDED, SNOWING = 1, 2  # the bits of `fetch_hazards`
DELAY_TABLE_TSTATES = 0x20000

SCREEN_BYTES = 0x1B00
NO_SCREEN = -1

# An event's target is an offset into `FrameLog.screens`, or one of these.
PORT_FE = 0x4000
VIDEO_MODE = 0x4001  # as the low six bits of Timex port FF
TAPE_LEVEL = 0x4002
SNOW = 0x4003
DOUBLED_CELL = 0x4004
AY_REGISTER = 0x4010  # plus its number
LOG_EVENTS = 0x4000  # more than the fastest code can cause in a frame
KEPT_FRAMES = 3  # the one in progress, the last, and the one that rings on into the last's sound

SECOND_SCREEN, HI_COLOUR, HI_RES = 1, 2, 4  # the bits of a video mode

PAPER_LINES = 192
BORDER_CELLS = 6
LINE_CELLS = 32 + 2 * BORDER_CELLS
MOST_PICTURE_LINES = 296

STEP_TAPS = 32
STEP_PHASES = 512
STEP_SCALE_BITS = 15
MOST_SAMPLES = 0x2000  # two frames at the highest rate


class FrameLog(Record):
    """What the picture and sound of one frame are made from: its start, and what then changed."""

    event_count: int
    port_fe: int
    video_mode: int
    tape_level: int
    has_hi_res: int
    ay: Ay
    screens: Array = array(np.uint8, 2 * PAGE_BYTES)
    event_tstates: Array = array(np.int32, LOG_EVENTS)
    event_targets: Array = array(np.uint16, LOG_EVENTS)
    event_values: Array = array(np.uint8, LOG_EVENTS)


class DiskController(Record):
    command: int
    unit: int
    bytes_awaited: int
    bytes_received: int
    results: int  # the bytes still to be read, the first lowest
    result_count: int
    seek_status: int  # ST0 of a seek that has not been asked about, or 0


class Spectrum(Computer):
    # By slot. An offset plus the CPU's address is the index in `memory`.
    read_offsets: Array = array(np.int64, 8)
    write_offsets: Array = array(np.int64, 8)
    contended: Array = array(np.uint8, 8)
    contended_without_mreq: Array = array(np.uint8, 8)
    fetch_hazards: Array = array(np.uint8, 8)
    screen_offsets: Array = array(np.int64, 8)  # into `FrameLog.screens`, or NO_SCREEN

    # The model.
    line_tstates: int
    frame_tstates: int
    interrupt_tstates: int
    has_late_timing: int
    first_paper_tstate: int
    first_fetch_tstate: int
    top_border_lines: int
    picture_lines: int
    contended_banks: int  # a bit for each
    contends_without_mreq: int
    floating_bus: int
    snows: int
    paging: int
    ay_ports: int
    has_disk_controller: int
    has_kempston: int
    has_kempston_socket: int  # built in, so its port answers even with no stick in it
    has_timex_sticks: int
    ram_k: int
    idle_fe_bits: int
    ear_echo_bits: int  # the bits of port FE that hold the EAR input high

    port_fe: int
    port_7ffd: int
    port_1ffd: int
    port_f4: int
    port_ff: int
    video_mode: int
    tape_level: int
    last_contended_byte: int
    log_number: int  # of the frame in progress
    # A bit for each 8K chunk of a cartridge.
    writable_dock_chunks: int
    writable_exrom_chunks: int
    writable_rom_chunks: int

    ay: Ay
    disk_controller: DiskController
    logs: list[FrameLog] = records(FrameLog, KEPT_FRAMES)
    delays: Array = array(np.uint8, DELAY_TABLE_TSTATES)
    memory: Array = array(np.uint8, MEMORY_BYTES)


class Picture(Record):
    """Palette indices, eight to a word. A frame with any hi-res in it has lines twice as long."""

    is_wide: int
    border: int
    video_mode: int
    flash_mask: int
    line: int  # where the beam is
    cell: int
    screens: Array = array(np.uint8, 2 * PAGE_BYTES)
    words: Array = array(np.uint64, 2 * LINE_CELLS * MOST_PICTURE_LINES)


class Sound(Record):
    sample_rate: int
    channel_count: int
    sample_count: int
    ay_gains: Array = array(np.int64, 6)  # of A, B and C in 65536ths: left, then right
    # A band-limited step, as the differences between its samples, for each fraction of a sample.
    step_shapes: Array = array(np.int32, STEP_PHASES * STEP_TAPS)

    channel: int
    # Where the frame's first T-state falls in `changes`. A sample is clock_hz of these units and
    # a T-state is sample_rate of them, so that both are whole numbers.
    origin: int
    level: int
    beeper_level: int
    ay: Ay
    changes: Array = array(np.int32, MOST_SAMPLES + STEP_TAPS)
    samples: Array = array(np.int16, MOST_SAMPLES)
