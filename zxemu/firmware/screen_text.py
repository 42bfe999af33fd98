"""Reading the screen as text, by the ROM's font and the program's own."""

import numpy as np

from zxemu.board.board import Board
from zxemu.board.glyphs import Cells, Font, read_font, read_line
from zxemu.core.records import Array
from zxemu.errors import Timeout
from zxemu.firmware.known import firmware_of

_END_OF_SCREEN = 0x5B00


def font_of(board: Board) -> Font:
    place, dialect = firmware_of(board).font, board.model.dialect
    size_bytes = 8 * place.characters
    own = read_font(board.rom[place.offset :][:size_bytes], place.first_code, dialect)
    address = board.read_word(place.pointer) + 8 * place.first_code if place.pointer else 0
    if not _END_OF_SCREEN <= address <= 0x10000 - size_bytes:
        return own
    return read_font(board.read_bytes(address, size_bytes), place.first_code, dialect) | own


def visible_glyphs(cells: Cells) -> Array:
    """Without those whose ink is the colour of their paper."""
    if cells.contrasts is not None:
        return np.where(cells.contrasts, cells.glyphs, 0)
    return np.where((cells.attributes ^ cells.attributes >> 3) & 7, cells.glyphs, 0)


def screen_text(board: Board, font: Font | None = None) -> str:
    font = font or font_of(board)
    return "\n".join(read_line(row, font) for row in visible_glyphs(board.cells(font)).tolist())


def timeout_error(board: Board, what: str, seconds: float) -> Timeout:
    rows = screen_text(board).split("\n")
    edge = f"+{'-' * len(rows[0])}+"
    screen = "\n".join([edge, *(f"|{row}|" for row in rows), edge])
    return Timeout(
        f"In {seconds:g} emulated seconds, {what}. PC is 0x{board.z.pc:04X}, "
        f"and the screen shows:\n{screen}"
    )
