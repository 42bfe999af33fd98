"""Object code kept between launches. A file is its SHA-256 followed by the code.

Files are named by a hash of the source and the host, so a stale one is never opened. A damaged
one is compiled again, and a folder that cannot be written only costs time.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

import platformdirs

from zxemu.core.build.host import host_name
from zxemu.core.build.sources import CORE, source_hash
from zxemu.errors import ZxError
from zxemu.files import check_writable, write_file

FAMILY_TITLES = {"bare": "Z80", "spectrum": "Spectrum", "zx8x": "ZX80 and ZX81", "next": "Next"}

_PRECOMPILED = CORE / "precompiled"  # only a release wheel has it
_DIGEST_BYTES = 32


def cache_folder() -> Path:
    if chosen := os.environ.get("ZXEMU_CACHE"):
        return Path(os.path.expanduser(chosen))
    return platformdirs.user_cache_path("zxemu") / "code"


def check_folder() -> None:
    """Raise now, rather than after long work whose only point is to be kept."""
    with suppress(OSError):
        cache_folder().mkdir(parents=True, exist_ok=True)
    try:
        check_writable(cache_folder() / "core.bin")
    except ZxError as error:
        raise ZxError(f"Cannot write to {cache_folder()}. Set ZXEMU_CACHE elsewhere.") from error


def cache_file(family: str, part: str, host: str) -> Path:
    return cache_folder() / f"{family}-{part}-{source_hash(family, part, host)}.bin"


def keep(file: Path, code: bytes) -> None:
    write_file(file, hashlib.sha256(code).digest() + code)


def find(family: str, part: str) -> bytes | None:
    """Code for this very CPU if there is any, or else for the baseline."""
    files = (cache_file(family, part, host_name(is_baseline)) for is_baseline in (False, True))
    return next(filter(None, map(read_kept, files)), None)


def read_kept(file: Path) -> bytes | None:
    """From the cache, or else from the wheel."""
    return read_cached(file) or read_cached(_PRECOMPILED / file.name)


def read_cached(file: Path) -> bytes | None:
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    code = stored[_DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == stored[:_DIGEST_BYTES] else None
