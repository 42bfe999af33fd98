"""The calls that led to PC, found on the stack.

Nothing marks a return address there. So a word counts as one if it points just after a CALL or an
RST, and the routine which that calls can get to the place that was found before it. This passes
over data, and over the addresses that finished calls have left in a C function's locals.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from zxemu.board.banking import bank_numbers, is_next, paged_bank, slot_bytes
from zxemu.board.board import Board
from zxemu.debug.banks import UNPAGED_RAM_K, read_bytes
from zxemu.debug.disassembly import LONGEST_INSTRUCTION_BYTES, Instruction, decode
from zxemu.debug.flow import Extent, destination, extent_from, interrupt_entry, is_call
from zxemu.debug.source import as_paged, quoted
from zxemu.symbols import BankedAddress, SourceLine, Symbols

_DEEPEST_FRAME_BYTES = 1024
_DEEPEST_GUESS_BYTES = 64
_CALL_LENGTHS_BYTES = (3, 1)
_PAGED_WINDOW = 0xC000


@dataclass(frozen=True)
class StackFrame:
    """Where a routine has got to: PC in the innermost one, and a call in each of the others."""

    address: int
    bank: int | None
    label: str  # as `draw+3`, or empty
    source: SourceLine | None
    is_guess: bool = False  # a computed jump or an interrupt lies between it and the one before

    def __str__(self) -> str:
        parts = (f"{self.address:04X}{'?' if self.is_guess else ' '}", f"{self.label:20}")
        return " ".join((*parts, quoted(self.source))).rstrip()


def backtrace(board: Board, symbols: Symbols) -> list[StackFrame]:
    return list(_Stack(board, symbols).frames())


class _Stack:
    def __init__(self, board: Board, symbols: Symbols) -> None:
        self._board, self._symbols = board, symbols
        self._has_source = bool(symbols.source_lines())
        self._extent = cache(self._explore)
        self._banks_for = cache(self._possible_banks)

    def frames(self) -> Iterator[StackFrame]:
        cpu = self._board.cpu
        frame = self._frame(as_paged(self._board, (cpu.pc - cpu.halted) & 0xFFFF))
        found: tuple[StackFrame, int] | None = frame, cpu.sp
        while found:
            yield found[0]
            found = self._caller(*found)

    def _caller(self, inner: StackFrame, sp: int) -> tuple[StackFrame, int] | None:
        """The frame, and where the stack goes on above it. C pushes single bytes too."""
        board, guess = self._board, None
        paging = inner.bank, self._window(inner.address)
        handler = self._extent(interrupt_entry(board), *paging)
        is_in_interrupt = inner.address in handler.addresses
        for slot in range(sp, min(sp + _DEEPEST_FRAME_BYTES, 0xFFFF)):
            for call, target in self._calls_before(board.read_word(slot)):
                extent = self._extent(target, *paging)
                if inner.address in extent.addresses:
                    return self._frame(call), slot + 2
                is_possible = extent.has_computed_jump or is_in_interrupt
                is_near = slot - sp < _DEEPEST_GUESS_BYTES
                if not guess and is_possible and is_near and self._is_likely_code(call):
                    guess = self._frame(call, is_guess=True), slot + 2
        return guess

    def _calls_before(self, address: int) -> Iterator[tuple[BankedAddress, int]]:
        """Each call that would push this address, and what it calls. It may be paged out now."""
        banks, window = [paged_bank(self._board, address)], self._window(address)
        if address in window:
            banks += [bank for bank in self._banks_for(window) if bank not in banks]
        for bank in banks:
            for length in _CALL_LENGTHS_BYTES:
                if address < length or (bank != banks[0] and address - length not in window):
                    continue
                at = BankedAddress(address - length, bank if bank != banks[0] else None)
                call = self._instruction(at)
                is_filler = call.code == b"\xff"  # RST 38
                if is_call(call) and len(call.code) == length and not is_filler:
                    yield as_paged(self._board, *at), destination(call) or 0

    def _is_likely_code(self, at: BankedAddress) -> bool:
        if self._has_source:
            return self._symbols.source_at(*at) is not None
        return at.bank == paged_bank(self._board, at.address)

    def _window(self, address: int) -> range:
        """Where a program pages its banks in: at C000, or on a Next, in that address's own slot."""
        size = slot_bytes(self._board)
        start = address - address % size if is_next(self._board) else _PAGED_WINDOW
        return range(start, start + size)

    def _possible_banks(self, window: range) -> list[int]:
        """Among all of a Next's, some would seem to hold any call. So its symbols must name it."""
        board = self._board
        if not is_next(board):
            return list(board.model.banks) if board.ram_k > UNPAGED_RAM_K else []
        named = {at.bank for at in self._symbols.routines().values() if at.address in window}
        return [bank for bank in bank_numbers(board) if bank in named]

    def _explore(self, entry: int, bank: int | None, window: range) -> Extent:
        """With that bank in the window, unless the CPU sees it below."""
        lower = (paged_bank(self._board, at) for at in range(0, window.start, len(window)))
        shown = None if bank in lower else bank
        return extent_from(
            entry, lambda at: self._instruction(BankedAddress(at, shown if at in window else None))
        )

    def _instruction(self, at: BankedAddress) -> Instruction:
        code = read_bytes(self._board, at, LONGEST_INSTRUCTION_BYTES)
        return decode(code, at.address, z80n=is_next(self._board))

    def _frame(self, at: BankedAddress, is_guess: bool = False) -> StackFrame:
        return StackFrame(*at, self._symbols.place(*at), self._symbols.source_at(*at), is_guess)
