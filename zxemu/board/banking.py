"""RAM as symbols and the debugger number it: in 16K banks, but on a Next in the MMU's 8K pages."""

from collections.abc import Iterator, Sequence

from zxemu.board.board import Board
from zxemu.core.systems.next.state import PAGE_BYTES, RAM_PAGES
from zxemu.formats.snapshot.contents import BANK_BYTES
from zxemu.models import NEXT


def is_next(board: Board) -> bool:
    return board.model.family == NEXT


def bank_noun(board: Board) -> str:
    return "page" if is_next(board) else "bank"


def slot_bytes(board: Board) -> int:
    """How much of the CPU's addresses one bank fills."""
    return PAGE_BYTES if is_next(board) else BANK_BYTES


def bank_numbers(board: Board) -> Sequence[int]:
    return range(RAM_PAGES) if is_next(board) else sorted(board.model.banks)


def listed(numbers: Sequence[int]) -> str:
    is_long = len(numbers) > 8
    return f"{numbers[0]} to {numbers[-1]}" if is_long else ", ".join(map(str, numbers))


def bank_span(board: Board, bank: int) -> range:
    """Its locations."""
    if is_next(board):
        return range(bank * PAGE_BYTES, (bank + 1) * PAGE_BYTES)
    return board.bank_locations(bank)


def bank_holding(board: Board, location: int) -> int | None:
    if is_next(board):
        return page if (page := location // PAGE_BYTES) in range(RAM_PAGES) else None
    return next((n for n in board.model.banks if location in board.bank_locations(n)), None)


def paged_bank(board: Board, address: int) -> int | None:
    return bank_holding(board, int(board.read_locations(address)))


def pieces(
    board: Board, address: int, bank: int | None, length: int
) -> Iterator[tuple[int, int | None, int]]:
    """The address, bank and length of each part of some bytes. Only a Next's have several.

    There they run on into the page that the CPU sees next, or if the first is paged out, into the
    one with the next number.
    """
    is_paged_in = bank == paged_bank(board, address & 0xFFFF)
    while is_next(board) and bank is not None and address % PAGE_BYTES + length > PAGE_BYTES:
        count = PAGE_BYTES - address % PAGE_BYTES
        yield address, bank, count
        address, length = (address + count) & 0xFFFF, length - count
        following = (bank + 1) * PAGE_BYTES
        bank = paged_bank(board, address) if is_paged_in else bank_holding(board, following)
    yield address, bank, length
