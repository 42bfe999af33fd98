"""Where the time went, and what never ran: by address, label and BASIC line."""

from collections import defaultdict
from typing import NamedTuple, Self

from zxemu.arguments import file_name, one_of, whole_number
from zxemu.core.records import Array
from zxemu.debug import coverage
from zxemu.debug.disassembly import Instruction, disassemble, instruction_at, labelled_instruction
from zxemu.debug.monitor import Monitor, Recording
from zxemu.files import FilePath
from zxemu.firmware.basic import program_lines
from zxemu.symbols import Address

_LONGEST_LINE_SHOWN = 60


class Cost(NamedTuple):
    runs: int
    tstates: int


class Profile:
    """It counts until `stop`, or the end of a `with`, and can be read at any time."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._board = monitor, monitor.board
        self._at_start = self._counters()
        self._at_end: list[Array] | None = None
        self._recording = monitor.start(Recording())

    def stop(self) -> None:
        self._at_end = self._at_end or self._counters()
        self._monitor.stop(self._recording)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def __str__(self) -> str:
        return self.table("line" if self.lines else "address")

    @property
    def addresses(self) -> dict[int, Cost]:
        """A HALT is given its wait, and a handler's first address the response to its interrupt."""
        return _costs(*self._counted()[:2])

    @property
    def lines(self) -> dict[int, Cost]:
        """BASIC lines, with the time of the ROM, the interrupts and any USR code within them."""
        return {line: cost for line, cost in _costs(*self._counted()[2:]).items() if line}

    @property
    def labels(self) -> dict[str, Cost]:
        """The code from each symbol to the next. `runs` are those of the symbol's own address."""
        totals: dict[str, Cost] = defaultdict(lambda: Cost(0, 0))
        for address, (runs, tstates) in self.addresses.items():
            name, offset = self._monitor.symbols.label(address) or ("(no label)", 1)
            total = totals[name]
            totals[name] = Cost(total.runs + (0 if offset else runs), total.tstates + tstates)
        return dict(totals)

    @property
    def tstates(self) -> int:
        return int(self._counted()[1].sum())

    def table(self, by: str = "address", limit: int = 20) -> str:
        """The most costly of each "address", "label" or "line"."""
        one_of(by, "A profile's grouping", ("address", "label", "line"))
        limit = whole_number(limit, "limit")
        if by == "address":
            rows = [
                (labelled_instruction(self._board, self._monitor.symbols, address), cost)
                for address, cost in sorted(self.addresses.items(), key=_costliest)[:limit]
            ]
        elif by == "label":
            rows = sorted(self.labels.items(), key=_costliest)[:limit]
        else:
            texts = program_lines(self._board)
            rows = [
                (f"{line:4} {texts.get(line, '').strip()[:_LONGEST_LINE_SHOWN]}", cost)
                for line, cost in sorted(self.lines.items(), key=_costliest)[:limit]
            ]
        total = self.tstates
        return "\n".join(
            [f"{'T-states':>12} {'share':>6} {'runs':>9}  {by}"]
            + [
                f"{tstates:12,} {tstates / total:6.1%} {runs:9,}  {text.rstrip()}"
                for text, (runs, tstates) in rows
            ]
        )

    def missed(self, start: Address, end: Address) -> list[Instruction]:
        """The instructions from `start` up to `end` that never ran. Data counts as code."""
        return [instruction for instruction, cost in self._code(start, end) if not cost.runs]

    def listing(self, start: Address, end: Address) -> str:
        """The code from `start` up to `end`, with the runs and T-states of each instruction."""
        return "\n".join(
            f"{f'{runs:,}' if runs else '#####':>9} {tstates:12,}  {instruction}"
            for instruction, (runs, tstates) in self._code(start, end)
        )

    def lcov(self, source: FilePath) -> str:
        """The BASIC lines' coverage as an lcov record, by the rows of the listing `source`."""
        rows = coverage.rows_run(file_name(source), self._board.model.dialect, self.lines)
        return coverage.lcov(source, rows)

    def _code(self, start: Address, end: Address) -> list[tuple[Instruction, Cost]]:
        """What ran is known to be an instruction, so decoding starts afresh there."""
        board, symbols, costs = self._board, self._monitor.symbols, self.addresses
        first = symbols.address(start)
        end = whole_number(symbols.value(end), "The end", 0x10000, first)
        starts = sorted({first, *(at for at in costs if first <= at < end and costs[at].runs)})
        found = []
        for address, stop in zip(starts, [*starts[1:], end], strict=True):
            if address in costs and address < stop:
                found.append(instruction_at(board, symbols, address))
                address += len(found[-1].code)
            found += disassemble(board.memory[address:stop], address, symbols)
        return [(each, costs.get(each.address, Cost(0, 0))) for each in found]

    def _counters(self) -> list[Array]:
        probe = self._monitor.probe
        arrays = probe.visits, probe.tstates, probe.line_visits, probe.line_tstates
        return [array.copy() for array in arrays]

    def _counted(self) -> list[Array]:
        at_end = self._at_end or self._counters()
        return [end - start for start, end in zip(self._at_start, at_end, strict=True)]


def _costs(runs: Array, tstates: Array) -> dict[int, Cost]:
    (used,) = (runs | tstates).nonzero()
    return {at: Cost(int(runs[at]), int(tstates[at])) for at in used.tolist()}


def _costliest(item: tuple[object, Cost]) -> int:
    return -item[1].tstates
