"""The paging ports of the 128K, +3 and Pentagon, which work by setting the MMU, and Layer 2's."""

import numpy as np

from zxemu.core.build.jit import compiled, handler, inline, widen
from zxemu.core.systems.next.paging import map_slot, map_slots
from zxemu.core.systems.next.registers import FIRST_MMU, MAPPING_MODE, is_port_enabled, register
from zxemu.core.systems.next.state import AS_PLUS_3, Next

LAYER2_IS_SHOWN = 0x02  # in port 123B
SHADOW_SCREEN, _ROM_1, _LOCK = 0x08, 0x10, 0x20  # in port 7FFD
_ALL_RAM = 0x01  # in port 1FFD
_NOT_1024K, _RAM_AT_0 = 0x04, 0x08  # in port EFF7
_PENTAGON_512, _PENTAGON_1024 = 2, 3
_ENABLE_7FFD, _ENABLE_DFFD, _ENABLE_1FFD, _ENABLE_123B = 1, 2, 3, 15
_ENABLE_SOUNDRIVE_2, _ENABLE_EFF7 = 18, 26
_ROM = 0xFF  # as the MMU's page

_ALL_RAM_BANKS = np.array([0, 1, 2, 3, 4, 5, 6, 7, 4, 5, 6, 3, 4, 7, 6, 3], np.uint8)


@inline
def _is_pentagon_1024(z: Next) -> bool:
    return register(z, MAPPING_MODE) == _PENTAGON_1024 and not z.port_eff7 & _NOT_1024K


@inline
def is_locked(z: Next) -> bool:
    return z.port_7ffd & _LOCK != 0 and not _is_pentagon_1024(z)


@inline
def _top_bank(z: Next) -> int:
    bank = z.port_7ffd & 7
    if _is_pentagon_1024(z):
        return bank | z.port_7ffd >> 3 & 0x18 | z.port_7ffd & 0x20
    if register(z, MAPPING_MODE) == _PENTAGON_512:
        return bank | z.port_7ffd >> 3 & 0x18
    return bank | (z.port_dffd & 15) << 3


@inline
def _put_bank(z: Next, quarter: int, bank: int) -> None:
    z.registers[FIRST_MMU + 2 * quarter] = 2 * bank
    z.registers[FIRST_MMU + 2 * quarter + 1] = 2 * bank + 1


@compiled
def _set_mmu(z: Next, was_all_ram: int, moves_top_bank: int) -> None:
    if z.port_1ffd & _ALL_RAM:
        for quarter in range(4):
            _put_bank(z, quarter, widen(_ALL_RAM_BANKS[(z.port_1ffd & 6) << 1 | quarter]))
    else:
        _put_bank(z, 0, 0)
        if not z.port_eff7 & _RAM_AT_0:
            z.registers[FIRST_MMU] = z.registers[FIRST_MMU + 1] = _ROM
        if was_all_ram:
            _put_bank(z, 1, 5)
            _put_bank(z, 2, 2)
        if was_all_ram or moves_top_bank:
            _put_bank(z, 3, _top_bank(z))
    map_slots(z)


@inline
def _takes(z: Next, port: int, enable_bit: int) -> bool:
    """Two of Soundrive's ports look like these, and come first."""
    is_dac = port & 0xF7 == 0xF1 and is_port_enabled(z, _ENABLE_SOUNDRIVE_2)
    return is_port_enabled(z, enable_bit) and not (is_dac or is_locked(z))


@handler
def write_7ffd(z: Next, _none: int, port: int, value: int) -> int:
    is_1ffd = port >> 12 == 1 and is_port_enabled(z, _ENABLE_1FFD)
    is_decoded = (port & 0x4000 or z.timing != AS_PLUS_3) and not is_1ffd
    if is_decoded and _takes(z, port, _ENABLE_7FFD):
        z.port_7ffd = value
        _set_mmu(z, 0, 1)
    return value


@handler
def write_dffd(z: Next, _none: int, port: int, value: int) -> int:
    if _takes(z, port, _ENABLE_DFFD):
        z.port_dffd = value & 0x5F
        _set_mmu(z, 0, 1)
    return value


@handler
def write_1ffd(z: Next, _none: int, port: int, value: int) -> int:
    if _takes(z, port, _ENABLE_1FFD):
        was_all_ram, z.port_1ffd = z.port_1ffd & _ALL_RAM, value
        _set_mmu(z, was_all_ram, 1)
    return value


@handler
def write_eff7(z: Next, _none: int, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_EFF7):
        z.port_eff7 = value & (_NOT_1024K | _RAM_AT_0)
        _set_mmu(z, 0, 1)
    return value


@handler
def write_123b(z: Next, _none: int, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_123B):
        if value & 0x10:
            z.layer2_bank_offset = value & 7
        else:
            z.port_123b = value & 0xCF
        map_slots(z)
    return value


@handler
def read_123b(z: Next, _none: int, port: int, value: int) -> int:
    return z.port_123b if is_port_enabled(z, _ENABLE_123B) else value


# The NextRegs that page memory, or stand for those ports.


@handler
def remap_slot(z: Next, _none: int, number: int, value: int) -> int:
    map_slot(z, number)
    return value


@handler
def remap(z: Next, _none: int, number: int, value: int) -> int:
    map_slots(z)
    return value


@handler
def change_mapping_mode(z: Next, _none: int, number: int, value: int) -> int:
    _set_mmu(z, 0, 1)
    return value


@handler
def write_08(z: Next, _none: int, number: int, value: int) -> int:
    if value & 0x80:
        z.port_7ffd &= ~_LOCK
    map_slots(z)
    return value


@handler
def read_08(z: Next, _none: int, number: int, value: int) -> int:
    return value if is_locked(z) else value | 0x80


@handler
def write_69(z: Next, _none: int, number: int, value: int) -> int:
    z.port_123b = z.port_123b & ~LAYER2_IS_SHOWN | value >> 6 & LAYER2_IS_SHOWN
    z.port_7ffd = z.port_7ffd & ~SHADOW_SCREEN | value >> 3 & SHADOW_SCREEN
    z.port_ff = z.port_ff & 0xC0 | value & 0x3F
    return value


@handler
def read_69(z: Next, _none: int, number: int, value: int) -> int:
    shown = (z.port_123b & LAYER2_IS_SHOWN) << 6 | (z.port_7ffd & SHADOW_SCREEN) << 3
    return shown | z.port_ff & 0x3F


@handler
def write_8e(z: Next, _none: int, number: int, value: int) -> int:
    """Bits 7-4 the top bank, 3 whether to move it, 2 all RAM, 1-0 the ROM or the layout."""
    if value & 8:
        z.port_7ffd = z.port_7ffd & ~7 | value >> 4 & 7
        z.port_dffd = z.port_dffd & ~15 | value >> 7
    if not value & 4:
        z.port_7ffd = z.port_7ffd & ~_ROM_1 | value << 4 & _ROM_1
    was_all_ram = z.port_1ffd & _ALL_RAM
    z.port_1ffd = z.port_1ffd & ~7 | (value & 3) << 1 | value >> 2 & _ALL_RAM
    _set_mmu(z, was_all_ram, value & 8)
    return value


@handler
def read_8e(z: Next, _none: int, number: int, value: int) -> int:
    low_bit = z.port_1ffd >> 1 if z.port_1ffd & _ALL_RAM else z.port_7ffd >> 4
    bank = (z.port_dffd & 1) << 3 | z.port_7ffd & 7
    return bank << 4 | 8 | (z.port_1ffd & _ALL_RAM) << 2 | z.port_1ffd >> 1 & 2 | low_bit & 1
