"""Taking a folder of the host's for a card.

It is read at once, so that the machine never depends on it again. Within the limits, the nearest
and smallest files come first.
"""

import itertools
import os
import warnings
from pathlib import Path
from typing import NamedTuple

from zxemu.errors import FormatError, ZxWarning
from zxemu.files import FilePath, read_file
from zxemu.formats.card.fat import Files
from zxemu.formats.card.names import card_path, long_name

_LONGEST_PATH = 255  # on the card


class Limits(NamedTuple):
    size_bytes: int
    names: int


CHOSEN_FOLDER = Limits(128 << 20, 10_000)
PROGRAMS_FOLDER = Limits(32 << 20, 2000)  # one that a program merely lies in may be huge


class _Found(NamedTuple):
    is_folder: bool
    size_bytes: int
    card_path: str
    host_path: Path


def read_folder(folder: FilePath, at: str = "", limits: Limits = CHOSEN_FOLDER) -> Files:
    """Its files by their paths on the card, under `at`. A warning tells of what is left out.

    Hidden files, whose names start with a dot, are passed over in silence.
    """
    if not os.path.isdir(folder):
        raise FormatError(f"{folder}: is not a folder, so it cannot be put on the card.")
    reader = _Reader(Path(os.path.realpath(folder)), limits)
    level = [_Found(True, 0, card_path(at), reader.root)]
    while level:
        found = sorted(each for parent in level for each in reader.look_in(parent))
        level = [each for each in found if reader.take(each) and each.is_folder]
    for reason, paths in reader.left_out.items():
        first = paths[0].relative_to(reader.root)
        what = f"{first} and {len(paths) - 1} more" if paths[1:] else first
        warnings.warn(f"{folder}: the card lacks {what}, since {reason}.", ZxWarning, 2)
    return reader.files


class _Reader:
    def __init__(self, root: Path, limits: Limits) -> None:
        self.root = root
        self.files: Files = {}
        self.left_out: dict[str, list[Path]] = {}  # by the reason
        self._taken: set[str] = set()
        self._bytes_left, self._most_names = limits
        self._looks_left = 5 * limits.names
        self._too_much = f"it takes only {limits.size_bytes >> 20} MiB and {limits.names} names"

    def look_in(self, parent: _Found) -> list[_Found]:
        try:
            with os.scandir(parent.host_path) as entries:
                names = [each.name for each in itertools.islice(entries, self._looks_left + 1)]
        except OSError:
            self._leave_out(parent.host_path, "it cannot be read")
            return []
        if len(names) > self._looks_left:
            self._leave_out(parent.host_path / names.pop(), self._too_much)
        self._looks_left -= len(names)
        found = (self._look_at(parent, name) for name in names if not name.startswith("."))
        return [each for each in found if each]

    def _look_at(self, parent: _Found, name: str) -> _Found | None:
        path, on_card = parent.host_path / name, f"{parent.card_path}/{long_name(name)}".lstrip("/")
        try:
            is_link = path.is_symlink() or bool(getattr(path.lstat(), "st_reparse_tag", 0))
            if is_link and not (path.resolve().is_relative_to(self.root) and path.is_file()):
                self._leave_out(path, "links are followed only to files within the folder")
            elif path.is_dir():
                return _Found(True, 0, on_card, path)
            elif path.is_file():
                return _Found(False, path.stat().st_size, on_card, path)
        except (OSError, RuntimeError):  # the second is for a loop of links
            self._leave_out(path, "it cannot be read")
        return None

    def take(self, found: _Found) -> bool:
        path = found.host_path
        if len(self.files) >= self._most_names or found.size_bytes > self._bytes_left:
            return self._leave_out(path, self._too_much)
        if found.card_path.upper() in self._taken:
            return self._leave_out(path, "FAT cannot tell its name from another's")
        if len(found.card_path) > _LONGEST_PATH:
            return self._leave_out(path, "its path is too long")
        try:
            data = None if found.is_folder else read_file(path, found.size_bytes)
        except FormatError:
            return self._leave_out(path, "it cannot be read")
        self.files[found.card_path] = data
        self._taken.add(found.card_path.upper())
        self._bytes_left -= found.size_bytes
        return True

    def _leave_out(self, path: Path, reason: str) -> bool:
        self.left_out.setdefault(reason, []).append(path)
        return False
