"""`zx.screen`: the picture as text, cells and pixels."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import file_name, whole_number
from zxemu.board.board import Board
from zxemu.board.glyphs import read_line
from zxemu.core.records import Array
from zxemu.errors import UsageError
from zxemu.files import FilePath, write_file
from zxemu.firmware.screen_text import font_of, screen_text, visible_glyphs


@dataclass(frozen=True)
class Cell:
    char: str
    ink: int
    paper: int
    bright: bool
    flash: bool


class Screen:
    def __init__(self, board: Board) -> None:
        self._board = board

    def text(self) -> str:
        """What a viewer reads: 24 lines of 32 characters, or of 64 in Timex hi-res."""
        return screen_text(self._board)

    def cell(self, row: int, col: int) -> Cell:
        font = font_of(self._board)
        cells = self._board.cells(font)
        row = whole_number(row, "row", cells.glyphs.shape[0] - 1)
        col = whole_number(col, "col", cells.glyphs.shape[1] - 1)
        char = read_line(visible_glyphs(cells)[row].tolist(), font)[col]
        attribute = int(cells.attributes[row, col])
        return Cell(char, attribute & 7, attribute >> 3 & 7, attribute & 0x40 > 0, attribute > 0x7F)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The last whole frame in RGB, border included."""
        return self._board.palette.take(self._board.picture(), axis=0)

    def save(self, file: FilePath) -> None:
        """Write `pixels` as a PNG."""
        write_png(file_name(file), self.pixels)

    def __str__(self) -> str:
        return self.text()


def write_png(file: FilePath, pixels: Array) -> None:
    from PIL import Image

    if Path(file).suffix.lower() not in (".png", ""):
        raise UsageError(f"{file}: a picture is written as PNG. End its name with .png.")
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    write_file(file, stream.getvalue())
