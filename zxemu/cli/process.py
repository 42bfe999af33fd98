"""The command as a process: its standard streams, and the signals that ask it to end."""

import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, TextIO

from zxemu.terminal import harmless

# Windows has no SIGHUP, and only Windows has SIGBREAK.
ENDING_SIGNALS = tuple(
    getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)
_SIGNAL_EXIT_CODE = 128  # shells add the signal's number to this


def prepare_streams() -> None:
    """A closed stream becomes the null device, which also keeps files off its descriptor."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode, errors="replace"))  # noqa: PTH123, SIM115
    for stream in (sys.stdin, sys.stdout):  # a locale may lack £ or ×
        if isinstance(stream, io.TextIOWrapper) and not stream.closed:
            stream.reconfigure(errors="replace")


def forget_unwritable_remarks() -> None:
    """Python would try them again as it exits, and change the exit code."""
    try:
        sys.stderr.flush()
    except OSError:
        sys.stderr = io.StringIO()


class HarmlessStream(io.TextIOBase):
    """Passes text on with its control characters spelled out."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(harmless(text))
        return len(text)

    def flush(self) -> None:
        self._stream.flush()

    def close(self) -> None:
        """The stream is borrowed."""

    def fileno(self) -> int:
        return self._stream.fileno()

    def __getattribute__(self, name: str) -> Any:
        # `input` offers line editing only if it finds these two, and `fileno`.
        is_borrowed = name in ("encoding", "errors")
        return getattr(self._stream, name) if is_borrowed else super().__getattribute__(name)


@contextmanager
def ending_tidily() -> Iterator[None]:
    """Let a signal unwind the stack as Ctrl-C does. Its repeats do not cut the tidying short."""
    is_ending = False

    def end(number: int) -> None:
        nonlocal is_ending
        if not is_ending:
            is_ending = True
            raise SystemExit(_SIGNAL_EXIT_CODE + number)

    with _handling(ENDING_SIGNALS, end):
        yield


@contextmanager
def only_noting(signals: Iterable[int]) -> Iterator[list[int]]:
    """The signals that arrive during the block, which they do not interrupt."""
    received: list[int] = []
    with _handling(signals, received.append):
        yield received


@contextmanager
def _handling(signals: Iterable[int], handle: Callable[[int], None]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in signals if threading.current_thread() is threading.main_thread() else ():
            if signal.getsignal(number) not in (signal.SIG_IGN, None):  # as `nohup` leaves it
                before = signal.signal(number, lambda received, _frame: handle(received))
                stack.callback(signal.signal, number, before)
        yield
