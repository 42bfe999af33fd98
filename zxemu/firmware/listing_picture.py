"""A whole listing as a picture, in the characters of a machine's ROM."""

from collections.abc import Sequence

import numpy as np

from zxemu.basic.dialects import DIALECTS, FIRST_UDG, INVERSE, UDG_BYTES
from zxemu.basic.typesetting import COLUMNS, WHITE, typeset
from zxemu.board.board import Board
from zxemu.board.frame import PALETTE
from zxemu.core.records import Array
from zxemu.errors import UsageError
from zxemu.firmware.known import firmware_of

_BORDER_PIXELS = 16
_MOST_ROWS = 16_384  # 48K of the longest keyword would fit
_FIRST_BLOCK_GRAPHIC = 0x80


def listing_picture(board: Board, programs: Sequence[bytes], udgs: bytes | None = None) -> Array:
    """In RGB, with a blank row between programs. `udgs` stand in for those of a new machine."""
    dialect = DIALECTS[board.model.dialect]
    glyphs = _spectrum_glyphs(board, udgs) if dialect.is_spectrum else _zx8x_glyphs(board)
    pages, rows = [], 0
    for program in programs:
        marks, its_rows = typeset(program, dialect)
        pages.append((rows, marks))
        rows += its_rows + 1
        if rows > _MOST_ROWS:
            raise UsageError(f"The listing is too long to draw: the limit is {_MOST_ROWS} rows.")
    bitmap = np.zeros((rows, COLUMNS, 8), np.uint8)
    colours = np.full((rows, COLUMNS, 2), WHITE, np.uint8)
    for top, marks in pages:
        for row, column, code, pen in marks:
            under = bitmap[top + row, column] if pen.over else 0
            bitmap[top + row, column] = under ^ glyphs[code] ^ (0xFF * pen.inverse)
            colours[top + row, column] = pen.colours()
    is_ink = np.unpackbits(bitmap[:-1].transpose(0, 2, 1).reshape(-1, COLUMNS), axis=1)
    spread = colours[:-1].repeat(8, axis=0).repeat(8, axis=1)
    paper = np.where(is_ink, spread[..., 0], spread[..., 1])
    image = np.pad(paper, _BORDER_PIXELS, constant_values=WHITE)
    if not dialect.is_spectrum:
        image[image == WHITE] += 8  # its white is a bright one
    return PALETTE.take(image, axis=0)


def _rom_glyphs(board: Board) -> Array:
    """Eight bytes for each of the 256 codes."""
    place = firmware_of(board).font
    font = np.frombuffer(board.rom, np.uint8, 8 * place.characters, place.offset)
    glyphs = np.zeros((256, 8), np.uint8)
    glyphs[place.first_code :][: place.characters] = font.reshape(-1, 8)
    return glyphs


def _zx8x_glyphs(board: Board) -> Array:
    glyphs = _rom_glyphs(board)
    glyphs[INVERSE:] = ~glyphs[:INVERSE]
    return glyphs


def _spectrum_glyphs(board: Board, udgs: bytes | None) -> Array:
    glyphs = _rom_glyphs(board)
    halves = (0x00, 0x0F, 0xF0, 0xFF)
    for bits in range(16):
        glyphs[_FIRST_BLOCK_GRAPHIC + bits] = [halves[bits & 3]] * 4 + [halves[bits >> 2]] * 4
    udgs = udgs or glyphs[ord("A") :].tobytes()[:UDG_BYTES]
    glyphs[FIRST_UDG:][: UDG_BYTES // 8] = np.frombuffer(udgs, np.uint8).reshape(-1, 8)
    return glyphs
