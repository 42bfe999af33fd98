"""ULAplus, by its specification 1.1. The paper's corner is at (48, 48)."""

import numpy as np
import pytest

from tests.assembling import execute, read_port, start, write_port
from tests.blank import blank
from zxemu.machine.machine import board_of

SELECT, DATA, MODE_GROUP = 0xBF3B, 0xFF3B, 0x40
RED, GREEN, BLUE = 0x1C, 0xE0, 0x03
LEVELS = [0, 0x24, 0x49, 0x6D, 0x92, 0xB6, 0xDB, 0xFF]  # hmlhmlhm


def rgb(value):
    return [LEVELS[value >> 2 & 7], LEVELS[value >> 5], LEVELS[(0, 3, 5, 7)[value & 3]]]


def set_register(zx, register, value):
    write_port(zx, SELECT, register)
    write_port(zx, DATA, value)


def coloured(model="48k", mode=1):
    """Each palette register holds its own number."""
    zx = blank(model, addons="ulaplus")
    loop = "XOR A | next: LD BC,$BF3B | OUT (C),A | LD B,$FF | OUT (C),A | INC A | CP 64"
    execute(zx, loop + " | JR NZ,{next}", 0x7F00)
    set_register(zx, MODE_GROUP, mode)
    return zx


def finish_frame(zx):
    start(zx, "HALT", 0x7F00, i=0)
    return next(zx.frames(1))


def steady(zx):
    finish_frame(zx)
    return finish_frame(zx)


@pytest.mark.parametrize("model", ["16k", "48k", "128k", "plus3", "tc2048", "ts2068"])
def test_registers_read_back(model):
    zx = coloured(model, mode=3)
    assert read_port(zx, DATA) == 3
    for register in (0, 37, 63):
        write_port(zx, SELECT, register)
        assert read_port(zx, DATA) == register
    set_register(zx, 0x80 | 37, 99)  # no such group
    write_port(zx, SELECT, 37)
    assert read_port(zx, DATA) == 37
    assert read_port(zx, SELECT, at=0) == 0xFF


@pytest.mark.parametrize(
    ("model", "bank", "instruction"),
    [
        ("48k", 0, "OUT (C),A"),
        ("48k", 0, "IN A,(C)"),
        ("128k", 1, "OUT (C),A"),
        ("plus3", 4, "IN A,(C)"),
    ],
)
def test_its_ports_wait_as_the_ulas_own_does(model, bank, instruction):
    zx = blank(model, addons="ulaplus")
    write_port(zx, 0x7FFD, bank)
    for port in (SELECT, DATA):
        ours, fe = (
            [execute(zx, instruction, at=at, bc=bc, a=0) for at in range(14370, 14378)]
            for bc in (port, port & 0xFF00 | 0xFE)
        )
        assert ours == fe
        assert (max(ours) > 12) == (model != "plus3")


def test_its_ports_do_not_work_the_printer():
    zx = coloured()
    set_register(zx, 0, 0x80)  # to a printer: motor on, stylus down
    start(zx, "HALT")
    zx.run(frames=10)
    assert not len(zx.printer.image)


