"""The MMU, the older machines' ports and the alternate ROM, as the VHDL and nextreg.txt have them.

Each 8K of the blank ROM holds its own number: ROM n reads 2n, and DivMMC's reads 8.
"""

import pytest

from tests.assembling import execute, read_port, write_port
from tests.blank import blank

ROM = 0xFF


@pytest.fixture
def zx():
    zx = blank("next")
    for number in range(0x82, 0x86):  # the firmware turns some ports off
        zx.nextregs[number] = 0xFF
    return zx


def peek(zx, address):
    execute(zx, "LD A,(HL)", hl=address)
    return zx.cpu.a


def poke(zx, address, value):
    execute(zx, "LD (HL),A", hl=address, a=value)


def test_it_starts_as_a_128k_does(zx):
    assert zx.paging.mmu == (ROM, ROM, 10, 11, 4, 5, 0, 1)
    assert (zx.paging.rom, zx.paging.ram, zx.paging.screen, zx.paging.locked) == (0, 0, 5, False)


@pytest.mark.parametrize("slot", [0, 1, 2, 3, 5, 6, 7])
def test_any_page_goes_in_any_slot(zx, slot):
    for page in (0, 15, 100, 223):
        zx.nextregs[0x50 + slot] = page
        poke(zx, slot * 0x2000 + 0x1FFF, page + 1)
        assert zx.pages[page][0x1FFF] == peek(zx, slot * 0x2000 + 0x1FFF) == page + 1
        assert zx.banks[page // 2][page % 2 * 0x2000 + 0x1FFF] == page + 1


def test_past_the_last_page_is_the_rom_or_nothing(zx):
    zx.nextregs[0x51] = zx.nextregs[0x56] = 224
    for address, value in ((0x2000, 1), (0xC000, 0xFF)):
        poke(zx, address, 0x55)
        assert peek(zx, address) == value


@pytest.mark.parametrize(
    ("writes", "mmu"),
    [
        ([(0x7FFD, 3)], (ROM, ROM, 10, 11, 4, 5, 6, 7)),
        ([(0x7FFD, 3), (0xDFFD, 5)], (ROM, ROM, 10, 11, 4, 5, 86, 87)),
        ([(0x7FFD, 0x23), (0x7FFD, 1), (0xDFFD, 1), (0x1FFD, 1)], (ROM, ROM, 10, 11, 4, 5, 6, 7)),
        ([(0x3FFD, 3)], (ROM, ROM, 10, 11, 4, 5, 0, 1)),  # a +3 decodes A14
        ([(0x1FFD, 1)], (0, 1, 2, 3, 4, 5, 6, 7)),
        ([(0x1FFD, 3)], (8, 9, 10, 11, 12, 13, 14, 15)),
        ([(0x1FFD, 5)], (8, 9, 10, 11, 12, 13, 6, 7)),
        ([(0x1FFD, 7)], (8, 9, 14, 15, 12, 13, 6, 7)),
        ([(0x1FFD, 7), (0x1FFD, 0)], (ROM, ROM, 10, 11, 4, 5, 0, 1)),
        ([(0xEFF7, 8)], (0, 1, 10, 11, 4, 5, 0, 1)),
    ],
)
def test_the_old_ports_set_the_mmu(zx, writes, mmu):
    for port, value in writes:
        write_port(zx, port, value)
    assert zx.paging.mmu == mmu


def test_port_7ffd_brings_the_rom_back_but_leaves_the_middle(zx):
    zx.nextregs[0x50], zx.nextregs[0x53], zx.nextregs[0x57] = 40, 41, 42
    write_port(zx, 0x7FFD, 0)
    assert zx.paging.mmu == (ROM, ROM, 10, 41, 4, 5, 0, 1)


@pytest.mark.parametrize(
    ("mode", "bank", "is_locked"), [(0, 1, True), (2, 25, True), (3, 57, False)]
)
def test_a_pentagon_takes_more_of_port_7ffd(zx, mode, bank, is_locked):
    zx.nextregs[0x8F] = mode
    write_port(zx, 0x7FFD, 0xE1)
    assert (zx.paging.ram, zx.paging.locked) == (bank, is_locked)


def test_nextreg_08_undoes_the_lock(zx):
    write_port(zx, 0x7FFD, 0x20)
    zx.nextregs[8] = 0x80
    write_port(zx, 0x7FFD, 4)
    assert zx.paging.ram == 4


def test_a_port_that_is_turned_off_does_nothing(zx):
    zx.nextregs[0x82] = 0xFD
    write_port(zx, 0x7FFD, 4)
    assert zx.paging.ram == 0


def test_nextreg_8e_stands_for_three_ports(zx):
    zx.nextregs[0x8E] = 0xBB
    assert (zx.paging.ram, zx.paging.rom, zx.nextregs[0x8E]) == (11, 3, 0xBB)
    zx.nextregs[0x56], zx.nextregs[0x8E] = 50, 0x01
    assert (zx.paging.mmu[6], peek(zx, 0), zx.nextregs[0x8E]) == (50, 2, 0xB9)


@pytest.mark.parametrize("rom", range(4))
def test_two_ports_choose_the_rom_unless_it_is_locked(zx, rom):
    write_port(zx, 0x7FFD, (rom & 1) << 4)
    write_port(zx, 0x1FFD, (rom & 2) << 1)
    assert (peek(zx, 0x100), peek(zx, 0x2100)) == (2 * rom, 2 * rom + 1)
    zx.nextregs[0x8C] = 0x20
    assert peek(zx, 0x100) == 4


def test_the_alternate_rom_is_written_behind_the_rom_and_then_read(zx):
    zx.nextregs[0x8C] = 0xC0
    for rom in (0, 1):
        zx.nextregs[0x8E] = rom
        poke(zx, 0x2100, 0x70 + rom)
        assert peek(zx, 0x2100) == 2 * rom + 1
    for mode, value in ((0x80, 0x71), (0x90, 0x70), (0xA0, 0x71), (0x00, 3)):
        zx.nextregs[0x8C] = mode
        poke(zx, 0x2100, 0)
        assert peek(zx, 0x2100) == value


def test_layer_2_can_take_just_the_writes_or_the_reads(zx):
    write_port(zx, 0x123B, 0x41)
    poke(zx, 0x2001, 0x55)
    assert (zx.banks[9][0x2001], peek(zx, 0x2001)) == (0x55, 1)
    write_port(zx, 0x123B, 0x44)
    poke(zx, 0x2001, 0x66)
    assert (peek(zx, 0x2001), read_port(zx, 0x123B)) == (0x55, 0x44)


def test_layer_2_can_cover_48k_with_its_shadow_and_an_offset(zx):
    write_port(zx, 0x123B, 0x12)
    execute(zx, "OUT (C),A | LD (HL),$55 | LD H,$C0 | LD (HL),$66", bc=0x123B, a=0xC9, hl=0x9000)
    assert (zx.banks[11 + 2 + 2][0x1000], zx.banks[0][0]) == (0x55, 0x66)


def test_the_configuration_mode_writes_the_roms_and_chooses_the_machine(zx):
    zx.nextregs[3], zx.nextregs[4] = 7, 0
    poke(zx, 0x100, 0x55)
    zx.nextregs[3], zx.nextregs[0x8E] = 1, 3  # a 48K, which has one ROM
    poke(zx, 0x100, 0x66)
    assert (peek(zx, 0x100), zx.nextregs[3] & 7) == (0x55, 1)
    zx.nextregs[3] = 3
    assert zx.nextregs[3] & 7 == 1
