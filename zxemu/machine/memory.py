"""`zx.memory`: what the CPU sees, by address or by symbol."""

from typing import Any

import numpy as np

from zxemu.board.banking import bank_numbers, bank_span, is_next, paged_bank, slot_bytes
from zxemu.board.board import Board
from zxemu.board.memory import Bytes, Index
from zxemu.core.records import Array
from zxemu.machine.banks import check_has_bank
from zxemu.symbols import Symbols


class Memory(Bytes):
    """A banked symbol is looked at as if its bank were paged in."""

    def __init__(self, board: Board, symbols: Symbols) -> None:
        super().__init__(0x10000, board.read, board.write)
        self._board, self._symbols = board, symbols

    def _resolve(self, index: Index) -> tuple[Bytes, Index]:
        if isinstance(index, slice):
            ends = (index.start, index.stop)
            name = next((end for end in ends if isinstance(end, str)), None)
            if name is None:
                return self, index
            start, stop = (self._symbols[end] if isinstance(end, str) else end for end in ends)
            # A label that ends the last 16K is at 65536, which is in no bank.
            is_placed = self._symbols[name] < len(self)
            return self._resolve(name)[0] if is_placed else self, slice(start, stop, index.step)
        if not isinstance(index, str):
            return self, index
        address, bank = self._symbols.banked(index)
        if bank is None or bank == paged_bank(self._board, address):
            return self, address
        return _with_bank(self._board, bank, address), address


def _with_bank(board: Board, bank: int, address: int) -> Bytes:
    """In that address's slot. On a Next, the slots above it show the pages that follow."""
    check_has_bank(board, bank)
    size = slot_bytes(board)
    start = address - address % size
    end = start + size * (len(bank_numbers(board)) - bank if is_next(board) else 1)
    shift = bank_span(board, bank).start - start

    def located(addresses: Any, usual_locations: Any) -> Any:
        return np.where(
            (start <= addresses) & (addresses < end), addresses + shift, usual_locations
        )

    def read(addresses: Any) -> Any:
        return board.store[located(addresses, board.read_locations(addresses))]

    def write(addresses: Array, values: Array) -> None:
        board.write_at(located(addresses, board.write_locations(addresses)), values)

    return Bytes(0x10000, read, write)
