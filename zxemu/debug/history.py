"""Stepping back: copies of the machine, from which it is run forward again.

A copy is taken once an emulated second, and whenever Python has changed the machine. So nothing
but the core acts between one copy and the next, and running again gives the same states.
"""

from collections import deque
from dataclasses import dataclass

import numpy as np

from zxemu.board.board import Board
from zxemu.core.records import Array
from zxemu.errors import UsageError

_KEPT_COPIES = 50


@dataclass
class Stretch:
    start: Board
    served: tuple[int, int]  # the probe's `served_at` and `served_address` then
    steps: int = 0


class History:
    def __init__(self) -> None:
        self._stretches: deque[Stretch] = deque(maxlen=_KEPT_COPIES)
        self._left_as: Array | None = None

    def clear(self) -> None:
        self._stretches.clear()
        self._left_as = None

    def before_running(self, board: Board, served: tuple[int, int]) -> None:
        is_unchanged = self._left_as is not None and np.array_equal(self._left_as, _state(board))
        if (
            not is_unchanged
            or board.tstates - self._stretches[-1].start.tstates >= board.z.clock_hz
        ):
            if self._stretches and not self._stretches[-1].steps:
                self._stretches.pop()
            self._stretches.append(Stretch(board.fork(), served))

    def after_running(self, board: Board, steps: int) -> None:
        self._stretches[-1].steps += steps
        self._left_as = _state(board)

    def notice_outside_change(self) -> None:
        """The latest step cannot be repeated, since a device of the user's took part."""
        self._left_as = None

    def go_back(self, steps: int) -> Stretch:
        """Forget the latest steps. Returns the stretch that now ends the history."""
        kept_steps = sum(stretch.steps for stretch in self._stretches)
        if steps > kept_steps:
            raise UsageError(
                f"The history holds {kept_steps} steps, not {steps}. It is kept while a "
                "breakpoint or watchpoint is set, and while the debugger runs the machine."
            )
        while steps > self._stretches[-1].steps:
            steps -= self._stretches.pop().steps
        self._stretches[-1].steps -= steps
        self._left_as = None
        return self._stretches[-1]


def _state(board: Board) -> Array:
    """The records, without what only says when the core is to return."""
    z = board.z.copy()
    z.deadline = z.frame_deadline = z.stop = z.wiring.buffer[:] = 0
    devices = [device.state.buffer for device in board.devices.values() if device.state_type]
    return np.concatenate([z.buffer, *devices])
