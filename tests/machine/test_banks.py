"""What the CPU cannot see at once: banks, paging, and the sound chip's registers."""

import pytest

import zxemu
from tests.assembling import write_port
from tests.blank import blank


def paging(zx):
    return zx.paging.rom, zx.paging.ram, zx.paging.screen, zx.paging.locked


@pytest.mark.parametrize("model", ["128k", "plus3"])
def test_a_bank_is_reached_while_it_is_paged_out(model):
    zx = blank(model)
    zx.banks[3][0:2], zx.banks[3][-1] = b"hi", 9
    assert (zx.memory[0xC000], paging(zx), list(zx.banks)) == (0, (0, 0, 5, False), [*range(8)])
    write_port(zx, 0x7FFD, 0x3B)
    assert (zx.memory[0xC000:0xC002], zx.memory[0xFFFF]) == (b"hi", 9)
    assert paging(zx) == (1, 3, 7, True)


def test_the_plus3s_second_port_counts():
    zx = blank("plus3")
    write_port(zx, 0x1FFD, 4)
    assert paging(zx)[:2] == (2, 0)
    write_port(zx, 0x1FFD, 1)
    assert paging(zx)[:2] == (None, 3)


def test_smaller_machines():
    assert (list(blank("48k").banks), paging(blank("48k"))) == ([0, 2, 5], (0, 0, 5, True))
    assert (list(blank("16k").banks), blank("16k").paging.ram) == ([5], None)
    zx = blank("zx81", ram=2)
    zx.memory[0x4001] = 7
    assert (len(zx.banks[0]), zx.banks[0][1]) == (2048, 7)
    for mistake in (lambda: zx.banks[1], lambda: zx.banks[0][2048], lambda: zx.paging):
        with pytest.raises(zxemu.UsageError):
            mistake()


def test_a_write_to_the_shadow_screen_shows():
    zx = blank("128k")
    write_port(zx, 0x7FFD, 8)
    zx.cpu.halted = True
    zx.banks[7][0x1800] = 0b010_000  # red paper
    frame = next(zx.frames(1))
    assert list(frame.palette[frame.image[48, 48]]) == [0xC0, 0, 0]


def test_the_sound_chips_registers_have_only_their_own_bits():
    zx = blank("128k")
    write_port(zx, 0xFFFD, 1)
    write_port(zx, 0xBFFD, 0xFF)
    assert list(zx.ay.registers) == [0, 0x0F] + [0] * 14


def test_a_zon_x_is_the_zx81s_sound_chip():
    zx = zxemu.Machine("zx81", rom=bytes(8192), addons=["zonx"])
    zx.memory[0x5000:0x5008] = bytes.fromhex("3e02 d3cf 3e55 d30f")  # select 2, and write 55
    zx.cpu.pc = 0x5000
    zx.run(tstates=36)
    assert zx.ay.registers[2] == 0x55
    with pytest.raises(zxemu.UsageError, match="zonx"):
        zxemu.Machine("zx81", rom=bytes(8192)).ay  # noqa: B018
