"""A Next, as DeZog's ZXNEXT memory model has it."""

import pytest

from tests.frontends.dzrp import client as dzrp


@pytest.fixture
def served(serve):
    return serve("next")


def test_it_has_eight_slots_of_8k(served):
    client = served.connect()
    assert client.greet()[4] == 4
    assert client.registers()["slots"] == [0xFE, 0xFF, 10, 11, 4, 5, 0, 1]
    assert client.ask(dzrp.WRITE_BANK, "B", 223, tail=b"\x5a" * 0x2000) == b"\0\0"
    assert client.ask(dzrp.WRITE_BANK, "B", 224, tail=bytes(0x2000))[0] == 1
    assert client.ask(dzrp.SET_SLOT, "BB", 1, 223) == b"\0"
    assert (client.read(0x3FFF), client.ask(dzrp.GET_TBBLUE_REG, "B", 0x51)) == (b"\x5a", b"\xdf")
    for slot, bank in ((8, 0), (2, 0xFF), (0, 224)):
        assert client.ask(dzrp.SET_SLOT, "BB", slot, bank) == b"\1"
    assert client.ask(dzrp.SET_SLOT, "BB", 0, 0xFF) == b"\0"
    assert served.zx.paging.rom == 3


def test_a_breakpoint_waits_for_its_bank(served):
    client = served.client()
    served.zx.pages[40][0] = 0xC9
    client.start_at(0x8000, "ED915628 CD00C0 ED915629 CD00C0")
    client.break_at(0xC000, 41)
    assert client.run() == (dzrp.BREAKPOINT, 0xC000, 41)


def test_a_stop_in_the_upper_half_of_the_rom_has_no_bank(served):
    client = served.client()
    client.start_at(0x8000, "C30020")
    assert client.run(0x2000) == (dzrp.STEP_ENDED, 0x2000, -1)


def test_ports_are_reached_while_layer_2_takes_the_writes(served):
    client = served.client()
    served.zx.nextregs[0x83] = 0xFF
    client.ask(dzrp.WRITE_PORT, "HB", 0x123B, 0xC1)
    assert client.ask(dzrp.READ_PORT, "H", 0x123B) == b"\xc1"


def test_the_sprites_are_as_a_program_set_them(served):
    client = served.client()
    served.zx.nextregs[0x83] = 0xFF
    writes = [(0x43, 0x60), (0x40, 2), (0x44, 0xA5), (0x44, 1), (0x15, 3), (0x34, 127)]
    writes += [(0x19, edge) for edge in (1, 2, 3, 4)]
    for number, value in [*writes, *enumerate((9, 8, 7, 0xC6, 5), 0x35)]:
        served.zx.nextregs[number] = value
    client.ask(dzrp.WRITE_PORT, "HB", 0x303B, 63)
    client.ask(dzrp.WRITE_PORT, "HB", 0x5B, 0x77)
    assert client.ask(dzrp.GET_SPRITES_PALETTE, "B", 1)[4:6] == b"\xa5\1"
    assert client.ask(dzrp.GET_SPRITES_PALETTE, "B", 0)[4] != 0xA5
    assert client.ask(dzrp.GET_SPRITES_CLIP_WINDOW) == bytes([1, 2, 3, 4, 3])
    assert client.ask(dzrp.GET_SPRITES, "BB", 127, 2) == bytes([9, 8, 7, 0xC6, 5]) + bytes(5)
    for layout in ("BB", "HH"):
        assert client.ask(dzrp.GET_SPRITE_PATTERNS, layout, 63, 2) == b"\x77" + bytes(511)
