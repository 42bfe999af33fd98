"""What `zxemu run --headless` does between loading and writing its outputs."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from zxemu.files import is_same_file, write_new_file
from zxemu.progress import ProgressBar, can_show_progress
from zxemu.terminal import say

if TYPE_CHECKING:
    from zxemu.board.frame import Frame
    from zxemu.board.saves import SavedFile
    from zxemu.cli.run_progress import RunProgress
    from zxemu.machine.machine import Machine


class Script(NamedTuple):
    typed: str
    until: str | None
    timeout_seconds: float
    seconds: float | None
    frames: int | None


def run_headless(
    zx: "Machine",
    script: Script,
    on_frame: "Callable[[Frame], None] | None",
    is_loaded: bool,
    guest_has_terminal: bool = False,
) -> None:
    """A bar would be drawn over what the guest prints, so it gives way to that."""
    from zxemu.board.observers import EachFrame
    from zxemu.cli.run_progress import RunProgress
    from zxemu.machine.machine import board_of

    board, bar = board_of(zx), ProgressBar("Running")
    progress = RunProgress(zx, bar)
    if on_frame:
        board.outside.observers.append(EachFrame(lambda: on_frame(board.last_frame())))
    with ExitStack() as stack:
        if can_show_progress() and not guest_has_terminal:
            board.outside.observers.append(progress)
            stack.enter_context(bar)
        _follow(zx, script, is_loaded, progress)


def _follow(zx: "Machine", script: Script, is_loaded: bool, progress: "RunProgress") -> None:
    from zxemu.firmware.basic import run_to_prompt
    from zxemu.machine.machine import board_of

    zx.type(script.typed)
    if script.until is not None:
        zx.run_until(text=script.until, timeout=script.timeout_seconds)
    if script.seconds is not None:
        progress.expect(lambda: zx.tstates / zx.clock_hz, script.seconds)
        zx.run(seconds=script.seconds)
    elif script.frames is not None:
        progress.expect(lambda: zx.frame_count, script.frames)
        zx.run(frames=script.frames)
    elif script.until is None and (replay := zx.replay):
        progress.expect(lambda: replay.frame, replay.frames - replay.frame)
        replay.finish()
    elif script.until is None:
        if is_loaded:
            zx.basic.wait_for_report(script.timeout_seconds)
        else:
            run_to_prompt(board_of(zx), script.timeout_seconds)
        zx.run(frames=2)  # so that the last whole frame shows how it ended


def keep_saves(outputs: Sequence[str], saved: "SavedFile") -> None:
    """Write what the guest saved to a new file in the current folder, sparing outputs' names."""
    names = (Path(f"saved-{number}{saved.suffix}") for number in itertools.count(1))
    free = (name for name in names if not any(is_same_file(name, each) for each in outputs))
    file = write_new_file(free, saved.write)
    say(f'SAVE "{saved.name}" went to {file}.')
