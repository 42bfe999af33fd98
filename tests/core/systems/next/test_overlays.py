"""DivMMC, the Multiface and the NMI, as the VHDL has them.

The blank ROM 3 is full of LD B,6, DivMMC's of EX AF,AF', and the Multiface's of ADD HL,BC.
"""

import pytest

from tests.assembling import execute, read_port, start, write_port
from tests.blank import blank

TAPE_ENTRIES = {0x04C6: 0x04, 0x0562: 0x08, 0x04D7: 0x10, 0x056A: 0x20}


@pytest.fixture
def zx():
    zx = blank("next")
    zx.nextregs[0x8E] = 3
    start(zx, "NOP", sp=0xBF00)
    return zx


def response(zx, address):
    """To a fetch from there."""
    start(zx, "NOP", pc=address, af=0x1111, af_=0x2222)
    zx.step()
    if zx.paging.slots[0] != "DivMMC ROM":
        return None
    return "at once" if zx.cpu.af == 0x2222 else "afterwards"


def retn(zx):
    start(zx, "RETN")
    zx.step()


@pytest.mark.parametrize("number", range(8))
@pytest.mark.parametrize(
    ("enabled", "always", "instant", "rom", "expected"),
    [
        (0, 1, 1, 3, None),
        (1, 0, 1, 2, None),
        (1, 0, 0, 3, "afterwards"),
        (1, 0, 1, 3, "at once"),
        (1, 1, 0, 0, "afterwards"),
        (1, 1, 1, 0, "at once"),
    ],
)
def test_each_restart_obeys_its_bits(zx, number, enabled, always, instant, rom, expected):
    zx.nextregs[0x8E] = rom
    for register, bit in ((0xB8, enabled), (0xB9, always), (0xBA, instant)):
        zx.nextregs[register] = 1 << number ^ (0 if bit else 0xFF)
    assert response(zx, 8 * number) == expected


@pytest.mark.parametrize(("address", "bit"), [*TAPE_ENTRIES.items(), (0x3D2F, 0x80)])
def test_the_other_entries_need_their_bit_and_48_basic(zx, address, bit):
    zx.nextregs[0xBB] = 0xFF ^ bit
    assert response(zx, address) is None
    zx.nextregs[0xBB], zx.nextregs[0x8E] = bit, 1
    assert response(zx, address) is None
    zx.nextregs[0x8E] = 3
    write_port(zx, 0xE3, 0x80)
    zx.memory[0x3D2F] = 8
    write_port(zx, 0xE3, 0)
    assert response(zx, address) == ("at once" if bit == 0x80 else "afterwards")


def test_after_a_late_entry_the_operand_is_already_divmmcs(zx):
    response(zx, 0)
    assert zx.cpu.b == 8


def test_divmmc_leaves_after_a_fetch_from_its_last_bytes_or_a_retn(zx):
    assert response(zx, 0)
    assert response(zx, 0x1FF7)
    assert (response(zx, 0x1FF8), zx.cpu.af) == (None, 0x2222)
    zx.nextregs[0xBB] = 0
    assert response(zx, 0)
    assert response(zx, 0x1FF8)
    retn(zx)
    assert zx.paging.rom == 3


def test_nextreg_0a_turns_the_entries_off(zx):
    zx.nextregs[0x0A] = 0
    assert response(zx, 0) is None


def test_port_e3_pages_its_ram_and_mapram_sticks(zx):
    for bank in range(16):
        write_port(zx, 0xE3, 0x80 | bank)
        zx.memory[0x2000] = 0x40 + bank
    write_port(zx, 0xE3, 0xC3)
    zx.memory[0] = zx.memory[0x2000] = 0
    assert (zx.memory[0], zx.memory[0x2000]) == (0x43, 0x43)
    write_port(zx, 0xE3, 0x85)
    assert (read_port(zx, 0xE3), zx.memory[0x2000]) == (0xC5, 0x45)
    zx.nextregs[9] = 8
    assert (read_port(zx, 0xE3), zx.memory[0]) == (0x85, 8)


@pytest.mark.parametrize(("bit", "overlay"), [(4, "DivMMC ROM"), (8, "Multiface")])
def test_nextreg_02_raises_an_nmi_which_is_held_until_retn(zx, bit, overlay):
    zx.nextregs[2] = bit
    assert (zx.step(), zx.cpu.pc, zx.memory.word(0xBEFE)) == (11, 0x66, 0x8000)
    zx.step()
    assert (zx.paging.slots[0], zx.nextregs[2] & 0x1C) == (overlay, bit)
    zx.nextregs[2] = 12
    zx.step()
    assert zx.cpu.sp == 0xBEFE
    retn(zx)
    assert (zx.paging.rom, zx.cpu.pc) == (3, 0x8000)


def test_a_button_that_is_turned_off_does_nothing(zx):
    zx.nextregs[6], zx.nextregs[2] = 0, 12
    zx.step()
    assert zx.cpu.pc == 0x8001


def test_the_multiface_has_ram_and_ports_once_its_button_was_pressed(zx):
    write_port(zx, 0x7FFD, 0x14)
    assert (read_port(zx, 0x7F3F), zx.paging.rom) == (0xFF, 3)
    zx.nmi()
    zx.step()
    zx.step()
    zx.memory[0] = zx.memory[0x2000] = 0x55
    assert (zx.memory[0], zx.memory[0x2000], zx.nextregs[2] & 8) == (9, 0x55, 0)
    read_port(zx, 0xBF)
    assert zx.paging.rom == 3
    assert (read_port(zx, 0x7F3F), zx.memory[0x2000]) == (0x14, 0x55)
    read_port(zx, 0xBF)
    write_port(zx, 0x3F, 0)
    assert (read_port(zx, 0x7F3F), zx.paging.rom) == (0xFF, 3)


def take_stackless_nmi(zx):
    zx.memory.set_word(0xBEFE, 0x9999)
    zx.nextregs[0xC0], zx.nextregs[2] = 8, 8
    assert (zx.step(), zx.cpu.sp, zx.memory.word(0xBEFE)) == (11, 0xBEFE, 0x9999)
    assert (zx.nextregs[0xC3], zx.nextregs[0xC2]) == (0x80, 0x00)


def test_a_stackless_nmi_returns_once_to_the_address_in_the_nextregs(zx):
    take_stackless_nmi(zx)
    zx.nextregs[0xC2] = 0x34
    for instruction, pc in (("RETI", 0x9999), ("RETN", 0x8034), ("RETN", 0x9999)):
        start(zx, instruction, sp=0xBEFE)
        assert (zx.step(), zx.cpu.pc, zx.cpu.sp) == (14, pc, 0xBF00)


def test_turning_the_stackless_nmi_off_forgets_its_return(zx):
    take_stackless_nmi(zx)
    zx.nextregs[0xC0], zx.nextregs[0xC0] = 0, 8
    retn(zx)
    assert zx.cpu.pc == 0x9999


@pytest.mark.parametrize(
    ("code", "port", "cause"),
    [("IN A,(C)", 0x2FFD, 1), ("IN A,(C)", 0x3FFD, 2), ("OUT (C),A", 0x3FFD, 3)],
)
def test_the_disk_ports_can_be_trapped(zx, code, port, cause):
    zx.nextregs[0xD8] = 1
    execute(zx, code, bc=port, a=0x5A)
    zx.step()
    assert (zx.cpu.pc, zx.nextregs[0xDA], zx.nextregs[2] & 0x10) == (0x66, cause, 0x10)
    assert zx.nextregs[0xD9] == (0x5A if cause == 3 else 0)
