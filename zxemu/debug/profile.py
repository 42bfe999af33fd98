"""Where the time went, and what never ran: by address, bank, label, line and chain of calls."""

import copy
from collections import defaultdict
from typing import Self

from zxemu.arguments import file_name, one_of, whole_number
from zxemu.board.banking import bank_span, is_next, paged_bank, pieces
from zxemu.debug import coverage
from zxemu.debug.banks import checked_bank, read_bytes, span_in_bank
from zxemu.debug.call_tree import NO_LABEL, CallTree, Stack
from zxemu.debug.counts import NO_COST, Cost, Counts, total
from zxemu.debug.disassembly import Instruction, disassemble, instruction_at, labelled_instruction
from zxemu.debug.monitor import Monitor, Recording
from zxemu.errors import UsageError
from zxemu.files import FilePath
from zxemu.firmware.basic import program_lines
from zxemu.symbols import Address, BankedAddress, SourceLine

_LONGEST_LINE_SHOWN = 60


class Profile:
    """It counts until `stop`, or the end of a `with`, and can be read at any time."""

    def __init__(self, monitor: Monitor, bank: int | None = None) -> None:
        self._monitor, self._board = monitor, monitor.board
        self._bank = None if bank is None else checked_bank(self._board, bank)
        self._counts = Counts(self._board, monitor.probe)
        self._call_tree = CallTree(self._board, monitor.probe.tree)
        self._recording = monitor.start(Recording())

    def stop(self) -> None:
        self._counts.stop()
        self._call_tree.stop()
        self._monitor.stop(self._recording)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def __str__(self) -> str:
        return self.table("line" if self.lines and self._bank is None else "address")

    @property
    def addresses(self) -> dict[int, Cost]:
        """A HALT is given its wait, and a handler's first address the response to its interrupt."""
        if self._bank is None:
            return self._counts.by_address()
        return self._counts.by_bank().get(self._bank, {})

    @property
    def banks(self) -> dict[int, Cost]:
        """The RAM banks in which code ran."""
        return {
            bank: total(*costs.values())
            for bank, costs in self._counts.by_bank().items()
            if self._bank in (None, bank)
        }

    def in_bank(self, bank: int) -> Self:
        """The same profile, of only the code in one bank. BASIC lines belong to no bank."""
        view = copy.copy(self)
        vars(view).update(_bank=checked_bank(self._board, bank))
        return view

    @property
    def lines(self) -> dict[int, Cost]:
        """BASIC lines, with the time of the ROM, the interrupts and any USR code within them."""
        return {line: cost for line, cost in self._counts.by_line().items() if line}

    @property
    def labels(self) -> dict[str, Cost]:
        """The code from each symbol to the next. `runs` are those of the symbol's own address."""
        totals: dict[str, Cost] = defaultdict(lambda: NO_COST)
        for at, (runs, tstates) in self._costs_by_place().items():
            name, offset = self._monitor.symbols.label(*at) or (NO_LABEL, 1)
            totals[name] = total(totals[name], Cost(0 if offset else runs, tstates))
        return dict(totals)

    @property
    def source_lines(self) -> dict[SourceLine, int]:
        """How often each line of assembler or C ran, of all that the symbols give code for."""
        lines = self._monitor.symbols.source_lines()
        runs = {at: cost.runs for at, cost in self._costs_by_place().items()}
        return coverage.source_lines_run(self._board, lines, runs, self._bank)

    @property
    def stacks(self) -> dict[Stack, int]:
        """By each chain of calls, outermost first: the T-states of the last routine's own code."""
        return self._call_tree.stacks(self._monitor.symbols, self._bank)

    @property
    def tstates(self) -> int:
        return total(*self.addresses.values()).tstates

    def table(self, by: str = "address", limit: int = 20) -> str:
        """The most costly of each "address", "label" or "line"."""
        one_of(by, "A profile's grouping", ("address", "label", "line"))
        limit = whole_number(limit, "limit")
        if by == "address":
            rows = [
                (labelled_instruction(self._board, self._monitor.symbols, *at), cost)
                for at, cost in sorted(self._places().items(), key=_costliest)[:limit]
            ]
        elif by == "label":
            rows = sorted(self.labels.items(), key=_costliest)[:limit]
        else:
            texts = program_lines(self._board)
            rows = [
                (f"{line:4} {texts.get(line, '').strip()[:_LONGEST_LINE_SHOWN]}", cost)
                for line, cost in sorted(self.lines.items(), key=_costliest)[:limit]
            ]
        whole = self._counts.by_address() if by == "line" else self.addresses
        all_tstates = total(*whole.values()).tstates
        return "\n".join(
            [f"{'T-states':>12} {'share':>6} {'runs':>9}  {by}"]
            + [
                f"{tstates:12,} {tstates / all_tstates:6.1%} {runs:9,}  {text.rstrip()}"
                for text, (runs, tstates) in rows
            ]
        )

    def missed(self, start: Address, end: Address, *, bank: int | None = None) -> list[Instruction]:
        """The instructions from `start` up to `end` that never ran. Data counts as code."""
        return [instruction for instruction, cost in self._code(start, end, bank) if not cost.runs]

    def listing(self, start: Address, end: Address, *, bank: int | None = None) -> str:
        """The code from `start` up to `end`, with the runs and T-states of each instruction."""
        return "\n".join(
            f"{f'{runs:,}' if runs else '#####':>9} {tstates:12,}  {instruction}"
            for instruction, (runs, tstates) in self._code(start, end, bank)
        )

    def lcov(self, source: FilePath | None = None) -> str:
        """Line coverage for lcov: of the BASIC listing `source`, or else of the symbols' files."""
        if source is not None:
            rows = coverage.rows_run(file_name(source), self._board.model.dialect, self.lines)
            return coverage.lcov(source, rows)
        if not (files := coverage.by_file(self.source_lines)):
            raise UsageError(
                "The symbols name no source lines. Load a file that has them, such as an .sld or "
                "a .cdb, or give lcov the BASIC listing."
            )
        return "".join(coverage.lcov(file, rows) for file, rows in files.items())

    def folded(self) -> str:
        """`stacks` as text, which speedscope, flamegraph.pl and inferno draw as a flame graph."""
        return "".join(f"{';'.join(stack)} {tstates}\n" for stack, tstates in self.stacks.items())

    def _costs_by_place(self) -> dict[BankedAddress, Cost]:
        places = self._counts.by_place()
        return {at: cost for at, cost in places.items() if self._bank in (None, at.bank)}

    def _places(self) -> dict[BankedAddress, Cost]:
        """A bank is named where the address alone would not tell which code is meant."""
        whole, places = self._counts.by_address(), {}
        for at, cost in self._costs_by_place().items():
            is_plain = cost == whole[at.address] and paged_bank(self._board, at.address) == at.bank
            places[BankedAddress(at.address) if is_plain else at] = cost
        return dict(sorted(places.items(), key=lambda item: item[0].address))

    def _costs_in_span(self, first: int, bank: int | None, length: int) -> dict[int, Cost]:
        """By the addresses from `first`, wherever the bank was paged when its code ran."""
        if bank is None:
            return {at: cost for at, cost in self.addresses.items() if 0 <= at - first < length}
        span = span_in_bank(self._board, first, bank, length)
        bank_bytes = len(bank_span(self._board, int(bank)))
        costs: dict[int, Cost] = {}
        for address, cost in self.in_bank(bank).addresses.items():
            if (offset := (address - first) % bank_bytes) < len(span):
                costs[first + offset] = total(costs.get(first + offset, NO_COST), cost)
        return costs

    def _code(
        self, start: Address, end: Address, bank: int | None
    ) -> list[tuple[Instruction, Cost]]:
        """What ran is known to be an instruction, so decoding starts afresh there."""
        board, symbols = self._board, self._monitor.symbols
        first, bank = symbols.banked(start, self._bank if bank is None else bank)
        end = whole_number(symbols.value(end), "The end", 0x10000, first)
        costs: dict[int, Cost] = {}
        banks: dict[int, int | None] = {}
        for piece in pieces(board, first, bank, end - first):
            costs |= (own := self._costs_in_span(*piece))
            banks |= dict.fromkeys(own, piece[1])
        code = read_bytes(board, BankedAddress(first, bank), end - first)
        starts = sorted({first, *(at for at in costs if first <= at < end and costs[at].runs)})
        found = []
        for address, stop in zip(starts, [*starts[1:], end], strict=True):
            if address in costs and address < stop:
                found.append(instruction_at(board, symbols, address, banks[address]))
                address += len(found[-1].code)
            unrun = code[address - first : stop - first]
            found += disassemble(unrun, address, symbols, z80n=is_next(board))
        return [(each, costs.get(each.address, NO_COST)) for each in found]


def _costliest(item: tuple[object, Cost]) -> int:
    return -item[1].tstates
