"""Making a machine in the background, since a download or a first compile takes many seconds."""

import threading
from collections.abc import Callable
from concurrent.futures import Future

from zxemu.board.frame import Frame
from zxemu.errors import OutOfStep, ZxError
from zxemu.machine.machine import Machine
from zxemu.player.session.source import Source

Opened = tuple[Machine, Source]


class Opening:
    def __init__(self, title: str, make: Callable[[], Opened]) -> None:
        self.title = title
        self.outcome: Future[Opened] = Future()
        # An executor would make quitting wait for the job.
        threading.Thread(target=self._work, args=(make,), daemon=True).start()

    def _work(self, make: Callable[[], Opened]) -> None:
        try:
            machine, source = make()
            preview(machine)
        except ZxError as error:
            self.outcome.set_exception(error)
        except Exception as error:  # a fault of ours must not end the game that is running
            self.outcome.set_exception(ZxError(f"{self.title} could not be opened: {error!r}"))
        else:
            self.outcome.set_result((machine, source))


def preview(machine: Machine) -> Frame:
    """The next frame, from a copy. Making it has all that a frame needs compiled."""
    copy = machine.fork()
    try:
        return next(copy.frames(1))
    except OutOfStep:  # which the machine itself will report
        return next(copy.frames(1))
