"""A record of every instruction, with its time and its contention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self, overload

import numpy as np

from zxemu.core.probe.state import Activity
from zxemu.core.records import Array
from zxemu.debug.disassembly import LONGEST_INSTRUCTION_BYTES, decode, names_by_address
from zxemu.debug.monitor import Monitor, Recording

_FIELDS = ("start_tstate", "tstates", "delay_tstates", "address", "code", "activity")
_REGISTERS = ("af", "bc", "de", "hl", "ix", "iy", "sp")
_HEADING = (
    "frame T   T  +  PC    code         instruction           " + "   ".join(_REGISTERS).upper()
)
_NOT_INSTRUCTIONS = {Activity.INTERRUPT.value: "(interrupt)", Activity.HALTED.value: "(halted)"}


@dataclass(frozen=True)
class Step:
    """An instruction, the response to an interrupt, or a wait in HALT. Registers are from after."""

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

    def __str__(self) -> str:
        registers = " ".join(f"{getattr(self, name):04X}" for name in _REGISTERS)
        return (
            f"{self.frame_tstates:7} {self.tstates:3} {self.contention or '':2}  {self.pc:04X}  "
            f"{self.code.hex(' ').upper():11}  {self.text:21} {registers}"
        )


class Trace(Sequence[Step]):
    """The latest steps, oldest first. It grows until `stop`, or the end of a `with`."""

    def __init__(self, monitor: Monitor, limit: int) -> None:
        self._monitor, self._limit = monitor, limit
        self._parts: list[tuple[Array, Array]] = []  # the core's steps, and their frame positions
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
        names = names_by_address(self._monitor.symbols)
        steps = [
            _step(self._parts[0][0][at], int(self._parts[0][1][at]), names)
            for at in (chosen if isinstance(chosen, range) else [chosen])
        ]
        return steps if isinstance(index, slice) else steps[0]

    def __str__(self) -> str:
        return table(self)

    def _extend(self, steps: Array, frame_start: int) -> None:
        if self._parts and len(steps):
            latest = self._parts[-1][0][-1]
            if latest["activity"] == steps[0]["activity"] == Activity.HALTED:
                latest["tstates"] += steps[0]["tstates"]
                latest["delay_tstates"] += steps[0]["delay_tstates"]
                steps = steps[1:]
        if len(steps):
            self._parts.append((steps.copy(), steps["start_tstate"] - frame_start))
            self._count += len(steps)
        if self._count > 2 * self._limit:
            self._join()

    def _join(self) -> None:
        """Into one part, of no more than the limit."""
        if len(self._parts) > 1 or self._count > self._limit:
            steps, positions = map(np.concatenate, zip(*self._parts, strict=True))
            self._parts = [(steps[-self._limit :], positions[-self._limit :])]
            self._count = len(self)


def table(steps: Sequence[Step]) -> str:
    return "\n".join([_HEADING, *map(str, steps)])


def _step(traced: Any, frame_tstates: int, names: dict[int, str]) -> Step:
    start, tstates, contention, pc, code_number, activity, *registers = (
        int(traced[field]) for field in (*_FIELDS, *_REGISTERS)
    )
    if activity in _NOT_INSTRUCTIONS:
        code, text = b"", _NOT_INSTRUCTIONS[activity]
    else:
        instruction = decode(code_number.to_bytes(LONGEST_INSTRUCTION_BYTES, "little"), pc, names)
        code, text = instruction.code, instruction.text
    return Step(start, frame_tstates, tstates, contention, pc, code, text, *registers)
