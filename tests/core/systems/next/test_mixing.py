"""Which layer is seen, and when a change is."""

import itertools

import numpy as np
import pytest

from tests.assembling import execute, read_port
from tests.core.systems.next.studio import FALLBACK, LAYER2, SPRITES, TILEMAP, ULA, Studio

COLOURS = {"S": 0o700, "L": 0o136, "U": 0o345, "T": 0o251}
CLEAR, PRIORITY = 0o777, 0o1000
LINE_TICKS = 448 * 4
PAPER_TSTATE = 14336


@pytest.fixture
def studio():
    """A sprite, Layer 2 and the ULA lie over the paper's corner, and the sprite over the border."""
    studio = Studio()
    studio.sprites((24, 32, 0, 0x80))
    studio.set({0x69: 0x80, 0x6E: 0x80, 0x6F: 0x80})
    return studio


def corner(studio, order, present, priority=0):
    for palette, index, layer in ((LAYER2, 0, "L"), (ULA, 16, "U")):
        studio.colour(palette, index, (COLOURS[layer] if layer in present else CLEAR) | priority)
    studio.colour(SPRITES, 0, COLOURS["S"])
    studio.colour(TILEMAP, 0, COLOURS["T"])
    studio.set({0x15: order << 2 | 2 | ("S" in present), 0x4C: int("T" in present)})
    return studio.paper()[0, 0]


@pytest.mark.parametrize(
    ("number", "order"), list(enumerate(["SLU", "LSU", "SUL", "LUS", "USL", "ULS"]))
)
def test_each_order(studio, number, order):
    for count in range(4):
        for present in itertools.combinations(order, count):
            assert corner(studio, number, present) == (COLOURS[present[0]] if count else FALLBACK)
    assert corner(studio, number, "SLU", PRIORITY) == COLOURS["L"]
    assert studio.picture()[48, 95] == COLOURS["S"]  # the border never hides a sprite


def test_a_stencil_shows_what_the_ula_and_tiles_share(studio):
    studio.set({0x6B: 0x80, 0x68: 1})
    assert [corner(studio, 0, present) for present in ("UT", "U", "T")] == [0o241, *[FALLBACK] * 2]


@pytest.mark.parametrize(
    ("order", "source", "present", "colour"),
    [
        (6, 0, "LU", 0o477), (7, 0, "LU", 0o026), (7, 0, "L", 0o136), (6, 0, "U", FALLBACK),
        (6, 0, "SLU", 0o700), (6, 0, "SLUT", 0o251), (6, 1, "LU", 0o345), (6, 2, "LUT", 0o377),
        (6, 3, "LT", 0o377), (6, 3, "LUT", 0o345), (6, 3, "SLUT", 0o700),
    ],
)  # fmt: skip
def test_blending(studio, order, source, present, colour):
    studio.set({0x6B: 0x80, 0x68: source << 5})
    assert corner(studio, order, present) == colour


@pytest.fixture
def as_48k():
    studio = Studio()
    studio.set({0x03: 0x90, 0x08: 0})
    studio.picture()
    return studio


def test_a_new_colour_shows_from_where_the_beam_was(as_48k):
    as_48k.zx.frame_tstates = (64 + 10) * LINE_TICKS + (12 + 101) * 4
    as_48k.colour(ULA, 16, 0o70)
    changed = as_48k.finish().ravel() == 0o70
    assert np.array_equal(changed, np.arange(296 * 704) >= 58 * 704 + 2 * (48 + 101))


def test_a_sprite_is_painted_a_row_before_it_is_shown(as_48k):
    as_48k.set({0x15: 1})
    as_48k.zx.frame_tstates = 68 * LINE_TICKS + 300 * 4  # after line 4, and line 5's sprites
    as_48k.sprites((32, 32, 0, 0x80))
    assert list(np.flatnonzero(as_48k.finish()[48:, 96] == 0)) == list(range(6, 16))


@pytest.mark.parametrize(("tstates", "first_cell"), [(-2, 0), (5, 2), (13, 4)])
def test_a_write_to_the_screen_shows_only_if_the_ula_has_yet_to_fetch_it(
    as_48k, tstates, first_cell
):
    shown = []
    for cell in range(6):
        as_48k.put(5, 0x1800, [0] * 6)
        execute(as_48k.zx, "LD (HL),A", at=8 * (PAPER_TSTATE + tstates - 4), hl=0x5800 + cell, a=8)
        shown.append(as_48k.finish()[48, 96 + 16 * cell] == 17)
    assert shown == [cell >= first_cell for cell in range(6)]


def test_the_floating_bus_is_a_48ks(as_48k):
    as_48k.put(5, 0, [1, 3, 5])
    as_48k.put(5, 0x1800, [2, 4])
    times = range(14337 - 11, 14347 - 11)  # the IN samples the bus after 11 T
    heard = [read_port(as_48k.zx, 0xFF, at=8 * time) for time in times]
    assert heard == [255, 1, 2, 3, 4, 255, 255, 255, 255, 5]


@pytest.mark.parametrize(("offset", "line", "count"), [(0, 64, 0), (0, 63, 311), (32, 32, 0)])
def test_the_line_counts_from_the_paper_with_an_offset(as_48k, offset, line, count):
    held = as_48k.zx.nextregs
    held[0x64], as_48k.zx.frame_tstates = offset, line * LINE_TICKS
    assert held[0x1E] << 8 | held[0x1F] == count


def test_a_60_hz_picture_has_less_border(as_48k):
    as_48k.put(5, 0x1800, [8] * 768)
    as_48k.set({0x05: 4})
    rows = as_48k.picture()[:, 96]
    assert list(rows) == [16] * 24 + [17] * 192 + [16] * 24


def test_random_writes_give_the_same_picture_however_the_run_is_cut(studio, tmp_path):
    numbers = [*range(0x12, 0x1D), *range(0x26, 0x28), *range(0x2F, 0x4D), *range(0x68, 0x7A)]
    chance = np.random.default_rng(0)
    writes = chance.choice(numbers, 3000), chance.integers(0, 256, 3000)
    for bank in (5, 7, 8):
        studio.put(bank, 0, chance.integers(0, 256, 0x4000))
    studio.out(0x5B, *chance.integers(0, 256, 0x1000))
    program = "".join(f"ED91{number:02X}{value:02X}" for number, value in zip(*writes, strict=True))
    studio.put(2, 0, list(bytes.fromhex(program + "C30080")))
    whole = studio.zx
    whole.cpu.pc = 0x8000
    whole.frame_tstates = 0
    cut = whole.fork()
    for _ in range(4):
        cut.run(tstates=100_001)
        for _ in range(100):
            cut.step()
        cut.save(tmp_path / "cut.zxstate")
        cut.load(tmp_path / "cut.zxstate")
    pictures = [[frame.image for frame in zx.frames(3)] for zx in (whole, cut)]
    assert np.array_equal(*pictures)
    assert len(np.unique(pictures[0])) > 100
