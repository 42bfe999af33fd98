"""The picture follows the beam. The paper's corner is at (48, 48), or (24, 48) at 60 Hz."""

import numpy as np
import pytest

from tests.assembling import execute, start, write_port
from tests.blank import blank

RED, MAGENTA, GREEN, CYAN, WHITE, BRIGHT = 2, 3, 4, 5, 7, 8


def finish_frame(zx):
    start(zx, "HALT", i=0)
    return next(zx.frames(1)).image


@pytest.mark.parametrize(
    ("model", "line", "first_paper"),
    [("48k", 224, 14336), ("128k", 228, 14362), ("plus3", 228, 14365)],
)
@pytest.mark.parametrize(("offset", "x"), [(-1, 40), (0, 48), (3, 48), (4, 56)])
def test_the_border_changes_in_steps_of_eight_pixels(model, line, first_paper, offset, x):
    zx = blank(model)
    write_port(zx, 0xFE, RED, at=first_paper - line + offset - 9)
    image = finish_frame(zx)
    assert image.shape == (296, 352)
    assert not image[:47].any()
    assert list(image[47]) == [0] * x + [RED] * (352 - x)
    assert (image[48:, :48] == RED).all()


@pytest.mark.parametrize(("write_starts", "first_green_line"), [(14334, 0), (14335, 1), (14559, 2)])
def test_an_attribute_written_as_the_beam_passes(write_starts, first_green_line):
    zx = blank("48k")
    execute(zx, "LD (HL),A", at=write_starts - 4, hl=0x5800, a=GREEN << 3)
    column = finish_frame(zx)[48:56, 48]
    assert list(column) == [0] * first_green_line + [GREEN] * (8 - first_green_line)


def test_bright_and_flash():
    zx = blank("48k")
    zx.memory[0x4000], zx.memory[0x5800] = 0xF0, 0x80 | 0x40 | GREEN << 3 | RED
    start(zx, "HALT")
    pairs = [tuple(frame.image[48, 51:53]) for frame in zx.frames(48)]
    steady, flashed = (RED + BRIGHT, GREEN + BRIGHT), (GREEN + BRIGHT, RED + BRIGHT)
    assert pairs == [steady] * 16 + [flashed] * 16 + [steady] * 16
    assert list(zx.screen.pixels[48, 48]) == [255, 0, 0]


def test_the_shadow_screen_switched_in_mid_frame():
    zx = blank("128k")
    write_port(zx, 0x7FFD, 7)
    zx.memory[0x5800:0x5B00], zx.memory[0xD800:0xDB00] = [RED << 3] * 768, [GREEN << 3] * 768
    write_port(zx, 0x7FFD, 8, at=14362 + 100 * 228 - 50)
    assert list(finish_frame(zx)[48:240, 100]) == [RED] * 100 + [GREEN] * 92
    assert zx.screen.cell(0, 0).paper == GREEN


@pytest.mark.parametrize(("model", "snows"), [("48k", True), ("128k", True), ("plus3", False)])
def test_snow(model, snows):
    images = []
    for i in (0x3F, 0x40):
        zx = blank(model)
        zx.memory[0x4000:0x5B00] = bytes(range(256)) * 24 + b"\x38" * 768
        start(zx, "loop: LD A,0 | JP {loop}", i=i)  # 17 T, so it meets every phase
        images.append(next(zx.frames(1)).image)
    assert (images[0] != images[1]).any() == snows
    assert (images[0][:48] == images[1][:48]).all()


def test_snow_makes_the_ladders_photographed_on_real_machines():
    """The timing and colours of Woodmass's Snow Hold: see docs/accuracy.md."""
    zx = blank("48k")
    for third in range(3):  # a band of colours atop each, with black below
        band = 0x5800 + 0x100 * third
        zx.memory[band : band + 32] = [(RED + (third + column) % 4) << 3 for column in range(32)]
    fetches_7_t_apart = "LD A,0 | " * 16
    rest_of_line = "LD DE,0 | " * 6 + "LD A,0 | " + "NOP | " * 8  # 224 T and 32 M1s in all
    start(zx, f"line: {fetches_7_t_apart}{rest_of_line}DJNZ {{line}} | HALT", i=0x40, r=0, b=192)
    zx.frame_tstates = 14335
    cells = next(zx.frames(1)).image[48:240, 48:304:8]
    for third, colour in enumerate([MAGENTA, GREEN, CYAN]):
        ladders = np.zeros((56, 32))
        ladders[:24:4, [2, 16]] = colour  # the 7 bits of R reach the band from 3 rows below
        np.testing.assert_array_equal(cells[64 * third + 8 :][:56], ladders)


@pytest.fixture(params=["tc2048", "ts2068"])
def timex(request):
    zx = blank(request.param)
    zx.memory[0x4000], zx.memory[0x5800] = 0xF0, RED
    zx.memory[0x6000], zx.memory[0x6100], zx.memory[0x7800] = 0x0C, GREEN << 3, GREEN
    return zx


def in_mode(zx, mode):
    write_port(zx, 0xFF, mode)
    finish_frame(zx)
    image, top = finish_frame(zx), 24 if zx.model == "ts2068" else 48
    scale = image.shape[1] // 352
    return image, image[top * scale :: scale, 48 * scale :]


def test_timex_second_screen(timex):
    assert list(in_mode(timex, 1)[1][0, :8]) == [0, 0, 0, 0, GREEN, GREEN, 0, 0]


def test_timex_hi_colour(timex):
    paper = in_mode(timex, 2)[1]
    assert list(paper[0, :8]) == [4] * 4 + [1] * 4  # 0C is green ink on blue
    assert list(paper[1, :8]) == [GREEN] * 8


def test_timex_hi_res(timex):
    image, paper = in_mode(timex, 6 | RED << 3)
    ink, background = RED + BRIGHT, WHITE - RED + BRIGHT
    assert image.shape[1] == 704
    assert list(paper[0, :16]) == list(
        np.where(np.unpackbits(np.uint8([0xF0, 0x0C])), ink, background)
    )
    assert image[0, 0] == background
    assert len(timex.screen.text().split("\n")[0]) == 64
