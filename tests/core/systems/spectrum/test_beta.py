"""When the Beta 128's ROM and ports are there, and the Pentagon that has one built in."""

import numpy as np
import pytest

import zxemu
from tests.assembling import execute, read_port, start, write_port
from tests.beta_rig import (
    BASIC_FILLER,
    COMMAND,
    DOS_FILLER,
    JUMP,
    TRACK,
    begin,
    call,
    dos_rom,
    machine,
    out,
    read,
)
from tests.blank import blank
from tests.outside import media
from zxemu.errors import FormatError, UsageError

every_host = pytest.mark.parametrize("model", ["48k", "128k", "plus2", "pentagon"])
PEEK = "LD A,(4096) | RET"


def rom_seen_from(address, model, port_7ffd=None):
    zx = machine(model, dos_rom({address: PEEK}))
    if port_7ffd is not None:
        write_port(zx, 0x7FFD, port_7ffd)
    call(zx, address, a=0)
    return zx.cpu.a


@every_host
def test_the_fetches_that_page_it_in(model):
    entries = [
        at for at in (0, 0x3BFF, 0x3C00, 0x3CFF, 0x3D00, 0x3DFF, 0x3E00) if rom_seen_from(at, model)
    ]
    assert entries == [0x3C00, 0x3CFF] * (model == "48k") + [0x3D00, 0x3DFF]


def test_it_is_not_entered_from_the_128_editors_rom():
    assert [rom_seen_from(0x3D00, "128k", port) for port in (0x10, 0)] == [DOS_FILLER, 0]


@every_host
def test_only_a_fetch_from_ram_pages_it_out(model):
    zx = machine(model, dos_rom({JUMP: "JP 256", 256: "LD A,(32768) | " + PEEK}))
    call(zx, JUMP)
    assert zx.cpu.a == DOS_FILLER
    execute(zx, "LD A,(15616) | LD B,A | LD A,(4096)")
    assert (zx.cpu.b, zx.cpu.a) == (BASIC_FILLER, BASIC_FILLER)


@pytest.mark.parametrize(("prefix", "rest"), [(0xDD, "LD IY,7"), (0xDD, "LD HL,7"), (0xED, "NOP")])
def test_the_fetch_after_a_prefix_pages_it_in(prefix, rest):
    basic = bytes([BASIC_FILLER] * 0x3CFF + [prefix] + [BASIC_FILLER] * 0x300)
    zx = machine(dos=dos_rom({0x3D00: f"{rest} | {PEEK}"}), basic=basic)
    call(zx, 0x3CFF, ix=0, iy=0)
    expected = {"LD IY,7": (0, 7), "LD HL,7": (7, 0), "NOP": (0, 0)}[rest]
    assert (zx.cpu.a, zx.cpu.ix, zx.cpu.iy) == (DOS_FILLER, *expected)


def test_an_interrupt_goes_to_the_rom_that_is_in():
    zx = machine(dos=dos_rom({JUMP: "JR 15712", 0x66: "LD A,(4096) | HALT"}))
    begin(zx, JUMP)
    zx.run(tstates=100)
    zx.nmi()
    zx.run(tstates=100)
    assert (zx.cpu.halted, zx.cpu.a) == (True, DOS_FILLER)


def test_it_pages_while_it_snows():
    zx = machine("128k", dos_rom({JUMP: PEEK}))
    call(zx, JUMP, i=0x40)
    execute(zx, "LD B,A | LD A,(4096)")
    assert (zx.cpu.b, zx.cpu.a) == (DOS_FILLER, BASIC_FILLER)


def test_a_trace_shows_the_instruction_that_ran():
    zx = machine(dos=dos_rom({JUMP: PEEK}))
    begin(zx, JUMP)
    with zx.debug.trace() as trace:
        zx.debug.step(2)
    assert list(trace)[1].text == "LD A,($1000)"


@every_host
def test_its_ports_come_and_go_with_its_rom(model):
    zx = machine(model)
    zx.joystick(1).set("fire")
    out(zx, TRACK, 0x42)
    write_port(zx, TRACK, 0x99)
    assert (read(zx, TRACK), read_port(zx, TRACK, at=100)) == (0x42, 0xFF)
    assert (read(zx, COMMAND), read_port(zx, COMMAND)) == (0x04, 0x10)


def test_a_reset_pages_it_out():
    zx = machine("48k")
    begin(zx, JUMP, hl=JUMP)
    zx.run(tstates=100)
    assert zx.memory[0] == DOS_FILLER
    zx.reset()
    assert zx.memory[0] == BASIC_FILLER


def test_what_it_fits():
    for model in ("16k", "plus2a", "plus3", "ts2068", "zx81"):
        with pytest.raises((UsageError, FormatError)):
            blank(model, addons=["beta"])
    assert (machine("48k").addons, machine("pentagon").addons) == (("beta",), ())


def test_a_pentagons_frame_is_320_lines_of_224_and_nothing_is_delayed():
    zx = blank("pentagon")
    for at in range(17980, 18000):
        assert execute(zx, "LD (HL),A | OUT (254),A | IN A,(255)", 0x6000, at, hl=0x4000) == 29
        assert zx.cpu.a == 0xFF
    assert next(zx.frames(1)).tstates == 320 * 224


def test_reading_port_7ffd_does_not_page_a_pentagon():
    zx = blank("pentagon")
    read_port(zx, 0x7FFD)
    assert zx.paging.ram == 0


@pytest.mark.parametrize("shadow", [False, True])
def test_a_pentagons_picture_follows_writes_in_mid_frame(shadow):
    zx = blank("pentagon")
    write_port(zx, 0x7FFD, 0x0F * shadow)
    start(zx, "HALT")
    zx.run(frames=1)
    execute(zx, "LD (HL),16", at=17988 + 3 * 224 + 150, hl=0xD800 if shadow else 0x5800)
    start(zx, "HALT")
    assert np.array_equal(next(zx.frames(1)).image[48:56, 48], [0] * 4 + [2] * 4)


def test_a_pentagons_border_changes_every_two_pixels():
    zx, edges = blank("pentagon"), []
    for delay in range(4):
        write_port(zx, 0xFE, 0)
        start(zx, "HALT")
        zx.run(frames=1)
        write_port(zx, 0xFE, 2, at=17988 - 224 + delay)
        start(zx, "HALT")
        edges.append(int(next(zx.frames(1)).image[47].argmax()))
    assert np.diff(edges).tolist() == [2, 2, 2]


def test_a_flag_that_is_drawn_across_a_pentagons_border_joins_up():
    media("roms/pentagon.rom")
    media("roms/trdos-5.03.rom")
    zx = zxemu.open(media("corpus/pentagon/UKflag.sna"), "pentagon")
    image = list(zx.frames(10))[-1].image
    assert np.array_equal(image[47, 130:220], image[48, 130:220])
    assert set(image[47, 130:220]) == {2, 7}
