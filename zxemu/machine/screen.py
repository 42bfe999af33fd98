"""`zx.screen`: the picture as text, cells and pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import whole_number
from zxemu.board.board import Board
from zxemu.board.glyphs import read_line
from zxemu.board.png import Writable, png_of, write_png
from zxemu.files import FilePath
from zxemu.firmware.screen_text import screen_text, visible_glyphs
from zxemu.machine.fonts import GivenFont, font_with
from zxemu.symbols import Symbols


@dataclass(frozen=True)
class Cell:
    char: str
    ink: int
    paper: int
    bright: bool
    flash: bool


class Screen:
    def __init__(self, board: Board, symbols: Symbols) -> None:
        self._board, self._symbols = board, symbols

    def text(self, font: GivenFont | None = None, *, characters: str | None = None) -> str:
        """What a viewer reads: 24 lines of 32 characters, or of 64 in Timex hi-res.

        `font` is a program's own: its bytes, or the address or symbol of its first glyph.
        `characters` says what its glyphs are, if they are not in the ROM's order.
        """
        return screen_text(self._board, font_with(self._board, self._symbols, font, characters))

    def cell(
        self, row: int, col: int, font: GivenFont | None = None, *, characters: str | None = None
    ) -> Cell:
        known = font_with(self._board, self._symbols, font, characters)
        cells = self._board.cells(known)
        row = whole_number(row, "row", cells.glyphs.shape[0] - 1)
        col = whole_number(col, "col", cells.glyphs.shape[1] - 1)
        char = read_line(visible_glyphs(cells)[row].tolist(), known)[col]
        attribute = int(cells.attributes[row, col])
        return Cell(char, attribute & 7, attribute >> 3 & 7, attribute & 0x40 > 0, attribute > 0x7F)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The last whole frame in RGB, border included."""
        return self._board.palette.take(self._board.picture(), axis=0)

    def png(self) -> bytes:
        """`pixels` as the bytes of a PNG file."""
        return png_of(self.pixels)

    _repr_png_ = png  # how Jupyter shows it

    def save(self, file: FilePath | Writable) -> None:
        """Write `pixels` as a PNG."""
        write_png(file, self.pixels)

    def __str__(self) -> str:
        return self.text()
