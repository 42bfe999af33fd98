"""`zx.screen`: the picture as text, cells and pixels."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import file_name, whole_number
from zxemu.board.board import Hardware
from zxemu.board.glyphs import Cells, read_line
from zxemu.core.records import Array
from zxemu.errors import UsageError
from zxemu.files import FilePath, write_file

# Colours are numbered by the bits blue, red, green and bright.
PALETTE: NDArray[np.uint8] = np.array(
    [
        [level * (colour >> bit & 1) for bit in (1, 2, 0)]
        for level in (0xC0, 0xFF)
        for colour in range(8)
    ],
    np.uint8,
)
PALETTE.flags.writeable = False


@dataclass(frozen=True)
class Cell:
    char: str
    ink: int
    paper: int
    bright: bool
    flash: bool


class Screen:
    def __init__(self, hardware: Hardware[Any]) -> None:
        self._hardware = hardware

    def text(self) -> str:
        """What a viewer reads: 24 lines of 32 characters, or of 64 in Timex hi-res."""
        font = self._hardware.font()
        return "\n".join(read_line(row, font) for row in _visible(self._hardware.cells()).tolist())

    def cell(self, row: int, col: int) -> Cell:
        cells = self._hardware.cells()
        row = whole_number(row, "row", cells.glyphs.shape[0] - 1)
        col = whole_number(col, "col", cells.glyphs.shape[1] - 1)
        char = read_line(_visible(cells)[row].tolist(), self._hardware.font())[col]
        attribute = int(cells.attributes[row, col])
        return Cell(char, attribute & 7, attribute >> 3 & 7, attribute & 0x40 > 0, attribute > 0x7F)

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """The last whole frame in RGB, border included."""
        return PALETTE.take(self._hardware.picture(), axis=0)

    def save(self, file: FilePath) -> None:
        """Write `pixels` as a PNG."""
        write_png(file_name(file), self.pixels)

    def __str__(self) -> str:
        return self.text()


def _visible(cells: Cells) -> Array:
    """The glyphs, without those whose ink is the colour of their paper."""
    return np.where((cells.attributes ^ cells.attributes >> 3) & 7, cells.glyphs, 0)


def write_png(file: FilePath, pixels: Array) -> None:
    from PIL import Image

    if Path(file).suffix.lower() not in (".png", ""):
        raise UsageError(f"{file}: a picture is written as PNG. End its name with .png.")
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "PNG")
    write_file(file, stream.getvalue())
