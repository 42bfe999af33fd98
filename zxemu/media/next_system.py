"""Finding and fetching the system files that go on the Next's card."""

import hashlib
import os
import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from zxemu.errors import MissingRom, ZxError, ZxWarning
from zxemu.media.download import DownloadFailed, download_all
from zxemu.media.next_catalogue import SYSTEM_FILES, SYSTEM_FOLDER, system_paths
from zxemu.media.places import media_folder, rom_folders
from zxemu.media.scan import files_in
from zxemu.media.store import read_if_genuine, store


class FoundSystem(NamedTuple):
    files: dict[str, bytes]  # by their paths on the card
    missing: list[str]
    place: str  # the last that had any


def load_system_files(rom_folder: str | None = None) -> Mapping[str, bytes]:
    """By their paths on the card. They are read once, and every machine shares them."""
    return _find_or_download(_folders(rom_folder))


def find_system_files() -> FoundSystem:
    """Those that are already on this computer."""
    return _find(_folders(None))


def fetch_system_files(paths: list[str]) -> Path:
    """Download them into the media folder."""
    for path, data in _download(paths, _folders(None)):
        store(SYSTEM_FILES[path], data)
    return media_folder() / SYSTEM_FOLDER


def could_be_system_file(size_bytes: int) -> bool:
    return any(pinned.size_bytes == size_bytes for pinned in SYSTEM_FILES.values())


def recognise_system_file(data: bytes) -> dict[str, bytes]:
    return dict.fromkeys(system_paths().get(hashlib.sha256(data).hexdigest(), ()), data)


def _folders(rom_folder: str | None) -> tuple[Path, ...]:
    given = [] if rom_folder is None else [Path(rom_folder)]
    return (*given, media_folder() / SYSTEM_FOLDER, *rom_folders())


def _find(folders: tuple[Path, ...]) -> FoundSystem:
    files: dict[str, bytes] = {}
    place = ""
    for found, folder in _search(list(filter(os.path.isdir, folders))):
        if found.keys() - files.keys():
            files, place = files | found, str(folder)
        if len(files) == len(SYSTEM_FILES):
            break
    return FoundSystem(files, sorted(SYSTEM_FILES.keys() - files.keys()), place)


def _search(folders: list[Path]) -> Iterator[tuple[dict[str, bytes], Path]]:
    """First as they lie on a card, and then by their contents alone."""
    for folder in folders:
        read = {path: read_if_genuine(folder / path, each) for path, each in SYSTEM_FILES.items()}
        yield {path: data for path, data in read.items() if data}, folder
    for folder in folders:
        for data, _place in files_in(folder, could_be_system_file):
            yield recognise_system_file(data), folder


@lru_cache(maxsize=1)
def _find_or_download(folders: tuple[Path, ...]) -> Mapping[str, bytes]:
    files, missing, _place = _find(folders)
    can_keep = True
    for path, data in _download(missing, folders) if missing else ():
        files[path] = data
        try:
            if can_keep:
                store(SYSTEM_FILES[path], data)
        except ZxError as error:
            can_keep = False
            warnings.warn(f"The downloaded system files were not kept: {error}", ZxWarning, 2)
    return files


def _download(paths: list[str], folders: tuple[Path, ...]) -> Iterator[tuple[str, bytes]]:
    title, count = f"{len(paths)} of the files for the Next's card", 0
    try:
        for data in download_all([SYSTEM_FILES[path] for path in paths], title):
            yield paths[count], data
            count += 1
    except DownloadFailed as failure:
        lines = (
            f"The ZX Spectrum Next needs the files of NextZXOS 2.07k for its card. {paths[count]} "
            + (f"and {len(paths) - count - 1} more are" if paths[count + 1 :] else "is")
            + " in none of these places:",
            *(f"  {folder}" for folder in folders),
            f"It was not downloaded: {failure}.",
            "Run `zxemu roms fetch next` while online, or `zxemu roms import PATH` on a folder or "
            "zip that holds that distribution.",
        )
        raise MissingRom("\n".join(lines)) from failure
