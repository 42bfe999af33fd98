"""What an address means once it is given a bank: a byte of that bank, wherever it is paged."""

from zxemu.arguments import one_of, whole_number
from zxemu.board.banking import bank_numbers, bank_span, is_next, paged_bank, pieces
from zxemu.board.board import Board
from zxemu.errors import UsageError
from zxemu.symbols import BankedAddress

UNPAGED_RAM_K = 48

_SMALLEST_PAGE_BYTES = 0x2000  # a Timex pages by 8K
_FIRST_RAM_ADDRESS = 0x4000  # where a bank too long to be paged starts: a ZX81's 32K or 48K


def checked_bank(board: Board, bank: int) -> int:
    numbers = bank_numbers(board)
    if is_next(board):
        return whole_number(bank, f"A RAM page of the {board.model.title}", numbers[-1])
    return int(one_of(bank, f"A RAM bank of the {board.model.title}", numbers))


def paged_out_banks(board: Board) -> list[int]:
    seen = {paged_bank(board, address) for address in range(0, 0x10000, _SMALLEST_PAGE_BYTES)}
    return [bank for bank in bank_numbers(board) if bank not in seen]


def rest_of_bank(board: Board, address: int, bank: int) -> range:
    """The locations from there to the bank's end. An address's high bits do not count."""
    locations = bank_span(board, checked_bank(board, bank))
    return locations[(address - _FIRST_RAM_ADDRESS) % len(locations) :]


def span_in_bank(board: Board, address: int, bank: int, length: int) -> range:
    rest = rest_of_bank(board, address, bank)
    if length > len(rest):
        raise UsageError(
            f"{length} bytes from {BankedAddress(address, bank)} go past the end of the bank."
        )
    return rest[:length]


def read_bytes(board: Board, at: BankedAddress, length: int) -> bytes:
    """Past the last bank's end, they are what the CPU sees now."""
    data = b""
    for address, bank, count in pieces(board, *at, length):
        span = range(0) if bank is None else rest_of_bank(board, address, bank)[:count]
        data += bytes(board.store[span.start : span.stop])
        data += board.read_bytes(address + len(span), count - len(span))
    return data
