"""A record of every instruction, with its time and its contention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Self, overload

import numpy as np

from zxemu.board.banking import bank_holding, is_next
from zxemu.board.board import Board
from zxemu.core.probe.state import WINDOW_BYTES, Activity
from zxemu.core.records import Array
from zxemu.debug.disassembly import LONGEST_INSTRUCTION_BYTES, decode, name_in_bank
from zxemu.debug.monitor import Monitor, Recording
from zxemu.debug.source import quoted
from zxemu.symbols import SourceLine, Symbols

_FIELDS = ("start_tstate", "tstates", "delay_tstates", "address", "code", "activity")
_REGISTERS = ("af", "bc", "de", "hl", "ix", "iy", "sp")
_HEADING = (
    "frame T   T  +  PC    code         instruction           " + "   ".join(_REGISTERS).upper()
)
_NOT_INSTRUCTIONS = {
    Activity.INTERRUPT.value: "(interrupt)",
    Activity.HALTED.value: "(halted)",
    Activity.DMA.value: "(DMA)",
}


@dataclass(frozen=True)
class Step:
    """An instruction, the response to an interrupt, or a wait. Registers are from after."""

    start: int  # T-states since power-on
    frame_tstates: int  # where in the frame it started
    tstates: int
    contention: int  # the part of `tstates` for which the ULA held the CPU up
    pc: int
    code: bytes
    text: str
    af: int
    bc: int
    de: int
    hl: int
    ix: int
    iy: int
    sp: int
    bank: int | None = None  # the RAM bank that `pc` was in
    label: str = ""  # as `loop+3`
    source: SourceLine | None = None

    def __str__(self) -> str:
        registers = " ".join(f"{getattr(self, name):04X}" for name in _REGISTERS)
        origin = f"  {self.label:16} {quoted(self.source)}" if self.source else ""
        return (
            f"{self.frame_tstates:7} {self.tstates:3} {self.contention or '':2}  {self.pc:04X}  "
            f"{self.code.hex(' ').upper():11}  {self.text:21} {registers}{origin}"
        )


class Trace(Sequence[Step]):
    """The latest steps, oldest first. It grows until `stop`, or the end of a `with`."""

    def __init__(self, monitor: Monitor, limit: int) -> None:
        self._monitor, self._limit = monitor, limit
        # The core's steps, and for each its position in the frame and the location of each slot.
        self._parts: list[tuple[Array, ...]] = []
        self._count = 0
        self._recording = monitor.start(Recording(take_steps=self._extend))

    def stop(self) -> None:
        self._monitor.stop(self._recording)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.stop()

    def __len__(self) -> int:
        return min(self._count, self._limit)

    def __iter__(self) -> Iterator[Step]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...
    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        chosen = range(len(self))[index]
        self._join()
        reader = _StepReader(self._monitor.board, self._monitor.symbols)
        steps = [
            reader.step(*(column[at] for column in self._parts[0]))
            for at in (chosen if isinstance(chosen, range) else [chosen])
        ]
        return steps if isinstance(index, slice) else steps[0]

    def __str__(self) -> str:
        return table(self)

    def _extend(self, steps: Array, frame_start: int, paging: Array) -> None:
        if self._parts and len(steps):
            latest = self._parts[-1][0][-1]
            if latest["activity"] == steps[0]["activity"] >= Activity.HALTED:
                latest["tstates"] += steps[0]["tstates"]
                latest["delay_tstates"] += steps[0]["delay_tstates"]
                steps, paging = steps[1:], paging[1:]
        if len(steps):
            self._parts.append((steps.copy(), steps["start_tstate"] - frame_start, paging.copy()))
            self._count += len(steps)
        if self._count > 2 * self._limit:
            self._join()

    def _join(self) -> None:
        """Into one part, of no more than the limit."""
        if len(self._parts) > 1 or self._count > self._limit:
            columns = map(np.concatenate, zip(*self._parts, strict=True))
            self._parts = [tuple(column[-self._limit :] for column in columns)]
            self._count = len(self)


def table(steps: Sequence[Step]) -> str:
    return "\n".join([_HEADING, *map(str, steps)])


class _StepReader:
    """It remembers what it has looked up, since a trace passes the same places often."""

    def __init__(self, board: Board, symbols: Symbols) -> None:
        self._bank_holding = cache(partial(bank_holding, board))
        self._decode = partial(decode, z80n=is_next(board))
        self._name = cache(partial(name_in_bank, symbols))
        self._place, self._source_at = cache(symbols.place), cache(symbols.source_at)

    def step(self, traced: Any, frame_tstates: int, paging: Array) -> Step:
        def bank_of(address: int) -> int | None:
            return self._bank_holding(int(paging[address // WINDOW_BYTES]))

        start, tstates, contention, pc, code_number, activity, *registers = (
            int(traced[field]) for field in (*_FIELDS, *_REGISTERS)
        )
        if activity in _NOT_INSTRUCTIONS:
            code, text = b"", _NOT_INSTRUCTIONS[activity]
        else:
            code = code_number.to_bytes(LONGEST_INSTRUCTION_BYTES, "little")
            instruction = self._decode(
                code, pc, lambda address: self._name(address, bank_of(address))
            )
            code, text = instruction.code, instruction.text
        bank = bank_of(pc)
        af, bc, de, hl, ix, iy, sp = registers
        return Step(
            start, int(frame_tstates), tstates, contention, pc, code, text,
            af, bc, de, hl, ix, iy, sp,
            bank, self._place(pc, bank), self._source_at(pc, bank) if code else None,
        )  # fmt: skip
