"""The Beta 128 disk interface: a ROM that opcode fetches page, and a WD1793 that is there with it.

1F, 3F, 5F, 7F  the controller's command or status, track, sector and data
FF, written     bits 0-1 the drive, 2 no reset, 3 head engaged, 4 first side, 6 single density
FF, read        bit 6 DRQ, 7 INTRQ
"""

from zxemu.core.build.jit import handler, inline
from zxemu.core.chips.drive import move_head
from zxemu.core.chips.wd1793 import catch_up, read_register, set_inputs, write_register
from zxemu.core.chips.wd1793_state import Wd1793
from zxemu.core.systems.spectrum.memory import peek
from zxemu.core.systems.spectrum.paging import apply_paging_ports
from zxemu.core.systems.spectrum.state import DOS_ENTRIES_END, ROM_BYTES, Spectrum

FIRST_SIDE = 0x10


class Beta(Wd1793):
    is_paged: int


@inline
def _page(z: Spectrum, beta: Beta, is_paged: int) -> None:
    z.is_dos_paged = beta.is_paged = is_paged
    apply_paging_ports(z)


@handler
def watch_fetch(z: Spectrum, beta: Beta, address: int, opcode: int) -> int:
    """The fetch that pages the ROM in already reads from it."""
    if beta.is_paged:
        _page(z, beta, 1 if address < ROM_BYTES else 0)
    elif z.first_dos_entry <= address < DOS_ENTRIES_END:
        _page(z, beta, 1)
        return peek(z, address)
    elif address == z.first_dos_entry - 1 and opcode | 0x20 == 0xFD:
        _page(z, beta, 1)  # our CPU looks at what follows this prefix before it fetches that
    return opcode


@handler
def read_controller(z: Spectrum, beta: Beta, port: int, value: int) -> int:
    return read_register(z, beta, port >> 5 & 3) if beta.is_paged else value


@handler
def write_controller(z: Spectrum, beta: Beta, port: int, value: int) -> int:
    if beta.is_paged:
        write_register(z, beta, port >> 5 & 3, value)
    return value


@handler
def read_requests(z: Spectrum, beta: Beta, port: int, value: int) -> int:
    if not beta.is_paged:
        return value
    catch_up(z, beta)
    return beta.requests_interrupt << 7 | beta.requests_data << 6 | 0x3F


@handler
def write_system(z: Spectrum, beta: Beta, port: int, value: int) -> int:
    if beta.is_paged:
        set_inputs(z, beta, value)
        move_head(z, beta.drive, beta.drive.cylinder, 0 if value & FIRST_SIDE else 1)
    return value


@handler
def keep_time(z: Spectrum, beta: Beta, port: int, value: int) -> int:
    catch_up(z, beta)
    return value
