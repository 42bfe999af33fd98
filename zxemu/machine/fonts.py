"""A font that the caller names, for reading a game or a ROM that prints in its own way."""

import numpy as np

from zxemu.arguments import some_bytes, some_text
from zxemu.board.banking import bank_numbers, bank_span, paged_bank, slot_bytes
from zxemu.board.board import Board
from zxemu.board.glyphs import GLYPH_BYTES, Font, name_glyphs, read_font
from zxemu.errors import UsageError
from zxemu.firmware.known import firmware_of
from zxemu.firmware.screen_text import font_of
from zxemu.symbols import Address, BankedAddress, Symbols

GivenFont = bytes | bytearray | memoryview | Address

_EVERY_CODE_BYTES = 256 * GLYPH_BYTES


def font_with(
    board: Board, symbols: Symbols, font: GivenFont | None, characters: str | None
) -> Font:
    """What the screen is usually read by, with the given font's glyphs taking precedence."""
    if font is None:
        if characters is not None:
            raise UsageError("characters= says what the glyphs of a font are. Give font= too.")
        return font_of(board)
    if characters is not None and not some_text(characters, "characters"):
        raise UsageError("characters needs one character for each glyph of the font.")
    usual = firmware_of(board).font
    size_bytes = GLYPH_BYTES * (len(characters) if characters else usual.characters)
    if isinstance(font, str | int | np.integer):
        data = _read_glyphs(board, symbols.banked(font), size_bytes)
    else:
        data = some_bytes(font, "font, unless it is an address or a symbol,")
        if len(data) == _EVERY_CODE_BYTES and not characters:
            data = data[GLYPH_BYTES * usual.first_code :][:size_bytes]
        _check_size(data, size_bytes, characters)
    if characters:
        return font_of(board) | name_glyphs(data, characters)
    return font_of(board) | read_font(data, usual.first_code, board.model.dialect)


def _read_glyphs(board: Board, start: BankedAddress, size_bytes: int) -> bytes:
    """As many as there are before the end of the memory, or of a bank that is paged out."""
    address, bank = start
    if bank is not None and bank in bank_numbers(board) and bank != paged_bank(board, address):
        span = bank_span(board, bank)[address % slot_bytes(board) :][:size_bytes]
        data = bytes(board.store[span.start : span.stop])
    else:
        data = board.read_bytes(address, min(size_bytes, 0x10000 - address))
    return data[: len(data) - len(data) % GLYPH_BYTES]


def _check_size(data: bytes, size_bytes: int, characters: str | None) -> None:
    if not data or len(data) % GLYPH_BYTES:
        raise UsageError(f"A font has 8 bytes for each character, but this has {len(data)} in all.")
    count, named = len(data) // GLYPH_BYTES, size_bytes // GLYPH_BYTES
    if characters and count < named:
        raise UsageError(f"characters names {named} glyphs, but the font has only {count}.")
    if not characters and count > named:
        raise UsageError(
            f"The font has {count} glyphs, and the ROM's has {named}. "
            "Say what they are with characters=."
        )
