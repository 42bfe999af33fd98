"""The folders in which ROMs and programs are kept."""

import importlib.util
import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent.parent

# Where Linux distributions and Homebrew install the ROMs of other emulators.
SYSTEM_ROM_FOLDERS = (
    Path("/usr/share/spectrum-roms"),
    Path("/usr/share/fuse"),
    Path("/usr/local/share/fuse"),
    Path("/opt/homebrew/share/fuse"),
    Path("/usr/share/zesarux"),
)


def media_folder() -> Path:
    """Other people's files: where downloads and imported ROMs go."""
    if chosen := os.environ.get("ZXEMU_MEDIA"):
        return Path(os.path.expanduser(chosen))
    return platformdirs.user_cache_path("zxemu") / "media"


def own_tapes_folder() -> Path:
    """Inside the package in a wheel, beside it in a checkout."""
    return _PACKAGE / "tapes" if _is_installed() else _PACKAGE.parent / "tapes"


def skoolkit_rom_folder() -> Path | None:
    spec = importlib.util.find_spec("skoolkit")  # finds the package without running it
    return Path(spec.origin).parent / "resources" if spec and spec.origin else None


def rom_folders() -> list[Path]:
    """Where a user's ROMs may be, in the order of the search."""
    checkout = [] if _is_installed() else [_PACKAGE.parent / "roms"]
    folders = [Path("roms").absolute(), *checkout, media_folder() / "roms", *SYSTEM_ROM_FOLDERS]
    return list(dict.fromkeys(folders))


def _is_installed() -> bool:
    return (_PACKAGE / "tapes").is_dir()
