"""Where the window puts the files that it makes."""

import itertools
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import platformdirs

from zxemu.errors import ZxError
from zxemu.files import write_new_file

_LONGEST_STEM = 60


class SaveFolder:
    def __init__(self, setting: str) -> None:
        chosen = os.path.abspath(os.path.expanduser(setting))  # noqa: PTH100
        self.path = Path(chosen) if setting else platformdirs.user_data_path("zxemu")

    def file(self, name: str, suffix: str) -> Path:
        """The file of this name, which may exist."""
        try:
            self.path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise ZxError(
                f"{self.path}: cannot be written: {error.strerror}. "
                "Set save_folder in the settings to a folder that you can write to."
            ) from error
        return self.place_of(name, suffix)

    def place_of(self, name: str, suffix: str) -> Path:
        """Where that file is, though the folder may not exist."""
        stem = re.sub(r"[^\w+()-]+", "-", name).strip("-")[:_LONGEST_STEM] or "untitled"
        return self.path / f"{stem}{suffix}"

    def new_file(self, name: str, suffix: str) -> Path:
        """A file that does not exist yet: NAME, then NAME-2 and so on."""
        return next(file for file in self._numbered(name, suffix) if not os.path.lexists(file))

    def write_new(self, name: str, suffix: str, write: Callable[[Path], object]) -> Path:
        """Write such a file, which no other window can then take."""
        return write_new_file(self._numbered(name, suffix), write)

    def _numbered(self, name: str, suffix: str) -> Iterator[Path]:
        numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        return (self.file(name, number + suffix) for number in numbers)

    def rescue(self, name: str, suffix: str, write: Callable[[Path], object]) -> Path:
        """Write what cannot be made again: here, or else wherever there is room."""
        failures = []
        for place in (lambda: self.path, Path.cwd, tempfile.gettempdir):
            try:
                return SaveFolder(str(place())).write_new(name, suffix, write)
            except (ZxError, OSError) as failure:
                failures.append(failure)
        raise ZxError(str(failures[0]))
