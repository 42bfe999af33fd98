"""Locks between processes. The system frees them when their holder dies."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

_Result = TypeVar("_Result")

_RETRY_PAUSES_SECONDS = [0.001 * 2**attempt for attempt in range(10) if sys.platform == "win32"]

if sys.platform == "win32":
    import msvcrt

    def _lock(stream: BinaryIO, wait: bool) -> None:
        while True:
            try:
                stream.seek(0)
                return msvcrt.locking(stream.fileno(), msvcrt.LK_LOCK, 1)
            except OSError as error:
                if not wait or error.errno != errno.EDEADLOCK:  # it gives up after ten seconds
                    raise

else:
    import fcntl

    def _lock(stream: BinaryIO, wait: bool) -> None:
        fcntl.flock(stream, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def patiently(action: Callable[[], _Result]) -> _Result:
    """Windows refuses a file for a moment while a rival or a virus scanner is looking at it."""
    for pause_seconds in _RETRY_PAUSES_SECONDS:
        with suppress(PermissionError):
            return action()
        time.sleep(pause_seconds)
    return action()


def open_locked(path: Path, mode: str) -> BinaryIO:
    """Create or open a file, and wait for its lock if its file system has locks."""
    while True:
        stream: BinaryIO = path.open(mode)  # type: ignore[assignment]
        with suppress(OSError):
            _lock(stream, wait=True)
        if _is_still_named(stream, path):
            return stream
        stream.close()  # whoever held the lock has removed the file


def _is_still_named(stream: BinaryIO, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(stream.fileno()), path.stat())
    except FileNotFoundError:
        return False


def remove_unless_locked(path: Path) -> None:
    """For POSIX, where an open file can be removed. Raises OSError if it cannot tell."""
    with path.open("r+b") as stream:
        try:
            _lock(stream, wait=False)
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.EACCES):
                raise
        else:
            path.unlink(missing_ok=True)


@contextmanager
def taking_turns(file: Path) -> Iterator[None]:
    """Let one process at a time read, change and replace a file."""
    target = Path(os.path.realpath(file))
    lock_file = target.with_name(f".{target.name[:50]}.zxemu.lock")
    try:
        stream = patiently(lambda: open_locked(lock_file, "ab"))
    except OSError:  # writing the file will fail too, and say why
        stream = None
    try:
        yield
    finally:
        if stream:
            with stream, suppress(OSError):
                lock_file.unlink()
            if sys.platform == "win32":  # where only a file that nobody has open can be removed
                with suppress(OSError):
                    lock_file.unlink()
