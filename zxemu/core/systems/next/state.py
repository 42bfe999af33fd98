"""What the Next's CPU and bus work on. Its other parts have records of their own.

Time is counted in ticks of the 28 MHz clock, whatever the CPU's speed. A frame starts with the
ULA's interrupt.
"""

import numpy as np

from zxemu.core.computer import Computer
from zxemu.core.records import Array, Derived, array

TICKS_PER_PIXEL = 4
SLOWEST_TSTATE_TICKS = 8  # at 3.5 MHz

# All memory is one array of 8K pages. RAM comes first, so that the MMU's numbers hold.
PAGE_BYTES = 0x2000
RAM_PAGES = 224
ROM_PAGE, DIVMMC_ROM_PAGE, MULTIFACE_PAGE, ALTERNATE_ROM_PAGE = 224, 232, 234, 236
DIVMMC_RAM_PAGE = 240
EMPTY_PAGE = 256  # reads as FF
DISCARD_PAGE = 257  # takes the writes to ROM
MEMORY_BYTES = 258 * PAGE_BYTES
ROM_BYTES = 0x4000

# Both the kinds of machine and the timings in NextReg 03.
AS_48K, AS_128K, AS_PLUS_3, AS_PENTAGON = 1, 2, 3, 4


class Next(Computer):
    # By slot. An offset plus the CPU's address is the index in `memory`.
    read_offsets: Derived[Array] = array(np.int64, 8)
    write_offsets: Derived[Array] = array(np.int64, 8)
    read_ticks: Derived[Array] = array(np.int64, 8)  # with the wait state that 28 MHz needs
    contended: Derived[Array] = array(np.uint8, 8)
    contends_ports: Derived[int]
    tstate_ticks: Derived[int]

    # This frame's timing.
    timing: int
    is_60_hz: int
    line_ticks: Derived[int]
    frame_lines: Derived[int]
    frame_ticks: Derived[int]
    first_line_tick: Derived[int]  # at which the ULA's counters are at the paper's corner
    last_frame_ticks: int

    # The CPU's own T-states: how many there had been at the last change of speed, and when.
    earlier_tstates: int
    speed_changed_at: int

    int_until: int  # INT is low before this tick since power-on
    is_bus_taken: int  # by the DMA
    has_stackless_return: int
    last_contended_byte: int

    selected_register: int
    is_configuring: int
    write_lag_ticks: Derived[int]  # how long ago the copper made the write that is going on

    port_fe: int
    port_ff: int
    port_7ffd: int
    port_1ffd: int
    port_dffd: int
    port_eff7: int
    port_123b: int
    layer2_bank_offset: int
    port_e3: int
    is_divmmc_mapped: int  # automatically, as opposed to by that port
    is_multiface_mapped: int

    registers: Array = array(np.uint8, 256)
    watched_fetches: Derived[Array] = array(np.uint8, ROM_BYTES)
    memory: Array = array(np.uint8, MEMORY_BYTES)
