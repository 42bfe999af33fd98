"""Where a thread makes the Spectrums' frames.

Python's share of a frame would be a third of its time, so all that can be is prepared here once.
"""

import functools

import numpy as np

from zxemu.board.frame import PICTURE_WIDTH_PIXELS
from zxemu.board.synthesis import samples_of, synthesiser
from zxemu.board.workspace import workspace
from zxemu.core.build.native import library
from zxemu.core.records import Array
from zxemu.core.systems.spectrum.state import PAPER_LINES, Picture, Take


def canvas(border_lines: tuple[int, int], is_wide: bool) -> tuple[Picture, Array]:
    """A record to draw frames of this shape in, and its pixels."""
    picture = Picture()
    picture.is_wide = is_wide
    lines, width = PAPER_LINES + sum(border_lines), PICTURE_WIDTH_PIXELS << is_wide
    return picture, picture.words.view(np.uint8)[: lines * width].reshape(lines, width)


class Studio:
    def __init__(self, border_lines: tuple[int, int], sample_rate: int, stereo: bool) -> None:
        core = library("spectrum")
        picture, self.image = workspace(canvas, border_lines, False)
        self.sound = synthesiser(sample_rate, stereo)
        self.take = take = Take()
        take.draw_picture, take.picture = core.address("draw_picture"), picture.pointer
        take.make_sound, take.sound = core.address("make_sound"), self.sound.pointer
        self.run_frame = core.entry("run_frame")
        self.samples = functools.cache(functools.partial(samples_of, self.sound))
