"""DivMMC and the Multiface, which page themselves in when certain addresses are fetched.

They share the NMI. Either holds it from its button's press until it has paged itself out.
"""

from zxemu.core.build.jit import compiled, handler, inline
from zxemu.core.records import Record
from zxemu.core.systems.next.bus import peek, slot_of
from zxemu.core.systems.next.paging import (
    CONMEM,
    DIVMMC_PORT_ENABLE,
    MAPRAM,
    map_slot,
    shows_48_basic,
)
from zxemu.core.systems.next.registers import (
    PERIPHERALS_2,
    PERIPHERALS_5,
    RESET,
    is_port_enabled,
    register,
)
from zxemu.core.systems.next.state import Next
from zxemu.core.z80.clock import leave_inner_loop

NMI_ADDRESS = 0x66
TAPE_ENTRIES = (0x04C6, 0x0562, 0x04D7, 0x056A)  # bits 2 to 5 of NextReg BB
WATCHED_ADDRESSES = (
    *range(0, 0x40, 8), NMI_ADDRESS, *TAPE_ENTRIES, *range(0x1FF8, 0x2000), *range(0x3D00, 0x3E00),
)  # fmt: skip
RETN = 0x45

_RESTARTS, _ALWAYS_RESTARTS, _INSTANT_RESTARTS, _OTHER_ENTRIES = 0xB8, 0xB9, 0xBA, 0xBB
_TRAP_ENABLE, _TRAP_VALUE, _TRAP_CAUSE = 0xD8, 0xD9, 0xDA
_AUTOMAP = 0x10  # in NextReg 0A
_DRIVE_BUTTON, _M1_BUTTON = 0x10, 0x08  # which NextReg 06 enables
_DIVMMC_NMI, _MULTIFACE_NMI, _TRAP_NMI = 0x04, 0x08, 0x10  # in NextReg 02
_MULTIFACE_PORT_ENABLE = 9
_FOR_PLUS_3, _FOR_48K = 0, 3  # kinds of Multiface
_STAY, _IN_AT_ONCE, _IN_AFTERWARDS, _OUT_AFTERWARDS = range(4)


class Overlays(Record):
    is_drive_pressed: int  # and not yet answered
    is_divmmc_in_nmi: int
    is_multiface_in_nmi: int
    is_multiface_visible: int


@inline
def _remap(z: Next) -> None:
    map_slot(z, 0)
    map_slot(z, 1)


@inline
def _may_automap(z: Next) -> bool:
    return register(z, PERIPHERALS_5) & _AUTOMAP != 0 and is_port_enabled(z, DIVMMC_PORT_ENABLE)


@inline
def _divmmc_response(z: Next, overlays: Overlays, address: int) -> int:
    others, is_basic = register(z, _OTHER_ENTRIES), shows_48_basic(z, slot_of(address))
    if address < 0x40:
        bit = 1 << (address >> 3)
        if register(z, _RESTARTS) & bit and (is_basic or register(z, _ALWAYS_RESTARTS) & bit):
            return _IN_AT_ONCE if register(z, _INSTANT_RESTARTS) & bit else _IN_AFTERWARDS
    elif address == NMI_ADDRESS:
        if overlays.is_drive_pressed and others & 3:
            return _IN_AT_ONCE if others & 2 else _IN_AFTERWARDS
    elif address >> 8 == 0x3D:
        return _IN_AT_ONCE if is_basic and others & 0x80 else _STAY
    elif address >> 3 == 0x1FF8 >> 3:
        return _OUT_AFTERWARDS if others & 0x40 else _STAY
    for number, entry in enumerate(TAPE_ENTRIES):
        if address == entry and is_basic and others >> (2 + number) & 1:
            return _IN_AFTERWARDS
    return _STAY


@handler
def notice_fetch(z: Next, overlays: Overlays, address: int, opcode: int) -> int:
    if not z.watched_fetches[address & 0x3FFF]:
        return opcode
    if address == NMI_ADDRESS and overlays.is_multiface_in_nmi:
        z.is_multiface_mapped = 1
        _remap(z)
        return peek(z, address)
    if z.is_multiface_mapped or not _may_automap(z):
        return opcode
    response = _divmmc_response(z, overlays, address)
    if response != _STAY:
        z.is_divmmc_mapped = response != _OUT_AFTERWARDS
        overlays.is_divmmc_in_nmi = z.is_divmmc_mapped and (
            overlays.is_divmmc_in_nmi | overlays.is_drive_pressed
        )
        overlays.is_drive_pressed = 0
        _remap(z)
    return peek(z, address) if response == _IN_AT_ONCE else opcode


@handler
def notice_retn(z: Next, overlays: Overlays, opcode: int, value: int) -> int:
    if z.is_multiface_mapped or overlays.is_multiface_in_nmi:
        z.is_multiface_mapped = overlays.is_multiface_in_nmi = 0
    else:
        z.is_divmmc_mapped = overlays.is_divmmc_in_nmi = overlays.is_drive_pressed = 0
    _remap(z)
    return value


@handler
def obey_enables(z: Next, overlays: Overlays, number: int, value: int) -> int:
    if not _may_automap(z):
        z.is_divmmc_mapped = overlays.is_divmmc_in_nmi = overlays.is_drive_pressed = 0
    if not is_port_enabled(z, _MULTIFACE_PORT_ENABLE):
        z.is_multiface_mapped = overlays.is_multiface_in_nmi = overlays.is_multiface_visible = 0
    _remap(z)
    return value


