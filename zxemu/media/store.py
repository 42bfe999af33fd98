"""Reading and keeping pinned files in the media folder."""

import itertools
import warnings
from pathlib import Path

from zxemu.errors import FormatError, ZxError, ZxWarning
from zxemu.files import read_file, write_file
from zxemu.media.catalogue import PinnedFile
from zxemu.media.places import media_folder


def read_if_genuine(path: Path, pinned: PinnedFile) -> bytes | None:
    try:
        data = read_file(path, pinned.size_bytes) if path.is_file() else b""
    except (FormatError, OSError):
        return None
    return data if pinned.matches(data) else None


def stored_path(pinned: PinnedFile) -> Path:
    return media_folder() / pinned.media_name


def store(pinned: PinnedFile, data: bytes) -> Path:
    """Put a checked file in the media folder. A different file of that name is moved aside."""
    path = stored_path(pinned)
    if read_if_genuine(path, pinned):
        return path
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            _move_aside(path)
    except OSError as error:
        raise ZxError(
            f"{path}: cannot be written: {error.strerror or error}. "
            "Set ZXEMU_MEDIA to a folder that you can write to."
        ) from error
    write_file(path, data)
    return path


def _move_aside(path: Path) -> None:
    names = (path.with_name(f"{path.name}.old{number}") for number in itertools.count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    warnings.warn(f"{path} had the wrong contents, and is now {kept.name}.", ZxWarning, 2)
