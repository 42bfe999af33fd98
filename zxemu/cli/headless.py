"""What `zxemu run --headless` does between loading and writing its outputs."""

import itertools
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu.files import is_same_file, write_new_file
from zxemu.terminal import say, write_to_stderr

if TYPE_CHECKING:
    from zxemu.board.frame import Frame
    from zxemu.board.saves import SavedFile
    from zxemu.machine.machine import Machine

_PROGRESS_INTERVAL_SECONDS = 0.2


@dataclass(frozen=True)
class Script:
    typed: str
    until: str | None
    timeout_seconds: float
    seconds: float | None
    frames: int | None


def run_headless(
    zx: "Machine", script: Script, on_frame: "Callable[[Frame], None] | None", is_loaded: bool
) -> None:
    from zxemu.board.observers import EachFrame
    from zxemu.machine.machine import board_of

    board, progress = board_of(zx), _TapeProgress()

    def after_frame() -> None:
        if on_frame:
            on_frame(board.last_frame())
        if sys.stderr.isatty():
            progress.show(zx)

    if on_frame or sys.stderr.isatty():
        board.outside.observers.append(EachFrame(after_frame))
    try:
        _follow(zx, script, is_loaded)
    finally:
        progress.clear()


def _follow(zx: "Machine", script: Script, is_loaded: bool) -> None:
    from zxemu.firmware.basic import run_to_prompt
    from zxemu.machine.machine import board_of

    zx.type(script.typed)
    if script.until is not None:
        zx.run_until(text=script.until, timeout=script.timeout_seconds)
    if script.seconds is not None:
        zx.run(seconds=script.seconds)
    elif script.frames is not None:
        zx.run(frames=script.frames)
    elif script.until is None:
        if is_loaded:
            zx.basic.wait_for_report(script.timeout_seconds)
        else:
            run_to_prompt(board_of(zx), script.timeout_seconds)
        zx.run(frames=2)  # so that the last whole frame shows how it ended


class _TapeProgress:
    """A line on the terminal, for as long as a tape plays."""

    def __init__(self) -> None:
        self._next_time = time.monotonic() + _PROGRESS_INTERVAL_SECONDS
        self._is_shown = False

    def show(self, zx: "Machine") -> None:
        if not zx.tape.playing:
            self.clear()
        elif time.monotonic() >= self._next_time:
            self._next_time, self._is_shown = time.monotonic() + _PROGRESS_INTERVAL_SECONDS, True
            write_to_stderr(f"\rPlaying the tape: {zx.tape.progress:4.0%}")

    def clear(self) -> None:
        if self._is_shown:
            self._is_shown = False
            write_to_stderr(f"\r{'':22}\r")


def keep_saves(outputs: Sequence[str], saved: "SavedFile") -> None:
    """Write what the guest saved to a new file in the current folder, sparing outputs' names."""
    names = (Path(f"saved-{number}{saved.suffix}") for number in itertools.count(1))
    free = (name for name in names if not any(is_same_file(name, each) for each in outputs))
    file = write_new_file(free, saved.write)
    say(f'SAVE "{saved.name}" went to {file}.')
