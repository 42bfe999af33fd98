"""The tests of ZXSpectrumNextTests whose board pictures are photographs of a screen.

Each photograph is straightened by four corners, which were fitted to our picture. They only say
where the screen is: what is on it is compared in 16 regions.
"""

import numpy as np
import pytest
from PIL import Image

from tests.core.systems.next.test_board_pictures import PAPER, started, tap
from tests.outside import media

SCREEN = 64, 64, 640, 512
# A photograph, the keys pressed for it, a box of our picture, and that box's corners in the
# photograph, clockwise from the top left.
VIEWS = [
    ("SpritRel.png", "", (80, 80, 624, 496), (7, 21, 564, 27, 561, 326, 6, 322)),
    ("SpritBig.png", "", (80, 80, 624, 496), (7, 8, 541, 16, 540, 302, 6, 303)),
    ("SprBig4b.jpg", "", (48, 96, 624, 512), (33, 17, 1141, 38, 1156, 641, 34, 670)),
    ("Lmix_LxU.jpg", "", (32, 64, 672, 384), (58, 92, 925, 95, 924, 516, 64, 523)),
    ("SprDelay.jpg", "", (288, 104, 416, 232), (65, 23, 769, 23, 736, 499, 96, 497)),
    ("L2Scroll.jpg", "", SCREEN, (4, 19, 316, 14, 306, 237, 25, 244)),
    ("L2Scroll.jpg", "M", SCREEN, (311, -6, 636, -1, 621, 225, 331, 232)),
    ("L2Scroll.jpg", "MM", SCREEN, (636, 13, 958, 18, 941, 243, 656, 248)),
    ("UlaScrol.jpg", "R", SCREEN, (13, 14, 648, 5, 638, 483, 24, 478)),
    ("UlaScrol.jpg", "RMM", PAPER, (23, 520, 615, 513, 617, 948, 25, 946)),
    ("UlaScrol.jpg", "RMMM", SCREEN, (4, 961, 658, 949, 653, 1449, 6, 1441)),
    ("!Copper.jpg", "", (16, 80, 688, 496), (24, 139, 1011, 102, 1001, 712, 59, 703)),
]
GLARING_VIEWS = [
    ("TFalBUla.jpg", "", (64, 64, 640, 480), (57, 35, 406, 33, 398, 261, 68, 260)),
    ("TFalBUla.jpg", "N", (64, 64, 640, 480), (541, 40, 886, 37, 879, 263, 552, 262)),
    ("TFalBUla.jpg", "NN", (64, 64, 640, 480), (1017, 41, 1363, 37, 1356, 263, 1031, 265)),
]
PLAIN_SPREAD = 10  # of 255: a camera's noise and uneven light


def straightened(photograph, corners, width, height):
    equations = []
    square = (0, 0), (width, 0), (width, height), (0, height)
    for (x, y), (u, v) in zip(square, np.reshape(corners, (4, 2)), strict=True):
        equations += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    perspective = np.linalg.solve(equations, corners)
    return photograph.transform(
        (width, height), Image.Transform.PERSPECTIVE, perspective, Image.Resampling.BILINEAR
    )


def regions(picture):
    """Sixteen, each the colours of its squares of 4 by 4 Spectrum pixels."""
    rows = np.array_split(np.array(picture.reduce(8), float), 4)
    return [part for row in rows for part in np.array_split(row, 4, axis=1)]


def paired_regions(file, keys, box, corners):
    zx = started(file.partition(".")[0], 400)
    for key in keys:
        tap(zx, key, 250)
    ours = Image.fromarray(zx.screen.pixels).crop(box)
    photograph = Image.open(media(f"next/tests/{file}")).convert("RGB")
    return zip(regions(ours), regions(straightened(photograph, corners, *ours.size)), strict=True)


@pytest.mark.parametrize("view", VIEWS, ids=lambda view: "-".join(view[:2]))
def test_each_region_has_the_photographs_pattern_or_is_as_plain(view):
    for number, pair in enumerate(paired_regions(*view)):
        ours, board = ((colours - colours.mean((0, 1))).ravel() for colours in pair)
        if ours.std() > PLAIN_SPREAD:
            assert np.corrcoef(ours, board)[0, 1] > 0.6, number
        else:
            assert board.std() < PLAIN_SPREAD, number


@pytest.mark.parametrize("view", GLARING_VIEWS, ids=lambda view: "-".join(view[:2]))
def test_the_fallback_colour_fills_the_regions_that_it_does_on_a_board(view):
    """A window is reflected in these, which drowns their patterns."""

    def is_green(colours):
        red, green, blue = np.median(colours[4:-4, 6:-6], (0, 1))  # in the middle
        return green > max(red, blue) + 15

    for number, (ours, board) in enumerate(paired_regions(*view)):
        assert is_green(ours) == is_green(board), number
