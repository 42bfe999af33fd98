"""Finding bytes and text in memory."""

import re
from collections.abc import Iterable

from zxemu.arguments import whole_number
from zxemu.basic.dialects import DIALECTS
from zxemu.board.banking import bank_span
from zxemu.board.board import Board
from zxemu.debug.banks import checked_bank
from zxemu.errors import UsageError

Pattern = str | bytes | Iterable[int | None]


def find(board: Board, pattern: Pattern, bank: int | None) -> list[int]:
    """Addresses, or in a bank, offsets from its start. Matches may overlap."""
    if isinstance(pattern, str):
        pattern = character_codes(board, pattern)
    if not isinstance(pattern, Iterable) or not (values := list(pattern)):
        raise UsageError("Give text to find, or bytes, with None for any byte.")
    parts = (
        b"." if value is None else b"\\x%02x" % whole_number(value, "A byte", 0xFF)
        for value in values
    )
    if bank is None:
        memory = board.memory[:]
    else:
        span = bank_span(board, checked_bank(board, bank))
        memory = bytes(board.store[span.start : span.stop])
    return [match.start() for match in re.finditer(b"(?=%b)" % b"".join(parts), memory, re.DOTALL)]


def character_codes(board: Board, text: str) -> list[int]:
    """In the machine's own character set, which on a ZX80 or ZX81 is not ASCII."""
    codes = DIALECTS[board.model.dialect].codes
    try:
        return [codes[character] for character in text]
    except KeyError as error:
        raise UsageError(f"The {board.model.title} has no character {error}.") from None
