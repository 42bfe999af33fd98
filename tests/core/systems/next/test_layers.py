"""The ULA, LoRes, Layer 2 and the tilemap, against the registers' documentation."""

import numpy as np
import pytest

from tests.assembling import read_port
from tests.core.systems.next.studio import (
    FALLBACK,
    LAYER2,
    TILEMAP,
    ULA,
    Studio,
    doubled,
    noise,
    packed,
    turned,
)

BITMAP, SECOND, ATTRIBUTES = noise(192, 32), noise(193, 32)[:192], noise(24, 32)
BITS = np.unpackbits(BITMAP.astype(np.uint8), axis=1)
CELLS = ATTRIBUTES.repeat(8, 0).repeat(8, 1)


def interleaved(rows):
    return rows.reshape(3, 8, 8, 32).transpose(0, 2, 1, 3)


def classic(bits, cells):
    return np.where(bits, cells & 7, 16 + (cells >> 3 & 7)) + (cells >> 3 & 8)


@pytest.fixture
def studio():
    studio = Studio()
    studio.put(5, 0, interleaved(BITMAP))
    studio.put(5, 0x1800, ATTRIBUTES)
    studio.put(5, 0x2000, interleaved(SECOND))
    return studio


def test_the_ula_has_a_border_and_flashes(studio):
    studio.out(0xFE, 5)
    expected = np.full((296, 704), 21)
    expected[48:240, 96:608] = doubled(classic(BITS, CELLS))
    assert np.array_equal(studio.picture(), expected)
    studio.zx.run(frames=16)
    assert np.array_equal(studio.paper(), doubled(classic(BITS ^ CELLS >> 7, CELLS)))


@pytest.mark.parametrize(("x", "half", "y"), [(3, 0, 5), (200, 1, 191), (16, 1, 250)])
def test_the_ula_scrolls_by_half_pixels_within_its_window(studio, x, half, y):
    studio.set({0x26: x, 0x27: y, 0x68: 4 * half, 0x1A: (5, 250, 9, 255)})
    expected = np.roll(doubled(classic(BITS, CELLS)), (-y, -2 * x - half), (0, 1))
    expected[:9] = expected[:, :10] = expected[:, 502:] = FALLBACK
    assert np.array_equal(studio.paper(), expected)


def test_the_timex_modes_and_the_shadow_screen(studio):
    studio.out(0xFF, 2)
    assert np.array_equal(studio.paper(), doubled(classic(BITS, SECOND.repeat(8, 1))))
    studio.out(0xFF, 6 | 1 << 3)  # blue on yellow
    bits = np.unpackbits(np.stack([BITMAP, SECOND], 2).astype(np.uint8), axis=2).reshape(192, 512)
    assert np.array_equal(studio.paper(), np.where(bits, 9, 30))
    assert studio.picture()[0, 0] == 30
    studio.put(7, 0x1800, [0x10] * 768)
    studio.out(0x7FFD, 8)
    assert (studio.paper() == 18).all()


@pytest.mark.parametrize("ink_bits", [1, 3, 7, 8])
def test_ulanext_divides_an_attribute_by_its_mask(studio, ink_bits):
    studio.set({0x43: 1, 0x42: (1 << ink_bits) - 1})
    papers = 128 + (CELLS >> ink_bits) if ink_bits < 8 else FALLBACK
    assert np.array_equal(studio.paper(), doubled(np.where(BITS, CELLS % (1 << ink_bits), papers)))
    assert studio.picture()[0, 0] == (128 if ink_bits < 8 else FALLBACK)


def test_ulaplus_has_the_last_64_entries(studio):
    studio.out(0xBF3B, 0x40)
    studio.out(0xFF3B, 1)
    assert studio.zx.nextregs[0x68] == 8
    expected = 192 + (CELLS >> 6) * 16 + np.where(BITS, CELLS & 7, 8 + (CELLS >> 3 & 7))
    assert np.array_equal(studio.paper(), doubled(expected))
    studio.out(0xBF3B, 8)
    studio.out(0xFF3B, 0b101_010_01)  # green, red, blue
    assert (studio.picture()[0, 0], read_port(studio.zx, 0xFF3B)) == (0o253, 0b101_010_01)


@pytest.mark.parametrize("is_radastan", [False, True])
def test_lores_scrolls_by_the_ulas_pixels(studio, is_radastan):
    pixels = noise(96, 128, below=16 if is_radastan else 256)
    if is_radastan:
        studio.put(5, 0x2000, packed(pixels))
    else:
        studio.put(5, 0, pixels[:48])
        studio.put(5, 0x2000, pixels[48:])
    studio.set({0x15: 0x80, 0x6A: 0x33 if is_radastan else 3, 0x32: 7, 0x33: 33})
    expected = np.roll(doubled(pixels + 48 & 255).repeat(2, 0), (-33, -7), (0, 1))
    assert np.array_equal(studio.paper(), doubled(expected))


def test_layer2_by_rows(studio):
    studio.put(20, 0, pixels := noise(192, 256))
    studio.set({0x12: 20, 0x69: 0x80, 0x68: 0x80, 0x70: 2, 0x16: 77, 0x17: 130})
    studio.set({0x18: (1, 254, 2, 100)})
    expected = np.roll(pixels + 32 & 255, (-130, -77), (0, 1))
    expected[:2] = expected[101:] = expected[:, [0, 255]] = FALLBACK
    assert np.array_equal(studio.paper(), doubled(expected))


