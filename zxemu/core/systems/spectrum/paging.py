"""Which memory each slot shows, and which screen the ULA shows, from the paging ports.

7FFD  bits 0-2 the bank at C000, 3 shadow screen, 4 ROM, 5 lock
1FFD  bit 0 all RAM, with bits 1-2 the layout; otherwise bit 2 is the ROM's high bit
F4    a bit for each slot that shows DOCK or EXROM in place of HOME
FF    bits 0-5 video mode, 6 no interrupts, 7 EXROM rather than DOCK
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.spectrum.log import frame_log, log_event
from zxemu.core.systems.spectrum.state import (
    DISCARD_PAGE,
    DOCK_PAGE,
    DOS_ROM,
    EMPTY_PAGE,
    EXROM_PAGE,
    HI_RES,
    NO_ROM,
    NO_SCREEN,
    PAGE_BYTES,
    RAM_PAGE,
    ROM_BYTES,
    ROM_PAGE,
    SNOWING,
    VIDEO_MODE,
    WATCHED,
    Spectrum,
)
from zxemu.core.z80.clock import leave_inner_loop

_TOP_SLOT = 6  # C000
_ALL_RAM_BANKS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 3, 4, 7, 6, 3], np.uint8)


@inline
def _home_page(z: Spectrum, slot: int) -> int:
    quarter = slot >> 1
    if z.port_1ffd & 1:
        bank = widen(_ALL_RAM_BANKS[(z.port_1ffd & 6) << 1 | quarter & 3])
    elif quarter == 0 and z.is_dos_paged:
        return ROM_PAGE + (DOS_ROM << 1 | slot)
    elif quarter == 0:
        return ROM_PAGE + (z.port_1ffd & 4 | z.port_7ffd >> 3 & 2 | slot)
    elif quarter > 1 and not z.has_upper_ram:
        return EMPTY_PAGE
    else:
        bank = 5 if quarter == 1 else 2 if quarter == 2 else z.port_7ffd & 7
    return RAM_PAGE + (bank << 1 | slot & 1)


@inline
def _map_slot(z: Spectrum, slot: int) -> None:
    page = _home_page(z, slot)
    is_ram = page < ROM_PAGE
    # On a Timex machine, contention goes with the address, whichever bank is there.
    z.contended[slot] = is_ram and z.contended_banks >> ((page - RAM_PAGE) >> 1) & 1 != 0
    z.contended_without_mreq[slot] = z.contended[slot] & z.contends_without_mreq
    writable_chunks = 0xFF if is_ram else z.writable_rom_chunks
    if z.port_f4 >> slot & 1 and z.port_ff & 0x80:
        page, writable_chunks = EXROM_PAGE + slot, z.writable_exrom_chunks
    elif z.port_f4 >> slot & 1:
        page, writable_chunks = DOCK_PAGE + slot, z.writable_dock_chunks
    written_page = page if writable_chunks >> slot & 1 else DISCARD_PAGE
    z.read_offsets[slot] = (page - slot) * PAGE_BYTES
    z.write_offsets[slot] = (written_page - slot) * PAGE_BYTES
    z.screen_offsets[slot] = z.page_targets[page]
    # Writes are logged on the contended path, so a screen takes it even where every delay is 0.
    if z.screen_offsets[slot] != NO_SCREEN:
        z.contended[slot] = 1
    z.paged_hazards[slot] = z.contended[slot]


@inline
def _watch_fetches(z: Spectrum) -> None:
    """Those that could page a disk interface's ROM in, or out."""
    z.unwatched_rom_bytes = ROM_BYTES
    if z.is_dos_paged:
        for slot in range(ROM_BYTES // PAGE_BYTES, 8):
            z.paged_hazards[slot] |= WATCHED
    elif z.first_dos_entry and z.rom == z.dos_entry_rom:
        z.unwatched_rom_bytes = z.first_dos_entry - 1  # a prefix there leads to the entry
        z.paged_hazards[z.first_dos_entry >> 13 & 7] |= WATCHED


@inline
def update_fetch_hazards(z: Spectrum) -> None:
    """The ULA takes a refresh of contended memory for an access, and that makes snow."""
    snowing = SNOWING if z.snows and z.contended[z.i >> 5 & 7] else 0
    for slot in range(8):
        z.fetch_hazards[slot] = z.paged_hazards[slot] | snowing


@inline
def _notice_rom(z: Spectrum) -> None:
    is_replaced = z.port_1ffd & 1 or (z.port_f4 | z.writable_rom_chunks) & 3
    rom = NO_ROM if is_replaced else (_home_page(z, 0) - ROM_PAGE) >> 1
    # Translated code can run only while its ROM is there and I points to uncontended memory.
    if rom != z.rom or (z.translated_end and z.contended[z.i >> 5 & 7]):
        leave_inner_loop(z)
    z.rom = rom


@compiled
def apply_paging_ports(z: Spectrum) -> None:
    for slot in range(_TOP_SLOT):
        _map_slot(z, slot)
    apply_top_bank_and_screen(z)


@compiled
def apply_top_bank_and_screen(z: Spectrum) -> None:
    """All that the low four bits of 7FFD can change. Demos do so on every line."""
    for slot in range(_TOP_SLOT, 8):
        _map_slot(z, slot)
    _notice_rom(z)
    _watch_fetches(z)
    update_fetch_hazards(z)
    video_mode = z.port_ff & 0x3F | z.port_7ffd >> 3 & 1
    if video_mode != z.video_mode:
        z.video_mode = video_mode
        frame_log(z, 0).has_hi_res |= video_mode & HI_RES
        log_event(z, VIDEO_MODE, video_mode)
