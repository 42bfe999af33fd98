import numpy as np
import pygame
import pytest
from PIL import Image

from zxemu.player.output.picture import draw_picture
from zxemu.player.settings import Settings

PALETTE = np.array([(0, 0, 200), (200, 200, 200), (200, 0, 0)], np.uint8)


def frame(height=296, density=1):
    """A blue border round paper of alternate grey and red columns."""
    image = np.zeros((height * density, 352 * density), np.uint8)
    top = (48 if height == 296 else 24) * density
    image[top : top + 192 * density, 48 * density : 304 * density] = [1, 2] * 128 * density
    return image


def drawn(image, size, **settings):
    surface = pygame.Surface(size, depth=32)
    draw_picture(surface, surface.get_rect(), image, PALETTE, Settings(**settings))
    return pygame.surfarray.array3d(surface).swapaxes(0, 1)


@pytest.mark.parametrize("height", [296, 240])
def test_whole_scaling_repeats_each_pixel_and_centres_the_picture(height):
    pixels = drawn(frame(height), (800, 600), border="none")
    assert (pixels[12:588, 16:784] == PALETTE[[1, 1, 1, 2, 2, 2] * 128]).all()
    assert not pixels[:12].any() and not pixels[:, 784:].any()


@pytest.mark.parametrize(("border", "width"), [("small", 16), ("medium", 32), ("full", 48)])
def test_border_sizes(border, width):
    row = drawn(frame(), (352, 296), border=border)[148]
    assert (row == PALETTE[0]).all(axis=1).sum() == 2 * width


def test_a_timex_frame_keeps_its_512_columns_in_the_same_place():
    assert (drawn(frame(240, 2), (512, 384), border="none") == PALETTE[[1, 2] * 256]).all()


@pytest.mark.parametrize("size", [(640, 480), (333, 777), (100, 80)])
def test_fitting_fills_the_width_and_gives_all_columns_the_same_weight(size):
    row = drawn(frame(), size, border="none", scaling="fit")[size[1] // 2]
    assert row[:, 0].min() > 190
    assert row[:, 1].mean() == pytest.approx(100, abs=4)


def test_scanlines_darken_one_line_in_three():
    column = drawn(frame(), (768, 576), border="none", scanlines=True)[:, 0, 0]
    assert (column[0::3] == 200).all() and (column[1::3] == 200).all()
    assert (column[2::3] < 140).all()


@pytest.mark.parametrize("setting", ["muted", "scanlines", "blend_frames"])
def test_a_frame_is_shown_and_saved_in_its_own_palette(start, tmp_path, setting):
    """GRB 010 101 00 is 49, B6 and 00, by the ULAplus specification's repeating of bits."""
    (tmp_path / "a.scr").write_bytes(bytes(6912) + bytes([0b010_101_00]) * 64)
    window = start()
    window.drop(tmp_path / "a.scr")
    setattr(window.player.settings, setting, True)
    window.run(4)
    assert tuple(window.pixels()[120, 300]) == (0xB6, 0x49, 0)
    window.tap("F12")
    with Image.open(tmp_path / "saves" / "a.png") as saved:
        assert saved.convert("RGB").getpixel((100, 100)) == (0xB6, 0x49, 0)
