"""`zxemu run --watch`: noticing that a file, or the machine code that it names, has been saved."""

import os
from collections.abc import Callable
from typing import Generic, TypeVar

from zxemu import launch
from zxemu.files import FilePath
from zxemu.formats.members import host_file

T = TypeVar("T")
_Version = tuple[int, int] | None


class Watch(Generic[T]):
    """Editors save in several steps, so a change counts once it has lasted for two looks."""

    def __init__(self, file: FilePath, start: Callable[[], T]) -> None:
        self._file, self._start = file, start
        self._named = launch.named_files(file)
        self._loaded = self._last_seen = self._versions()

    def reload(self) -> T | None:
        """What `start` gives, if there has been a change."""
        before, self._last_seen = self._last_seen, self._versions()
        if self._last_seen[0] is None or self._last_seen != before or before == self._loaded:
            return None
        self._named = launch.named_files(self._file)
        self._loaded = self._last_seen = [before[0], *map(_version, self._named)]
        return self._start()

    def _versions(self) -> list[_Version]:
        return [_version(file) for file in (self._file, *self._named)]


def _version(file: FilePath) -> _Version:
    try:
        status = os.stat(host_file(file))  # noqa: PTH116
    except (OSError, ValueError):  # a comment may hold anything, and not be a name at all
        return None
    return status.st_mtime_ns, status.st_size
