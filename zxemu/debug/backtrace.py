"""The calls that led to PC, found on the stack.

Nothing marks a return address there. So a word counts as one if it points just after a CALL or an
RST, and the routine which that calls can get to the place that was found before it. This passes
over data, and over the addresses that finished calls have left in a C function's locals.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from zxemu.board.board import Board
from zxemu.debug.banks import UNPAGED_RAM_K, WINDOW_BYTES, read_bytes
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
        handler = self._extent(interrupt_entry(board), inner.bank)
        is_in_interrupt = inner.address in handler.addresses
        for slot in range(sp, min(sp + _DEEPEST_FRAME_BYTES, 0xFFFF)):
            for call, target in self._calls_before(board.read_word(slot)):
                extent = self._extent(target, inner.bank)
                if inner.address in extent.addresses:
                    return self._frame(call), slot + 2
                is_possible = extent.has_computed_jump or is_in_interrupt
                is_near = slot - sp < _DEEPEST_GUESS_BYTES
                if not guess and is_possible and is_near and self._is_likely_code(call):
                    guess = self._frame(call, is_guess=True), slot + 2
        return guess

    def _calls_before(self, address: int) -> Iterator[tuple[BankedAddress, int]]:
        """Each call that would push this address, and what it calls. It may be paged out now."""
        banks, model_banks = [self._board.bank_at(address)], self._board.model.banks
        if address >= _PAGED_WINDOW and self._board.ram_k > UNPAGED_RAM_K:
            banks += [bank for bank in model_banks if bank not in banks]
        for bank in banks:
            for length in _CALL_LENGTHS_BYTES:
                if address < length or (bank != banks[0] and address - length < _PAGED_WINDOW):
                    continue
                at = BankedAddress(address - length, bank if bank != banks[0] else None)
                call = self._instruction(at)
                is_filler = call.code == b"\xff"  # RST 38
                if is_call(call) and len(call.code) == length and not is_filler:
                    yield as_paged(self._board, *at), destination(call) or 0

    def _is_likely_code(self, at: BankedAddress) -> bool:
        if self._has_source:
            return self._symbols.source_at(*at) is not None
        return at.bank == self._board.bank_at(at.address)

    def _explore(self, entry: int, bank: int | None) -> Extent:
        """With that bank at C000, unless the CPU sees it somewhere else."""
        lower = (self._board.bank_at(at) for at in range(0, _PAGED_WINDOW, WINDOW_BYTES))
        top_bank = None if bank in lower else bank
        return extent_from(
            entry,
            lambda at: self._instruction(
                BankedAddress(at, top_bank if at >= _PAGED_WINDOW else None)
            ),
        )

    def _instruction(self, at: BankedAddress) -> Instruction:
        return decode(read_bytes(self._board, at, LONGEST_INSTRUCTION_BYTES), at.address)

    def _frame(self, at: BankedAddress, is_guess: bool = False) -> StackFrame:
        return StackFrame(*at, self._symbols.place(*at), self._symbols.source_at(*at), is_guess)