@pytest.mark.parametrize("width", [320, 640])
def test_layer2_by_columns(studio, width):
    pixels = noise(256, width, below=256 if width == 320 else 16)
    studio.put(20, 0, (pixels if width == 320 else packed(pixels)).T)
    studio.set({0x12: 20, 0x69: 0x80, 0x68: 0x80, 0x70: width // 20 + 1, 0x18: (2, 255, 0, 255)})
    studio.set({0x71: 1, 0x16: 3, 0x17: 200})
    expected = np.roll((pixels + 16 & 255).repeat(640 // width, 1), (-200, -2 * 259), (0, 1))
    expected[:, :8] = FALLBACK
    assert np.array_equal(studio.wide(), expected)


def test_layer2_is_clear_beyond_the_ram(studio):
    studio.set({0x12: 111, 0x69: 0x80, 0x68: 0x80})
    assert list(studio.paper()[[63, 64], 0]) == [0, FALLBACK]
    studio.set({0x70: 0x10, 0x18: (0, 159, 0, 255)})
    assert list(studio.wide()[255, [127, 128]]) == [0, FALLBACK]


@pytest.mark.parametrize("columns", [40, 80])
def test_tiles_turn_and_scroll(studio, columns):
    tiles, numbers = noise(20, 8, 8, below=16), noise(32, columns, below=20)
    attributes = noise(32, columns, 1)[..., 0]
    studio.put(7, 0x100, np.stack([numbers, attributes], 2))
    studio.put(5, 0x3000, packed(tiles))
    studio.set({0x6B: 0x80 + 0x40 * (columns == 80), 0x6E: 0x81, 0x6F: 0x30, 0x4C: 6, 0x68: 0x80})
    studio.set({0x2F: 1, 0x30: 5, 0x31: 11, 0x1B: (0, 158, 0, 254)})
    expected = np.block(
        [
            [turned(tiles[n], bits) + (bits & 0xF0) for n, bits in zip(*row, strict=True)]
            for row in zip(numbers, attributes, strict=True)
        ]
    )
    expected[expected & 15 == 6] = FALLBACK
    expected = np.roll(expected, (-11, -261), (0, 1)).repeat(80 // columns, 1)
    expected[255] = expected[:, 636:] = FALLBACK
    assert np.array_equal(studio.wide(), expected)


def test_text_tiles_are_shown_and_read(studio):
    glyph = np.array([1, 2, 4, 8, 16, 32, 64, 255], np.uint8)
    studio.put(5, 0, np.zeros(0x4000))
    studio.put(5, 0x2000 + 8 * ord("A"), glyph)
    studio.put(5, 82, list(b"A"))
    studio.set({0x6B: 0xE9, 0x6C: 0x20, 0x6E: 0, 0x6F: 0x20, 0x68: 0x80})
    studio.colour(TILEMAP, 0x20, 0o776)  # which is clear
    expected = np.where(np.unpackbits(glyph[:, None], axis=1), 0x21, FALLBACK)
    assert np.array_equal(studio.wide()[8:16, 16:24], expected)
    font = bytes(8) + bytes(range(8))
    lines = studio.zx.screen.text(font, characters=" A").split("\n")
    assert (len(lines), lines[1]) == (32, "  A".ljust(80))


def test_the_ninth_bit_of_a_tile_puts_it_below_the_ula(studio):
    studio.put(7, 0, [0, 1] * 1280)
    studio.put(5, 0x1B00, [0x11] * 32)
    studio.put(5, 0x3B00, [0x22] * 32)
    studio.set({0x6E: 0x80, 0x6F: 0x1B})
    for control, colour in ((0x80, 16), (0x81, 1), (0x82, 16), (0x83, 2)):
        studio.set({0x6B: control})
        assert studio.wide()[0, 0] == colour


def test_a_palette_is_written_and_read_in_two_bytes(studio):
    held = studio.zx.nextregs
    studio.set({0x43: 0x50, 0x40: 9, 0x44: 0xA5})
    assert (held[0x03] >> 7, held[0x28], held[0x40]) == (1, 0xA5, 9)
    studio.set({0x44: 0x81, 0x41: 0x12})
    assert (held[0x03] >> 7, held[0x40]) == (0, 11)
    studio.set({0x43: 0xD0, 0x40: 9})
    assert (held[0x41], held[0x44]) == (0xA5, 0x81)
    studio.set({0x40: 10})
    assert (held[0x41], held[0x44]) == (0x12, 1)
    studio.set({0x41: 0})
    assert held[0x40] == 10


def test_each_layer_has_a_second_palette(studio):
    studio.colour(ULA + 4, 16, 0o123)
    studio.colour(LAYER2 + 4, 0, 0o321)
    studio.set({0x43: 0x06, 0x69: 0x80})
    assert list(studio.picture()[48, [0, 96]]) == [0o123, 0o321]


def test_a_window_takes_its_edges_in_turn(studio):
    held = studio.zx.nextregs
    studio.set({0x19: (1, 2, 3), 0x1B: 9})
    assert (held[0x1C], held[0x19], held[0x1B]) == (0b01_00_11_00, 191, 159)
    studio.set({0x1C: 2})
    assert (held[0x1C], held[0x19]) == (0b01_00_00_00, 1)
