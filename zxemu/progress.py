"""A progress bar on standard error, for work that turns out long, if that is a terminal."""

import sys
import threading
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_DELAY_SECONDS = 1.0


def can_show_progress() -> bool:
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # there is none, or it is closed
        return False


class ProgressBar:
    """It lasts for a `with` block, and leaves no trace. With no fraction, it only shows life."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._fraction: float | None = None
        self._start_time = time.monotonic()
        self._timer = threading.Timer(_DELAY_SECONDS, self._appear)
        self._lock = threading.Lock()
        self._shown: tuple[Progress, TaskID] | None = None

    def __enter__(self) -> Self:
        if can_show_progress():
            self._timer.daemon = True
            self._timer.start()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._timer.cancel()
        if self._timer.is_alive():
            self._timer.join()
        if self._shown:
            self._shown[0].stop()

    def update(self, fraction: float | None, label: str | None = None) -> None:
        """Any thread may call this."""
        with self._lock:
            self._fraction, self._label = fraction, label or self._label
            self._tell_rich()

    def _appear(self) -> None:
        from rich import progress
        from rich.console import Console

        bar = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            get_time=time.monotonic,
        )
        with self._lock:
            self._shown = bar, bar.add_task(self._label, total=None)
            bar.tasks[0].start_time = self._start_time
            self._tell_rich()
        bar.start()

    def _tell_rich(self) -> None:
        if self._shown:
            bar, task = self._shown
            bar.tasks[0].total = None if self._fraction is None else 1
            # At 100% rich would stop its clock, and a tape's end is not the run's.
            bar.update(task, description=self._label, completed=min(self._fraction or 0, 0.999))
