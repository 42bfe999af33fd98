"""Recognising catalogue ROMs by hash, whatever their files are called."""

import os
import warnings
import zipfile
import zlib
from collections.abc import Iterator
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


def scan(path: Path, *, subfolders: bool = False) -> Iterator[FoundRom]:
    """The known ROMs in a file, a zip or a folder. In a folder, unreadable files are skipped."""
    if not os.path.isdir(path):
        yield from _scan_file(path)
        return
    for folder, children, names in os.walk(path):
        children[:] = sorted(children) if subfolders else []
        for name in sorted(names):
            try:
                yield from _scan_file(Path(folder, name))
            except FormatError as error:
                warnings.warn(f"{error} It was skipped.", ZxWarning, 2)


def _scan_file(path: Path) -> Iterator[FoundRom]:
    try:
        size_bytes = path.stat().st_size
    except OSError as error:
        raise FormatError(f"{path}: cannot be read: {error.strerror}.") from error
    if size_bytes and path.suffix.lower() == ".zip":
        yield from _scan_zip(path)
    elif could_hold_roms(size_bytes):
        yield from _recognise(read_file(path), str(path))


def _scan_zip(path: Path) -> Iterator[FoundRom]:
    try:
        with zipfile.ZipFile(path) as archive:
            for member in archive.infolist():
                if could_hold_roms(member.file_size):
                    with archive.open(member) as stream:
                        data = stream.read(member.file_size)
                    yield from _recognise(data, f"{path}: {member.filename}")
    # zipfile raises RuntimeError for a password and for an unknown compression method.
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError) as error:
        raise FormatError(f"{path}: cannot be read as a zip file: {error}.") from error


def could_hold_roms(size_bytes: int) -> bool:
    return 0 < size_bytes <= _LARGEST_JOINED_BYTES and size_bytes % _SMALLEST_ROM_BYTES == 0


def _recognise(image: bytes, place: str) -> Iterator[FoundRom]:
    """Other emulators join a machine's ROMs into one image, so every 4K boundary is tried."""
    for name, pinned in ROMS.items():
        for start in range(0, len(image) - pinned.size_bytes + 1, _SMALLEST_ROM_BYTES):
            data = image[start : start + pinned.size_bytes]
            if pinned.matches(data):
                yield FoundRom(name, data, place)
                break