def test_every_attribute_chooses_its_registers_and_nothing_flashes():
    zx = coloured()
    zx.memory[0x4000:0x5900] = b"\xf0" * 0x1800 + bytes(range(256))
    write_port(zx, 0xFE, 5)
    start(zx, "HALT")
    for frame in list(zx.frames(18))[1::16]:
        pixels = frame.pixels
        assert list(pixels[0, 0]) == rgb(8 + 5)
        for attribute in range(256):
            cell = pixels[48 + attribute // 32 * 8, 48 + attribute % 32 * 8 :]
            table = attribute // 64 * 16
            assert list(cell[0]) == rgb(table + attribute % 8)
            assert list(cell[7]) == rgb(table + attribute // 8 % 8 + 8)
    assert np.array_equal(zx.screen.pixels, pixels)
    assert len(zx.palette) == 16


@pytest.mark.parametrize(("offset", "x"), [(-1, 40), (0, 48), (3, 48), (4, 56)])
def test_a_colour_changes_at_the_beam(offset, x):
    zx = coloured()
    set_register(zx, 8, RED)
    finish_frame(zx)
    write_port(zx, DATA, GREEN, at=14336 - 224 + offset - 9)
    pixels = finish_frame(zx).pixels
    assert (pixels[:47] == rgb(RED)).all()
    assert pixels[47].tolist() == [rgb(RED)] * x + [rgb(GREEN)] * (352 - x)
    assert (pixels[48:] == rgb(GREEN)).all()


def test_a_colour_changes_within_the_paper():
    zx = coloured()
    set_register(zx, 8, RED)
    finish_frame(zx)
    write_port(zx, DATA, GREEN, at=14336 + 10 * 224 + 20 - 9)
    assert finish_frame(zx).pixels[58].tolist() == [rgb(RED)] * 88 + [rgb(GREEN)] * 264


def show_all_colours(zx):
    write_port(zx, SELECT, 8)
    loop = "XOR A | next: OUT (C),A | LD D,12 | wait: DEC D | JR NZ,{wait} | INC A | JR NZ,{next}"
    execute(zx, loop, at=5000, bc=DATA)


def colours_of(frame):
    return {tuple(frame.palette[index]) for index in np.unique(frame.image)}


def test_one_frame_shows_all_256_colours():
    zx = coloured()
    finish_frame(zx)
    show_all_colours(zx)
    assert colours_of(finish_frame(zx)) == {tuple(rgb(value)) for value in range(256)}


def test_with_ordinary_colours_too_one_of_257_becomes_its_nearest():
    zx = coloured()
    write_port(zx, 0xFE, 0)
    finish_frame(zx)
    show_all_colours(zx)
    set_register(zx, MODE_GROUP, 0)
    write_port(zx, 0xFE, 2)
    frame = finish_frame(zx)
    assert list(frame.pixels[-1, -1]) == [0xC0, 0, 0]
    assert len(colours_of(frame) & {tuple(rgb(value)) for value in range(256)}) == 255


def test_the_palette_goes_on_in_mid_frame_and_off_at_reset():
    zx = coloured(mode=0)
    write_port(zx, 0xFE, 7)
    finish_frame(zx)
    write_port(zx, DATA, 1, at=14336 + 100 * 224 - 50)
    assert finish_frame(zx).pixels[:, 0].tolist() == [[0xC0] * 3] * 148 + [rgb(15)] * 148
    zx.reset()
    frame = steady(zx)
    assert np.array_equal(frame.palette, zx.palette)


def test_greyscale():
    zx = coloured(mode=3)
    set_register(zx, 8, 200)
    assert (steady(zx).pixels == 200).all()
    set_register(zx, MODE_GROUP, 2)
    write_port(zx, 0xFE, 4)
    assert list(steady(zx).pixels[0, 0]) == [round(0.587 * 0xC0)] * 3


SCRIBBLE = """
    next: LD A,(DE) | INC E | LD (HL),A | OUT ($FE),A | LD C,A | LD B,0 | ADD HL,BC | LD A,H
    AND $3F | OR $40 | LD H,A | LD A,(DE) | INC E | {} | JR {{next}}
"""


@pytest.mark.parametrize(
    ("model", "switch", "i"),
    [
        ("48k", "NOP", 0x40),
        ("128k", "AND 8 | LD BC,$7FFD | OUT (C),A", 0x40),
        ("tc2048", "AND $3F | OUT ($FF),A", 0),
        ("ts2068", "AND 3 | OUT ($FF),A", 0),
    ],
)
def test_it_draws_as_the_ula_does(model, switch, i):
    """With snow, multicolour and switches of screen. Greyscale is what makes it do the drawing."""
    frames = []
    for mode in (None, 0, 2):
        zx = blank(model, addons=[] if mode is None else ["ulaplus"])
        set_register(zx, MODE_GROUP, mode or 0)
        zx.memory[0x4000:0x9100] = np.random.default_rng(1).bytes(0x5100)
        start(zx, SCRIBBLE.format(switch), de=0x9000, hl=0x4000, i=i)
        frames.append(list(zx.frames(18))[1::16])
    for plain, idle, grey in zip(*frames, strict=True):
        assert np.array_equal(plain.image, idle.image)
        assert np.array_equal(plain.palette, idle.palette)
        assert np.array_equal(plain.image, grey.image)
        assert not np.array_equal(plain.palette, grey.palette)


def with_four_screens(model):
    """The first attribute of each is paper 1 to 4. In hi-colour it is paper 5 or 6."""
    zx = coloured(model)
    screens = [(0x4000, 1, 5)]
    if model == "128k":
        write_port(zx, 0x7FFD, 7)
        screens.append((0xC000, 3, 6))
    for at, paper, hi_colour_paper in screens:
        zx.memory[at + 0x1800], zx.memory[at + 0x3800] = paper << 3, (paper + 1) << 3
        zx.memory[at + 0x2000] = hi_colour_paper << 3
    return zx


def first_paper(zx):
    return int(steady(zx).image[48, 55]) - 8


@pytest.mark.parametrize("model", ["48k", "128k", "tc2048"])
def test_port_ff_chooses_a_timex_mode_and_switching_the_palette_on_keeps_it(model):
    zx = with_four_screens(model)
    for mode, paper in ((1, 2), (2, 5), (0, 1)):
        write_port(zx, 0xFF, mode)
        set_register(zx, MODE_GROUP, 1)
        assert first_paper(zx) == paper


def test_the_shadow_bank_has_timex_screens_too():
    zx = with_four_screens("128k")
    write_port(zx, 0x7FFD, 15)
    for mode, paper in ((0, 3), (1, 4), (2, 6)):
        write_port(zx, 0xFF, mode)
        assert first_paper(zx) == paper


def test_the_mode_group_chooses_a_mode_and_a_bank():
    zx = with_four_screens("128k")
    for screen, paper in ((1, 2), (2, 5), (3, 6), (4, 3), (5, 4), (0, 1)):
        write_port(zx, SELECT, MODE_GROUP | screen)
        assert first_paper(zx) == paper
    write_port(zx, SELECT, MODE_GROUP | 7)
    assert steady(zx).image.shape == (592, 704)
    write_port(zx, 0xFF, 0)
    assert first_paper(zx) == 1


@pytest.mark.parametrize("port", [0xFF, SELECT])
@pytest.mark.parametrize(("mode", "ink", "paper"), [(0, 8 + 1, 8 + 6), (1, 24 + 1, 24 + 6)])
def test_hi_res(port, mode, ink, paper):
    zx = coloured(mode=mode)
    zx.memory[0x4000], zx.memory[0x6000] = 0x80, 0x01
    write_port(zx, port, (MODE_GROUP if port == SELECT else 0) | 0b001_110)  # blue on yellow
    image = steady(zx).image
    assert list(image[96, 95:113]) == [paper, ink] + [paper] * 14 + [ink, paper]
    assert zx.screen.cell(0, 63).ink == 1


@pytest.mark.parametrize(("model", "bank", "address"), [("48k", 0, 0x6000), ("128k", 15, 0xE000)])
@pytest.mark.parametrize(("at", "is_seen"), [(14000, True), (15000, False)])
def test_a_write_to_an_upper_screen_races_the_beam(model, bank, address, at, is_seen):
    zx = coloured(model)
    write_port(zx, 0x7FFD, bank)
    write_port(zx, 0xFF, 2)
    finish_frame(zx)
    execute(zx, "LD (HL),A", at=at, hl=address, a=3 << 3)
    zx.memory[address + 1] = 4 << 3  # from outside, so it shows in the whole frame
    assert list(finish_frame(zx).image[48, 55:57]) == [8 + 3 * is_seen, 8 + 4]


def test_text_is_hidden_by_its_colours_and_not_by_their_numbers():
    zx = coloured()
    zx.memory[0x4000:0x5800] = b"\xff" * 0x1800
    assert zx.screen.cell(0, 0).char == "█"
    set_register(zx, 0, 8)
    assert zx.screen.cell(0, 0).char == " "


@pytest.mark.parametrize("mode", [0, 2])
@pytest.mark.parametrize(("offset", "x"), [(-1, 46), (0, 48), (1, 50), (3, 54), (5, 58)])
def test_the_pentagons_border_changes_in_steps_of_two_pixels(mode, offset, x):
    zx = coloured("pentagon", mode)
    finish_frame(zx)
    execute(zx, "OUT (C),A | OUT (C),D", at=17988 - 224 + offset - 11, bc=0xFE, a=2, d=4)
    image = finish_frame(zx).image
    assert list(image[47]) == [0] * x + [2] * 24 + [4] * (328 - x)
    assert (image[240:] == 4).all()


def test_port_ff_is_left_to_tr_dos_while_that_is_paged_in():
    zx = coloured("pentagon")
    board_of(zx).z.is_dos_paged = True
    execute(zx, "OUT ($FF),A", a=0x3C)
    assert steady(zx).image.shape == (296, 352)
