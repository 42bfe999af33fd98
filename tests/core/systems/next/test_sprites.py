"""Sprites, against the registers' documentation and the VHDL's timing."""

import numpy as np
import pytest

from tests.assembling import read_port
from tests.core.systems.next.studio import FALLBACK, Studio, noise, packed, turned

PATTERN, NIBBLES = noise(16, 16, below=200), noise(2, 16, 16, below=16)
VISIBLE, FIVE_BYTES = 0x80, 0xC0


@pytest.fixture
def studio():
    studio = Studio()
    studio.set({0x15: 3, 0x68: 0x80})
    studio.out(0x303B, 0)
    studio.out(0x5B, *PATTERN.ravel(), *packed(NIBBLES).ravel())
    return studio


def scene(*placed):
    pixels = np.full((512, 512), FALLBACK)
    for x, y, pattern in placed:
        pixels[np.ix_(np.arange(len(pattern)) + y & 511, np.arange(len(pattern[0])) + x & 511)] = (
            pattern
        )
    return pixels[:256, :320].repeat(2, 1)


def test_each_way_up(studio):
    studio.sprites(*((10 * bits, 9, 0x10 | bits, VISIBLE) for bits in range(0, 16, 2)))
    expected = scene(*((10 * bits, 9, turned(PATTERN, bits) + 16) for bits in range(0, 16, 2)))
    assert np.array_equal(studio.wide(), expected)


def test_scaled_sprites_wrap_in_from_the_top_left_and_end_at_the_right(studio):
    studio.sprites((0xF0, 0xFB, 1, FIVE_BYTES, 0b11_01_1), (50, 250, 1, VISIBLE))
    expected = scene((-16, -5, PATTERN.repeat(2, 0).repeat(8, 1)), (306, 250, PATTERN))
    assert np.array_equal(studio.wide(), expected)


def test_four_bit_patterns_are_halves(studio):
    studio.sprites((0, 0, 0x20, FIVE_BYTES | 1, 0x80), (20, 0, 0x20, FIVE_BYTES | 1, 0xC0))
    first, second = np.where(NIBBLES == 3, FALLBACK, NIBBLES + 0x20)  # E3's low half is clear
    assert np.array_equal(studio.wide(), scene((0, 0, first), (20, 0, second)))


@pytest.mark.parametrize("bits", range(0, 16, 2))
def test_a_unified_sprite_turns_and_grows_as_one(studio, bits):
    whole = np.full((48, 48), FALLBACK)
    whole[16:32, 16:32], whole[:16, 32:], whole[32:, 16:32] = (
        PATTERN,
        *(turned(PATTERN, own) for own in (8, 6)),
    )
    anchor = 100, 100, bits, FIVE_BYTES, 0x20 | 0b01_01_0
    studio.sprites(anchor, (16, 240, 8, FIVE_BYTES, 0x40), (0, 16, 6, FIVE_BYTES, 0x40))
    assert np.array_equal(
        studio.wide(), scene((68, 68, turned(whole, bits).repeat(2, 0).repeat(2, 1)))
    )


def test_a_relative_follows_its_anchors_place_palette_and_visibility(studio):
    orphan, relative = (0, 0, 0, FIVE_BYTES, 0x40), (0xE0, 20, 0x11, FIVE_BYTES, 0x40)
    studio.sprites(orphan, (40, 40, 0x18, VISIBLE), relative)
    expected = scene((40, 40, PATTERN[:, ::-1] + 16), (8, 60, PATTERN + 32))
    assert np.array_equal(studio.wide(), expected)
    studio.set({0x34: 1, 0x38: 0})
    assert np.array_equal(studio.wide(), scene())


def test_the_window_counts_from_the_paper_or_from_the_border(studio):
    studio.sprites((24, 24, 0, VISIBLE))
    studio.set({0x15: 1})
    assert np.array_equal(studio.wide(), scene((32, 32, PATTERN[8:, 8:])))
    studio.set({0x15: 0x23, 0x19: (13, 14, 25, 26)})
    assert np.array_equal(studio.wide(), scene((26, 25, PATTERN[1:3, 2:6])))


@pytest.mark.parametrize(("control", "order"), [(0x03, 1), (0x43, -1)])
def test_sprites_that_overlap_collide(studio, control, order):
    studio.set({0x15: control})
    studio.sprites((0, 0, 0, VISIBLE), (16, 0, 0, VISIBLE))
    studio.picture()
    assert read_port(studio.zx, 0x303B) == 0
    studio.set({0x34: 1, 0x35: 15})
    assert np.array_equal(studio.wide(), scene(*[(0, 0, PATTERN), (15, 0, PATTERN)][::order]))
    assert [read_port(studio.zx, 0x303B) for _ in range(2)] == [1, 0]


@pytest.mark.parametrize(("count", "status"), [(9, 1), (10, 3)])
def test_a_row_has_time_for_only_so_many_pixels(studio, count, status):
    studio.sprites(*((0, 0, 0, FIVE_BYTES, 0x18) for _ in range(count)))
    studio.picture()
    assert read_port(studio.zx, 0x303B) == status


def test_ports_and_registers_set_the_same_attributes(studio):
    studio.out(0x303B, 5)
    studio.out(0x57, 1, 2, 0, VISIBLE, 30, 2, 0, FIVE_BYTES, 2, 60, 2, 0, VISIBLE)
    assert studio.zx.nextregs[0x34] == 0
    studio.set({0x09: 0x10, 0x34: 6, 0x76: 40})  # tied, so the port goes on with sprite 7
    studio.out(0x57, 90, 2, 0, VISIBLE)
    assert studio.zx.nextregs[0x34] == 8
    expected = scene((1, 2, PATTERN), (30, 40, PATTERN.repeat(2, 0)), (90, 2, PATTERN))
    assert np.array_equal(studio.wide(), expected)
