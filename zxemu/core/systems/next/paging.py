"""Which memory each slot shows, and how fast it is.

The MMU has a page for each slot. Over its first slots may lie, from the top: the Multiface, DivMMC,
Layer 2, and the ROM or the alternate ROM.
"""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.systems.next.registers import (
    ALTERNATE_ROM,
    CONFIGURED_BANK,
    FIRST_MMU,
    LAYER2_BANK,
    LAYER2_SHADOW_BANK,
    MACHINE,
    PERIPHERALS_3,
    SPEED,
    is_port_enabled,
    register,
)
from zxemu.core.systems.next.state import (
    ALTERNATE_ROM_PAGE,
    AS_48K,
    AS_128K,
    AS_PENTAGON,
    AS_PLUS_3,
    DISCARD_PAGE,
    DIVMMC_RAM_PAGE,
    DIVMMC_ROM_PAGE,
    EMPTY_PAGE,
    MULTIFACE_PAGE,
    PAGE_BYTES,
    RAM_PAGES,
    ROM_PAGE,
    SLOWEST_TSTATE_TICKS,
    Next,
)

DIVMMC_PORT_ENABLE = 8
CONMEM, MAPRAM = 0x80, 0x40  # in port E3
_NO_CONTENTION = 0x40
_ALTERNATE_IS_ON, _ALTERNATE_TAKES_WRITES = 0x80, 0x40
_LAYER2_WRITES, _LAYER2_READS, _LAYER2_SHADOW = 0x01, 0x04, 0x08  # in port 123B
_FAST_PAGE = 14  # inside the FPGA, where a read never waits


@inline
def _rom_number(z: Next) -> int:
    """NextReg 8C can lock it. Only a +3 has four."""
    locks, machine = register(z, ALTERNATE_ROM) >> 4 & 3, register(z, MACHINE) & 7
    if machine == AS_PLUS_3:
        return locks or (z.port_1ffd >> 1 & 2 | z.port_7ffd >> 4 & 1)
    return 0 if machine == AS_48K else locks >> 1 if locks else z.port_7ffd >> 4 & 1


@inline
def _alternate_rom_number(z: Next) -> int:
    """Its second half is for 48 BASIC."""
    locks = register(z, ALTERNATE_ROM) >> 4 & 3
    if locks:
        return locks >> 1
    return 1 if register(z, MACHINE) & 7 == AS_48K else z.port_7ffd >> 4 & 1


@inline
def _is_reading_alternate_rom(z: Next) -> bool:
    mode = register(z, ALTERNATE_ROM) & (_ALTERNATE_IS_ON | _ALTERNATE_TAKES_WRITES)
    return mode == _ALTERNATE_IS_ON


@inline
def shows_48_basic(z: Next, slot: int) -> bool:
    """Beneath DivMMC, some of whose entry points need that."""
    is_covered = z.is_configuring or z.port_123b & _LAYER2_READS
    if is_covered or register(z, FIRST_MMU + slot) < RAM_PAGES:
        return False
    if _is_reading_alternate_rom(z):
        return _alternate_rom_number(z) == 1
    machine = register(z, MACHINE) & 7
    return machine == AS_48K or _rom_number(z) == (3 if machine == AS_PLUS_3 else 1)


@inline
def _mmu_pages(z: Next, slot: int) -> tuple[int, int]:
    """The page that is read, and the page that is written."""
    page = register(z, FIRST_MMU + slot)
    if page < RAM_PAGES:
        return page, page
    if slot > 1:
        return EMPTY_PAGE, DISCARD_PAGE
    if z.is_configuring:
        page = (ROM_PAGE + 2 * register(z, CONFIGURED_BANK) + slot) & 0xFF
        return page, page
    alternate = ALTERNATE_ROM_PAGE + 2 * _alternate_rom_number(z) + slot
    if _is_reading_alternate_rom(z):
        return alternate, DISCARD_PAGE
    takes_writes = register(z, ALTERNATE_ROM) & _ALTERNATE_IS_ON
    return ROM_PAGE + 2 * _rom_number(z) + slot, alternate if takes_writes else DISCARD_PAGE


@inline
def _under_layer2(z: Next, slot: int, read_page: int, written_page: int) -> tuple[int, int]:
    third = z.port_123b >> 6
    if slot >= (6 if third == 3 else 2):
        return read_page, written_page
    bank = register(z, LAYER2_SHADOW_BANK if z.port_123b & _LAYER2_SHADOW else LAYER2_BANK)
    page = 2 * (bank + z.layer2_bank_offset + (0 if third == 3 else third)) + slot
    if z.port_123b & _LAYER2_READS:
        read_page = page if page < RAM_PAGES else EMPTY_PAGE
    if z.port_123b & _LAYER2_WRITES:
        written_page = page if page < RAM_PAGES else DISCARD_PAGE
    return read_page, written_page


@inline
def _divmmc_pages(z: Next, slot: int) -> tuple[int, int]:
    """MAPRAM makes its RAM's bank 3 into its ROM."""
    if slot == 0:
        return DIVMMC_RAM_PAGE + 3 if z.port_e3 & MAPRAM else DIVMMC_ROM_PAGE, DISCARD_PAGE
    page = DIVMMC_RAM_PAGE + (z.port_e3 & 15)
    return page, DISCARD_PAGE if z.port_e3 & (MAPRAM | 15) == MAPRAM | 3 else page


@inline
def _pages(z: Next, slot: int) -> tuple[int, int]:
    if slot < 2 and z.is_multiface_mapped:
        return MULTIFACE_PAGE + slot, MULTIFACE_PAGE + 1 if slot else DISCARD_PAGE
    is_divmmc_wanted = z.port_e3 & CONMEM or z.is_divmmc_mapped
    if slot < 2 and is_divmmc_wanted and is_port_enabled(z, DIVMMC_PORT_ENABLE):
        return _divmmc_pages(z, slot)
    read_page, written_page = _mmu_pages(z, slot)
    return _under_layer2(z, slot, read_page, written_page)


@inline
def _has_contention(z: Next) -> bool:
    is_switched_off = register(z, SPEED) or register(z, PERIPHERALS_3) & _NO_CONTENTION
    return not is_switched_off and z.timing != AS_PENTAGON


@inline
def _is_contended_bank(z: Next, bank: int) -> bool:
    if z.timing == AS_48K:
        return bank == 5
    return bank < 8 and (bank & 1 != 0 if z.timing == AS_128K else bank >= 4)


@compiled
def map_slot(z: Next, slot: int) -> None:
    slot &= 7
    read_page, written_page = _pages(z, slot)
    z.read_offsets[slot] = (read_page - slot) * PAGE_BYTES
    z.write_offsets[slot] = (written_page - slot) * PAGE_BYTES
    waits = z.tstate_ticks == 1 and read_page not in (_FAST_PAGE, EMPTY_PAGE)
    z.read_ticks[slot] = 3 * z.tstate_ticks + waits
    bank = register(z, FIRST_MMU + slot) >> 1
    z.contended[slot] = _has_contention(z) and _is_contended_bank(z, bank)


@compiled
def map_slots(z: Next) -> None:
    z.tstate_ticks = SLOWEST_TSTATE_TICKS >> (register(z, SPEED) & 3)
    z.contends_ports = _has_contention(z) and z.timing != AS_PLUS_3
    for slot in range(8):
        map_slot(z, slot)
