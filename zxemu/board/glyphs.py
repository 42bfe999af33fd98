"""Reading characters from pixels. A glyph is the eight bytes of a cell as one number."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zxemu.basic.dialects import DIALECTS
from zxemu.core.records import Array

GLYPH_BYTES = 8
UNKNOWN = "\ufffd"
SOLID = (1 << 64) - 1
QUADRANTS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"  # bits: 1 top right, 2 top left, 4 bottom right, 8 bottom left
_INVERSE_GAP = re.compile("(?<=i)s+|s+(?=i)")

Font = dict[int, str]  # the character for each glyph


class Cells(NamedTuple):
    glyphs: Array  # rows by columns
    attributes: Array  # the same shape, in the Spectrum's layout
    contrasts: Array | None = None  # whether ink differs from paper, if a palette decides that


def glyphs_of(rows: Array) -> Array:
    """From a bitmap whose rows are packed into bytes."""
    cells = rows.reshape(-1, 8, rows.shape[1]).transpose(0, 2, 1)
    return np.ascontiguousarray(cells).view(np.uint64)[:, :, 0]


def _quadrant_glyph(bits: int) -> int:
    top, bottom = (0x0F * (half & 1) | 0xF0 * (half >> 1 & 1) for half in (bits, bits >> 2))
    return int.from_bytes(bytes([top] * 4 + [bottom] * 4), "little")


@functools.lru_cache(maxsize=16)
def read_font(font: bytes, first_code: int, dialect: str) -> Font:
    """The character for each glyph of a font, and the block graphics."""
    characters = DIALECTS[dialect].characters
    return name_glyphs(font, [characters[first_code + n] for n in range(len(font) // GLYPH_BYTES)])


def name_glyphs(font: bytes, characters: Sequence[str]) -> Font:
    """The same, for characters in any order. Of two that look alike, the first is read."""
    named = list(zip(np.frombuffer(font, np.uint64).tolist(), characters, strict=False))
    blocks = {_quadrant_glyph(bits): block for bits, block in enumerate(QUADRANTS)}
    return dict(reversed(named)) | blocks


def read_line(glyphs: list[int], font: Font) -> str:
    """Inverse characters read as plain ones, and solid cells beside them as spaces."""
    characters = [font.get(glyph) or font.get(glyph ^ SOLID, UNKNOWN) for glyph in glyphs]
    if SOLID in glyphs:
        kinds = (
            "s" if glyph == SOLID else "i" if glyph not in font and character != UNKNOWN else "-"
            for glyph, character in zip(glyphs, characters, strict=True)
        )
        for gap in _INVERSE_GAP.finditer("".join(kinds)):
            characters[gap.start() : gap.end()] = " " * len(gap[0])
    return "".join(characters)


def count_readable(glyphs: Array, font: Font) -> int:
    return sum(glyph in font or glyph ^ SOLID in font for glyph in glyphs.ravel().tolist())