@handler
def write_e3(z: Next, overlays: Overlays, port: int, value: int) -> int:
    if is_port_enabled(z, DIVMMC_PORT_ENABLE):
        z.port_e3 = z.port_e3 & MAPRAM | value & 0xCF
        _remap(z)
    return value


@handler
def read_e3(z: Next, overlays: Overlays, port: int, value: int) -> int:
    return z.port_e3 if is_port_enabled(z, DIVMMC_PORT_ENABLE) else value


@handler
def clear_mapram(z: Next, overlays: Overlays, number: int, value: int) -> int:
    if value & 0x08:
        z.port_e3 &= ~MAPRAM
        _remap(z)
    return value


# The NMI


@inline
def _is_nmi_free(z: Next, overlays: Overlays) -> bool:
    is_held = overlays.is_multiface_in_nmi | overlays.is_divmmc_in_nmi | overlays.is_drive_pressed
    return not (is_held or z.is_configuring)


@compiled
def _press_m1(z: Next, overlays: Overlays) -> None:
    is_divmmc_in = z.port_e3 & CONMEM or z.is_divmmc_mapped
    if register(z, PERIPHERALS_2) & _M1_BUTTON and not is_divmmc_in:
        is_enabled = is_port_enabled(z, _MULTIFACE_PORT_ENABLE)
        overlays.is_multiface_in_nmi = overlays.is_multiface_visible = is_enabled
        z.nmi_pending = 1
        leave_inner_loop(z)


@handler
def ask_for_nmi(z: Next, overlays: Overlays, number: int, value: int) -> int:
    """A set bit of NextReg 02 presses a button and is remembered, and a clear one is forgotten."""
    causes = register(z, RESET) & (value | ~(_DIVMMC_NMI | _MULTIFACE_NMI | _TRAP_NMI))
    if not value & _TRAP_NMI:
        z.registers[_TRAP_CAUSE] = 0
    if _is_nmi_free(z, overlays):
        causes |= value & (_DIVMMC_NMI | _MULTIFACE_NMI)
        may_press_drive = register(z, PERIPHERALS_2) & _DRIVE_BUTTON and not z.is_multiface_mapped
        if value & _MULTIFACE_NMI:
            _press_m1(z, overlays)
        elif value & _DIVMMC_NMI and may_press_drive:
            overlays.is_drive_pressed, z.nmi_pending = _may_automap(z), 1
            leave_inner_loop(z)
    z.registers[RESET] = causes
    return value


@inline
def _spring_trap(z: Next, overlays: Overlays, cause: int) -> bool:
    """The +3's disk ports raise the Multiface's NMI, so that software can stand in for them."""
    is_sprung = register(z, _TRAP_ENABLE) != 0 and _is_nmi_free(z, overlays)
    if is_sprung:
        z.registers[RESET], z.registers[_TRAP_CAUSE] = register(z, RESET) | _TRAP_NMI, cause
        _press_m1(z, overlays)
    return is_sprung


@handler
def trap_disk_read(z: Next, overlays: Overlays, port: int, value: int) -> int:
    _spring_trap(z, overlays, (port >> 12) - 1)
    return value


@handler
def trap_disk_write(z: Next, overlays: Overlays, port: int, value: int) -> int:
    if _spring_trap(z, overlays, 3):
        z.registers[_TRAP_VALUE] = value
    return value


# The Multiface's ports


@inline
def _multiface_ports(z: Next) -> tuple[int, int]:
    """The one that pages it in, and the one that pages it out."""
    kind = register(z, PERIPHERALS_5) >> 6
    if not is_port_enabled(z, _MULTIFACE_PORT_ENABLE):
        return -1, -1
    return (0x3F, 0xBF) if kind == _FOR_PLUS_3 else (0xBF, 0x3F) if kind == 1 else (0x9F, 0x1F)


@inline
def _remembered_port(z: Next, port: int) -> int:
    """A +3's Multiface can read back ports that the machine cannot."""
    group = port >> 12
    if group in (0x1, 0x7):
        return z.port_1ffd if group == 1 else z.port_7ffd
    return z.port_dffd if group == 0xD else z.port_eff7 if group == 0xE else z.port_fe & 7


@handler
def read_multiface(z: Next, overlays: Overlays, port: int, value: int) -> int:
    kind, (in_port, out_port) = register(z, PERIPHERALS_5) >> 6, _multiface_ports(z)
    if port & 0xFF == out_port:
        z.is_multiface_mapped = 0
        overlays.is_multiface_in_nmi &= kind != _FOR_PLUS_3
        _remap(z)
    elif port & 0xFF == in_port:
        z.is_multiface_mapped = overlays.is_multiface_visible != 0 or kind == _FOR_48K
        _remap(z)
        if z.is_multiface_mapped and kind != _FOR_48K:
            return _remembered_port(z, port) if kind == _FOR_PLUS_3 else z.port_7ffd << 4 | 0x7F
    return value


@handler
def write_multiface(z: Next, overlays: Overlays, port: int, value: int) -> int:
    kind, (in_port, out_port) = register(z, PERIPHERALS_5) >> 6, _multiface_ports(z)
    if port & 0xFF in (in_port, out_port):
        overlays.is_multiface_in_nmi = 0
    if port & 0xFF == (in_port if kind == _FOR_PLUS_3 else out_port):
        overlays.is_multiface_visible = 0
    return value
