"""Finding the system files that go on the Next's card."""

from functools import lru_cache
from pathlib import Path

from zxemu.errors import MissingRom
from zxemu.media.next_catalogue import SYSTEM_FILES, SYSTEM_FOLDER
from zxemu.media.places import media_folder
from zxemu.media.store import read_if_genuine


def load_system_files() -> dict[str, bytes]:
    """By their paths on the card. Every machine shares them."""
    return _load(media_folder() / SYSTEM_FOLDER)


@lru_cache(maxsize=1)
def _load(folder: Path) -> dict[str, bytes]:
    files = {}
    for path, pinned in SYSTEM_FILES.items():
        if not (data := read_if_genuine(folder / path, pinned)):
            raise MissingRom(f"The ZX Spectrum Next needs the system file {folder / path}.")
        files[path] = data
    return files
