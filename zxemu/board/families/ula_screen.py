"""The character cells of a Spectrum's screen, in any of the Timex modes."""

import numpy as np

from zxemu.board.glyphs import Cells, glyphs_of
from zxemu.core.records import Array
from zxemu.core.systems.spectrum.beam import hi_res_attribute
from zxemu.core.systems.spectrum.state import HI_COLOUR, HI_RES, SCREEN_BYTES, SECOND_SCREEN

_BITMAP_BYTES = 0x1800


def _bitmap_rows(screen: Array) -> Array:
    return screen[:_BITMAP_BYTES].reshape(3, 8, 8, 32).transpose(0, 2, 1, 3).reshape(-1, 32)


def cells_of(first: Array, second: Array, mode: int) -> Cells:
    """`mode` is as the low six bits of port FF."""
    screen = second if mode & SECOND_SCREEN else first
    rows, attributes = _bitmap_rows(screen), screen[_BITMAP_BYTES:SCREEN_BYTES].reshape(24, 32)
    if mode & HI_RES:
        rows = np.stack([rows, _bitmap_rows(second)], axis=2).reshape(-1, 64)
        attributes = np.full((24, 64), hi_res_attribute(mode), np.uint8)
    elif mode & HI_COLOUR:
        attributes = _bitmap_rows(second)[4::8]
    return Cells(glyphs_of(rows), attributes)
