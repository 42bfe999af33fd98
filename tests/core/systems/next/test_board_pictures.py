"""The picture tests of ZXSpectrumNextTests, against real boards' pictures and the tests' notes."""

import numpy as np
import pytest
from PIL import Image

import zxemu
from tests.core.systems.next.studio import turned
from tests.outside import media

CYAN, GREEN, GREY, BLACK, PINK = 0o077, 0o070, 0o555, 0, 0o727
YELLOWS = 0o550, 0o770
PAPER = 96, 96, 608, 480


def started(name, frames=40):
    file = media(f"next/tests/{name}.sna")
    try:
        zx = zxemu.open(file, model="next")
    except zxemu.MissingRom:
        pytest.skip("the Next's ROMs are absent")
    zx.run(frames=frames)
    return zx


def colours(zx):
    """A colour of nine bits for each pixel. The paper's corner is at 48, 48."""
    return next(zx.frames(1)).image[::2, ::2].astype(int)


def tap(zx, key, frames=10):
    zx.key_down(key)
    zx.run(frames=5)
    zx.key_up(key)
    zx.run(frames=frames)


def regions(pixels, box, columns, rows):
    """The mean colour of the middle of each part of a grid."""
    fine = Image.fromarray(pixels).resize((4 * columns, 4 * rows), Image.Resampling.BOX, box)
    return np.reshape(fine, (rows, 4, columns, 4, 3))[:, 1:3, :, 1:3].mean((1, 3))


def hues(means):
    return means / means.max(2, keepdims=True)


def board_picture(name):
    return np.array(Image.open(media(f"next/tests/{name}.png")).convert("RGB"))


@pytest.mark.parametrize("name", ["CPalTran", "CPalTrV2", "CPalTrV3", "DefTrans", "SpritTra"])
def test_transparency_is_as_on_a_board(name):
    """The captures are darker and bluer, and lack the line of text that was added later."""
    ours, board = started(name).screen.pixels, board_picture(name)
    paper = regions(ours, PAPER, 32, 24) - regions(board, (192, 64, 1066, 642), 32, 24)
    border = ours[300, 40].astype(int) - board[360, 120]
    assert max(abs(paper[1:]).max(), abs(border).max()) < 60


def test_the_one_clear_column_shows_the_fallback():
    assert list(np.flatnonzero(colours(started("CPalTran"))[100, 48:304] == CYAN)) == [31, 227]


@pytest.mark.parametrize(
    ("name", "first_order", "other_orders"),
    [
        ("L2Colour", (755, 46, 904, 127), (384, 127, 533, 532)),
        ("LmixLoRs", (755, 46, 904, 127), (384, 127, 533, 532)),
        ("LmxHiCol", (945, 58, 1132, 159), (481, 159, 667, 666)),
        ("LmxHiRes", (845, 26, 1028, 128), (379, 128, 562, 636)),
    ],
)
def test_every_combination_of_layers_in_every_order_is_as_on_a_board(
    name, first_order, other_orders
):
    ours, board = started(name, 100).screen.pixels, board_picture(name)
    expected = np.vstack([regions(board, first_order, 6, 4), regions(board, other_orders, 6, 20)])
    assert abs(hues(regions(ours, (176, 96, 272, 480), 6, 24)) - hues(expected)).max() < 0.35


def test_blending_follows_its_table():
    picture = colours(started("Lmix_LxU", 100))
    added, darkened = (picture[top : top + 32 : 8, 104:152:8] for top in (104, 144))
    for cells in (added, darkened):
        assert (cells[:, 1] == 0o700).all()  # the sprite
        assert list(cells[:, 3] == 0o700) == [False, False, True, True]  # under Layer 2's priority
        assert (cells[2:, [0, 5]] == PINK).all()  # the ULA is not seen alone
    assert (added[1, 0], darkened[1, 0]) == (0o770, 0o770)  # Layer 2 alone
    assert (added[0, 0], darkened[0, 0]) == (0o777, 0o272)  # with cyan


def test_the_border_and_paper_fall_back():
    zx, seen = started("TFalBUla"), []
    for _ in range(3):
        seen.append(list(colours(zx)[170, [10, 100, 250]]))
        tap(zx, "N")
    assert seen == [[GREEN, GREY, GREEN], [GREEN] * 3, [0o055, GREY, BLACK]]


def test_the_ula_scrolls_home_and_its_window_hides_the_yellow():
    zx = started("UlaScrol")
    assert np.isin(colours(zx), YELLOWS).any()
    tap(zx, "R", 20)
    picture = colours(zx)
    assert not np.isin(picture, YELLOWS).any()
    rows, columns = np.nonzero(picture != 0o050)
    assert (columns.min(), rows.min(), columns.max(), rows.max()) == (56, 56, 287, 223)


def test_layer2_scrolls_its_lines_to_meet_the_ulas_in_each_size():
    zx = started("L2Scroll", 400)
    for _ in range(3):
        picture = next(zx.frames(1)).image[::2]
        assert not (picture >> 6 > 5).any()  # the red stripes are clipped
        is_dark = picture[112:136, 170:256] >> 3 == 0
        assert len(np.flatnonzero(np.diff(is_dark.all(0).astype(int)) == 1)) >= 3
        tap(zx, "M", 250)


def test_relative_sprites_fill_just_their_rectangle():
    picture = colours(started("SpritRel"))[16:272, 16:336]
    is_green = (picture >> 3 & 7 == 7) & (picture >> 6 < 4)
    inside = np.zeros_like(is_green)
    inside[48:128, 80:224] = True
    assert np.array_equal(is_green, inside & (picture != BLACK))


@pytest.mark.parametrize("name", ["SpritBig", "SprBig4b"])
def test_a_big_sprite_turns_as_its_labels_say(name):
    picture, sprites = colours(started(name)), []
    picture[picture % 0o111 == 0] = 0  # the greys of the border and the labels
    picture[196:, :46] = 0  # the ordinary sprites
    for top in (48, 130):
        for left in range(20, 330, 78):
            part = picture[top : top + 74, left : left + 78]
            rows, columns = np.nonzero(part)
            sprites.append(part[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1])
    upright = sprites[0], np.rot90(sprites[1])  # every other one of 4 bits has other patterns
    assert min(upright[0].shape) > 20
    for number, sprite in enumerate(sprites):
        assert np.array_equal(sprite, turned(upright[number & 1], 2 * number))


def test_a_change_to_a_sprite_shows_a_line_late_but_one_to_its_palette_at_once():
    paper = colours(started("SprDelay"))[48:, 48:]
    assert list(np.flatnonzero(paper[:64, 111] != GREY)) == [8, 24, 40, 56]  # the copper's lines
    between_rulers = paper[:, 132]
    assert list(np.flatnonzero(between_rulers[:48] != paper[:48, 111])) == [9, 25, 41]
    assert list(np.flatnonzero(between_rulers[53:65] != CYAN) + 53) == [56]


@pytest.mark.parametrize("name", ["L2Port", "NReg0x69"])
def test_its_own_verdict_is_a_green_border(name):
    assert colours(started(name))[10, 10] == 0o050
