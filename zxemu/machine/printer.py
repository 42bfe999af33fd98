"""`zx.printer`: what the ZX Printer, the TS2040 or 128 BASIC's line printer has put on paper."""

import os
import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from zxemu.arguments import file_name
from zxemu.board.board import Board
from zxemu.board.devices.printers import Paper, ZxPrinter
from zxemu.board.glyphs import glyphs_of, read_line
from zxemu.board.png import Writable, png_of, write_png
from zxemu.core.chips.zx_printer import PAPER_ROW_BYTES
from zxemu.files import FilePath, write_file
from zxemu.firmware.screen_text import font_of
from zxemu.formats.text import spectrum_text

_LINE_BYTES = 8 * PAPER_ROW_BYTES
_ESCAPE = 0x1B
# Epson's commands, after ESC. COPY sends a picture, whose length follows the letter or its mode.
_PICTURE_COMMAND = re.compile(rb"\x1b(?:[KLYZ]|\*.)(..)", re.DOTALL)
_OTHER_COMMAND = re.compile(rb"\x1b(?:[!\-/3AJNQRSUWajklprstwx].|.)?", re.DOTALL)


class Printer:
    def __init__(self, board: Board) -> None:
        self._board = board

    def _dot_rows(self) -> bytes:
        printer = self._board.find(ZxPrinter)
        return bytes(self._board.device(Paper).rows) + (printer.finished_rows if printer else b"")

    def _typed_lines(self) -> list[str]:
        codes = _without_commands(bytes(self._board.device(Paper).characters))
        lines = re.sub(rb"[\0-\t\x0b\x0e-\x1f]", b"", codes).replace(b"\f", b"\n").splitlines()
        return [spectrum_text(line) for line in lines]

    def _typeset(self) -> bytes:
        """The line printer's text as the ZX Printer would have it."""
        glyphs = {character: glyph for glyph, character in font_of(self._board).items()}
        cells = []
        for line in self._typed_lines():
            padded = line + " " * (-len(line) % PAPER_ROW_BYTES if line else PAPER_ROW_BYTES)
            cells += [glyphs.get(each.replace("^", "↑"), 0) for each in padded]
        lines = np.array(cells, "<u8").view(np.uint8).reshape(-1, PAPER_ROW_BYTES, 8)
        return lines.transpose(0, 2, 1).tobytes()

    @property
    def image(self) -> NDArray[np.bool_]:
        """The dots, in rows of 256. True is printed."""
        rows = np.frombuffer(self._dot_rows() + self._typeset(), np.uint8).reshape(
            -1, PAPER_ROW_BYTES
        )
        return np.unpackbits(rows, axis=1).view(np.bool_)

    def text(self) -> str:
        """The paper read as `screen.text` reads the screen, without spaces at the ends of lines."""
        rows = self._dot_rows()
        rows += bytes(-len(rows) % _LINE_BYTES)
        glyphs = glyphs_of(np.frombuffer(rows, np.uint8).reshape(-1, PAPER_ROW_BYTES))
        font = font_of(self._board)
        lines = [read_line(line, font).rstrip() for line in glyphs.tolist()]
        return "\n".join(lines + self._typed_lines())

    def png(self) -> bytes:
        """The paper as the bytes of a PNG file."""
        return png_of(self._picture())

    _repr_png_ = png  # how Jupyter shows it

    def _picture(self) -> NDArray[np.bool_]:
        dots = self.image
        return ~dots if len(dots) else np.ones((1, dots.shape[1]), np.bool_)

    def save(self, file: FilePath | Writable) -> None:
        """Write the paper as text if the name ends with .txt, or else as a PNG."""
        if isinstance(file, str | os.PathLike) and Path(file_name(file)).suffix.lower() == ".txt":
            write_file(file, (self.text() + "\n").encode())
        else:
            write_png(file, self._picture())

    def clear(self) -> None:
        """Tear off the paper."""
        if printer := self._board.find(ZxPrinter):
            printer.feed_out()
        paper = self._board.device(Paper)
        paper.rows.clear()
        paper.characters.clear()


def _without_commands(codes: bytes) -> bytes:
    kept, start = [], 0
    while (escape := codes.find(_ESCAPE, start)) >= 0:
        kept.append(codes[start:escape])
        if picture := _PICTURE_COMMAND.match(codes, escape):
            start = picture.end() + int.from_bytes(picture[1], "little")
        elif command := _OTHER_COMMAND.match(codes, escape):
            start = command.end()
    return b"".join([*kept, codes[start:]])
