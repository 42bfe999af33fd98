"""Where the window puts the files that it makes."""

import itertools
import os
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

import platformdirs

from zxemu.errors import ZxError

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
        stem = re.sub(r"[^\w+()-]+", "-", name).strip("-")[:_LONGEST_STEM] or "untitled"
        return self.path / f"{stem}{suffix}"

    def new_file(self, name: str, suffix: str) -> Path:
        """A file that does not exist yet: NAME, then NAME-2 and so on."""
        numbers = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
        files = (self.file(name, number + suffix) for number in numbers)
        return next(file for file in files if not os.path.lexists(file))

    def rescue(self, name: str, suffix: str, write: Callable[[Path], object]) -> Path:
        """Write what cannot be made again: here, or else wherever there is room."""
        failures = []
        for place in (lambda: self.path, Path.cwd, tempfile.gettempdir):
            try:
                file = SaveFolder(str(place())).new_file(name, suffix)
                write(file)
            except (ZxError, OSError) as failure:
                failures.append(failure)
            else:
                return file
        raise ZxError(str(failures[0]))
