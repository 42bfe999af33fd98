"""Recognising catalogue ROMs by hash, whatever their files are called."""

import os
import warnings
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from zxemu.errors import FormatError, ZxWarning
from zxemu.files import read_file
from zxemu.media.catalogue import ROMS

_SMALLEST_ROM_BYTES = 4 << 10
_LARGEST_JOINED_BYTES = 128 << 10


class FoundRom(NamedTuple):
    name: str
    data: bytes
    place: str


def scan(path: Path) -> Iterator[FoundRom]:
    """The known ROMs in a file, a zip or a folder."""
    for data, place in files_in(path, could_hold_roms):
        yield from recognise_roms(data, place)


def files_in(
    path: Path, is_wanted_size: Callable[[int], bool], *, subfolders: bool = False
) -> Iterator[tuple[bytes, str]]:
    """The contents and place of each, in zips too. In a folder, unreadable files are skipped."""
    if not os.path.isdir(path):
        yield from _scan_file(path, is_wanted_size)
        return
    for folder, children, names in os.walk(path):
        children[:] = sorted(children) if subfolders else []
        for name in sorted(names):
            try:
                yield from _scan_file(Path(folder, name), is_wanted_size)
            except FormatError as error:
                warnings.warn(f"{error} It was skipped.", ZxWarning, 2)


def _scan_file(path: Path, is_wanted_size: Callable[[int], bool]) -> Iterator[tuple[bytes, str]]:
    try:
        size_bytes = path.stat().st_size
    except OSError as error:
        raise FormatError(f"{path}: cannot be read: {error.strerror}.") from error
    if size_bytes and path.suffix.lower() == ".zip":
        yield from _scan_zip(path, is_wanted_size)
    elif is_wanted_size(size_bytes):
        yield read_file(path), str(path)


def _scan_zip(path: Path, is_wanted_size: Callable[[int], bool]) -> Iterator[tuple[bytes, str]]:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if is_wanted_size(member.file_size):
                    with archive.open(member) as stream:
                        data = stream.read(member.file_size)
                    yield data, f"{path}: {member.filename}"
    # zipfile raises RuntimeError for a password and for an unknown compression method.
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        raise FormatError(f"{path}: cannot be read as a zip file: {error}.") from error


def could_hold_roms(size_bytes: int) -> bool:
    return 0 < size_bytes <= _LARGEST_JOINED_BYTES and size_bytes % _SMALLEST_ROM_BYTES == 0


def recognise_roms(image: bytes, place: str) -> Iterator[FoundRom]:
    """Other emulators join a machine's ROMs into one image, so every 4K boundary is tried."""
    for name, pinned in ROMS.items():
        for start in range(0, len(image) - pinned.size_bytes + 1, _SMALLEST_ROM_BYTES):
            data = image[start : start + pinned.size_bytes]
            if pinned.matches(data):
                yield FoundRom(name, data, place)
                break
