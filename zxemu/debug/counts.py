"""The probe's counts between two moments. The probe itself only ever adds to them."""

from typing import NamedTuple

from zxemu.board.banking import bank_holding
from zxemu.board.board import Board
from zxemu.core.probe.state import SLOTS, WINDOW_BYTES, Probe
from zxemu.core.records import Array
from zxemu.symbols import BankedAddress


class Cost(NamedTuple):
    runs: int
    tstates: int


NO_COST = Cost(0, 0)


def total(*costs: Cost) -> Cost:
    return Cost(sum(cost.runs for cost in costs), sum(cost.tstates for cost in costs))


class _Counters(NamedTuple):
    runs: Array
    tstates: Array

    def copy(self) -> "_Counters":
        return _Counters(self.runs.copy(), self.tstates.copy())

    def since(self, start: "_Counters | None", first: int = 0) -> dict[int, Cost]:
        runs = self.runs - start.runs if start else self.runs
        tstates = self.tstates - start.tstates if start else self.tstates
        (used,) = (runs | tstates).nonzero()
        return {first + at: Cost(int(runs[at]), int(tstates[at])) for at in used.tolist()}


class _Reading:
    """Only the windows in which code has run are copied, which keeps it cheap."""

    def __init__(self, probe: Probe) -> None:
        self.addresses = _Counters(probe.visits, probe.tstates).copy()
        self.lines = _Counters(probe.line_visits, probe.line_tstates).copy()
        runs = probe.window_visits.reshape(-1, WINDOW_BYTES)
        tstates = probe.window_tstates.reshape(-1, WINDOW_BYTES)
        self.windows = {
            divmod(place, SLOTS): _Counters(runs[number - 1], tstates[number - 1]).copy()
            for place, number in enumerate(probe.window_numbers.tolist())
            if number
        }


class Counts:
    """From now until `stop`."""

    def __init__(self, board: Board, probe: Probe) -> None:
        self._board, self._probe = board, probe
        self._start = _Reading(probe)
        self._end: _Reading | None = None

    def stop(self) -> None:
        self._end = self._latest()

    def by_address(self) -> dict[int, Cost]:
        return self._latest().addresses.since(self._start.addresses)

    def by_line(self) -> dict[int, Cost]:
        return self._latest().lines.since(self._start.lines)

    def by_bank(self) -> dict[int, dict[int, Cost]]:
        """And within each, by the address at which the code ran."""
        found: dict[int, dict[int, Cost]] = {}
        for (page, slot), counters in self._latest().windows.items():
            costs = counters.since(self._start.windows.get((page, slot)), slot * WINDOW_BYTES)
            if costs and (bank := bank_holding(self._board, page * WINDOW_BYTES)) is not None:
                found.setdefault(bank, {}).update(costs)
        return found

    def by_place(self) -> dict[BankedAddress, Cost]:
        """What ran outside the RAM banks has no bank."""
        places, outside_banks = {}, self.by_address()
        for bank, costs in self.by_bank().items():
            for address, cost in costs.items():
                runs, tstates = outside_banks[address]
                outside_banks[address] = Cost(runs - cost.runs, tstates - cost.tstates)
                places[BankedAddress(address, bank)] = cost
        return places | {BankedAddress(at): cost for at, cost in outside_banks.items() if any(cost)}

    def _latest(self) -> _Reading:
        return self._end or _Reading(self._probe)
