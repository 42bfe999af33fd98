"""How far a headless run has come."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from zxemu.board.observers import Observer
from zxemu.progress import ProgressBar

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine


class RunProgress(Observer):
    """It looks only when the core returns anyway, so it does not slow the run."""

    def __init__(self, zx: "Machine", bar: ProgressBar) -> None:
        self._zx, self._bar = zx, bar
        self._start_tstates = zx.tstates
        self._fraction: Callable[[], float] | None = None

    def expect(self, clock: Callable[[], float], length: float) -> None:
        """From now, the run lasts until this clock has gone on by `length`."""
        start = clock()
        self._fraction = lambda: (clock() - start) / length if length else 1

    def after_frame(self) -> None:
        zx = self._zx
        label = f"Running: {(zx.tstates - self._start_tstates) // zx.clock_hz} s emulated"
        if self._fraction:
            self._bar.update(self._fraction(), label)
        elif zx.tape.playing:
            self._bar.update(zx.tape.progress, "Playing the tape")
        else:
            self._bar.update(None, label)
