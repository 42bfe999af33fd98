"""What an address means once it is given a bank: a byte of that bank, wherever it is paged."""

import numpy as np

from zxemu.arguments import one_of
from zxemu.board.board import Board
from zxemu.core.records import Array
from zxemu.errors import UsageError
from zxemu.symbols import BankedAddress

WINDOW_BYTES = 0x4000
SMALLEST_PAGE_BYTES = 0x2000  # a Timex pages by 8K
UNPAGED_RAM_K = 48
NO_BANK = -1

_FIRST_RAM_ADDRESS = 0x4000  # where a bank too long to be paged starts: a ZX81's 32K or 48K


def checked_bank(board: Board, bank: int) -> int:
    return int(one_of(bank, f"A RAM bank of the {board.model.title}", sorted(board.model.banks)))


def bank_holding(board: Board, location: int) -> int | None:
    return next((n for n in board.model.banks if location in board.bank_locations(n)), None)


def paged_banks(board: Board) -> Array:
    """The bank in each 8K that the CPU sees, or NO_BANK."""
    banks = map(board.bank_at, range(0, 0x10000, SMALLEST_PAGE_BYTES))
    return np.array([NO_BANK if bank is None else bank for bank in banks], np.int16)


def rest_of_bank(board: Board, address: int, bank: int) -> range:
    """The locations from there to the bank's end. An address's high bits do not count."""
    locations = board.bank_locations(checked_bank(board, bank))
    return locations[(address - _FIRST_RAM_ADDRESS) % len(locations) :]


def span_in_bank(board: Board, address: int, bank: int, length: int) -> range:
    rest = rest_of_bank(board, address, bank)
    if length > len(rest):
        raise UsageError(
            f"{length} bytes from {BankedAddress(address, bank)} go past the end of the bank."
        )
    return rest[:length]


def read_bytes(board: Board, at: BankedAddress, length: int) -> bytes:
    """Past the bank's end, they are what the CPU sees now."""
    if at.bank is None:
        return board.read_bytes(at.address, length)
    span = rest_of_bank(board, at.address, at.bank)[:length]
    beyond = board.read_bytes(at.address + len(span), length - len(span))
    return bytes(board.store[span.start : span.stop]) + beyond
