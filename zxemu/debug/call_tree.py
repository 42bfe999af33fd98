"""The probe's call tree between two moments, as stacks of names."""

import warnings
from bisect import bisect_right
from collections import Counter
from functools import cache
from typing import NamedTuple

from zxemu.board.banking import bank_holding, is_next
from zxemu.board.board import Board
from zxemu.core.probe.state import TREE_NODES, Node, Tree
from zxemu.core.records import Array
from zxemu.errors import ZxWarning
from zxemu.symbols import BankedAddress, Symbols

Stack = tuple[str, ...]  # outermost first

NO_LABEL = "(no label)"
_INTERRUPT = "(interrupt)"
_PAGED_START = 0xC000


class _Nodes(NamedTuple):
    parents: Array
    kinds: Array
    addresses: Array
    locations: Array
    tstates: Array


class _Routines:
    """Which routine an address is in. Local labels do not divide one."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols, self._routines = symbols, symbols.routines()
        self._starts = sorted((at.address, name) for name, at in self._routines.items())

    def holding(self, at: BankedAddress) -> tuple[str, int] | None:
        """Its name, and how far into it the address is."""
        if not (label := self._symbols.label(*at)):
            return None
        if label[0] in self._routines:
            return label
        for index in reversed(range(bisect_right(self._starts, (at.address + 1,)))):
            address, name = self._starts[index]
            if self._routines[name].bank in (None, at.bank):
                return name, at.address - address
        return label


class CallTree:
    """From now until `stop`."""

    def __init__(self, board: Board, tree: Tree) -> None:
        self._board, self._tree = board, tree
        if not tree.profile_count and tree.last_node:
            tree.last_node = tree.depth = tree.tstates[0] = tree.first_with_hash[:] = 0
        tree.profile_count += 1
        self._start_tstates = tree.tstates[: tree.last_node + 1].copy()
        self._start_overflow_tstates = tree.overflow_tstates
        self._end: tuple[_Nodes, int] | None = None

    def stop(self) -> None:
        if not self._end:
            self._end = self._latest()
            self._tree.profile_count -= 1

    def stacks(self, symbols: Symbols, only_bank: int | None) -> dict[Stack, int]:
        """The T-states spent in the last routine of each."""
        nodes, overflow_tstates = self._latest()
        if overflow_tstates:
            warnings.warn(
                f"The call tree is full, at {TREE_NODES:,} places, so {overflow_tstates:,} "
                "T-states are given to callers. Profile a shorter run.",
                ZxWarning,
                stacklevel=3,
            )
        routine_at = cache(_Routines(symbols).holding)
        bank_of = cache(lambda location: bank_holding(self._board, location))
        # For each node: its stack, and the routine in which that ends.
        named: list[tuple[Stack, str | None]] = [((), None)]
        totals: Counter[Stack] = Counter()
        if only_bank is None:
            totals[(NO_LABEL,)] = int(nodes.tstates[0])
        for parent, kind, address, location, tstates in zip(
            *(column[1:].tolist() for column in nodes), strict=True
        ):
            at = BankedAddress(address, bank_of(location))
            stack, outer_routine = named[parent]
            routine, offset = routine_at(at) or (None, 0)
            if kind != Node.INSTRUCTION:
                name = f"{routine}+{offset}" if routine and offset else routine or self._number(at)
                stack += (_INTERRUPT, name) if kind == Node.INTERRUPT else (name,)
            elif routine != outer_routine or not stack:  # it was reached with no call
                stack += (routine or NO_LABEL,)
            named.append((stack, routine))
            if only_bank in (None, at.bank):
                totals[stack] += tstates
        return dict(sorted((+totals).items()))

    def _number(self, at: BankedAddress) -> str:
        is_paged = at.address >= _PAGED_START and len(self._board.model.banks) > 3
        return str(at if is_paged or is_next(self._board) else BankedAddress(at.address))

    def _latest(self) -> tuple[_Nodes, int]:
        if self._end:
            return self._end
        tree = self._tree
        columns = (tree.parents, tree.kinds, tree.addresses, tree.locations, tree.tstates)
        nodes = _Nodes(*(column[: tree.last_node + 1].copy() for column in columns))
        nodes.tstates[: len(self._start_tstates)] -= self._start_tstates
        return nodes, tree.overflow_tstates - self._start_overflow_tstates
