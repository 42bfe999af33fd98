"""`zx.printer`: the paper that has come out of the ZX Printer or TS2040."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import file_name
from zxemu.board.board import Hardware
from zxemu.board.glyphs import glyphs_of, read_line
from zxemu.core.chips.state import PAPER_ROW_BYTES, Computer
from zxemu.files import FilePath, write_file
from zxemu.machine.screen import write_png

_LINE_BYTES = 8 * PAPER_ROW_BYTES
_ROLL_BYTES = 32 << 20  # some seven hours of printing; then the paper has run out


def take_finished_rows(z: Computer, paper: bytearray) -> None:
    printer = z.printer
    finished_bytes = printer.row_count * PAPER_ROW_BYTES
    if len(paper) < _ROLL_BYTES:
        paper += bytes(printer.paper[:finished_bytes])
    printer.paper[:] = np.pad(printer.paper[finished_bytes:], (0, finished_bytes))
    printer.row_count = 0


class Printer:
    def __init__(self, hardware: Hardware[Any], paper: bytearray) -> None:
        self._hardware = hardware
        self._paper = paper

    def _rows(self) -> bytes:
        printer = self._hardware.z.printer
        return bytes(self._paper) + bytes(printer.paper[: printer.row_count * PAPER_ROW_BYTES])

    @property
    def image(self) -> NDArray[np.bool_]:
        """The dots, in rows of 256. True is printed."""
        rows = np.frombuffer(self._rows(), np.uint8).reshape(-1, PAPER_ROW_BYTES)
        return np.unpackbits(rows, axis=1).view(np.bool_)

    def text(self) -> str:
        """The paper read as `screen.text` reads the screen, without spaces at the ends of lines."""
        rows = self._rows()
        rows += bytes(-len(rows) % _LINE_BYTES)
        glyphs = glyphs_of(np.frombuffer(rows, np.uint8).reshape(-1, PAPER_ROW_BYTES))
        font = self._hardware.font()
        return "\n".join(read_line(line, font).rstrip() for line in glyphs.tolist())

    def save(self, file: FilePath) -> None:
        """Write the paper as text if the name ends with .txt, or else as a PNG."""
        if Path(file_name(file)).suffix.lower() == ".txt":
            write_file(file, (self.text() + "\n").encode())
        else:
            dots = self.image
            write_png(file, ~dots if len(dots) else np.ones((1, dots.shape[1]), np.bool_))

    def clear(self) -> None:
        """Tear off the paper."""
        take_finished_rows(self._hardware.z, self._paper)
        self._paper.clear()
