"""Object code kept between launches. A file is its SHA-256 followed by the code.

Files are named by a hash of the source and the host, so a stale one is never opened. A damaged
one is compiled again, and a folder that cannot be written only costs time.
"""

import hashlib
import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from zxemu.errors import ZxError
from zxemu.files import write_file
from zxemu.locks import taking_turns
from zxemu.terminal import say

_CORE = Path(__file__).parents[1]
_DIGEST_BYTES = 32
_TITLES = {"bare": "Z80", "spectrum": "Spectrum", "zx8x": "ZX80 and ZX81"}


def cache_folder() -> Path:
    if chosen := os.environ.get("ZXEMU_CACHE"):
        return Path(os.path.expanduser(chosen))
    return platformdirs.user_cache_path("zxemu") / "code"


def cache_file(family: str, part: str, host: str) -> Path:
    return cache_folder() / f"{family}-{part}-{_source_hash(family, host)}.bin"


def keep(file: Path, code: bytes) -> None:
    write_file(file, hashlib.sha256(code).digest() + code)


def object_code(family: str, watched: bool, host: str) -> bytes:
    build = "watched" if watched else "plain"
    file, folder = cache_file(family, build, host), cache_folder()
    if code := read_cached(file):
        return code
    title = _TITLES[family] + (" debugging" if watched else "")
    say(f"compiling the {title} core for this computer. It takes half a minute, once.")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    with taking_turns(folder / f"{family}-{build}"):  # of several first launches, one compiles
        if code := read_cached(file):
            return code
        code = _compile(family, build)
        try:
            keep(file, code)
        except ZxError:
            say(f"cannot write to {folder}, so each launch compiles. Set ZXEMU_CACHE elsewhere.")
        return code


def _source_hash(family: str, host: str) -> str:
    digest = hashlib.sha256(host.encode())
    other_families = _TITLES.keys() - {family}
    for source in sorted(_CORE.rglob("*.py")):
        if source.parent.name not in other_families:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


def read_cached(file: Path) -> bytes | None:
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    code = stored[_DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == stored[:_DIGEST_BYTES] else None


def python_command(module: str, *arguments: str) -> tuple[list[str], dict[str, str]]:
    """How to run a module that compiles, and in what environment."""
    environment = {name: value for name, value in os.environ.items() if name[:6] != "NUMBA_"}
    environment["NUMBA_OPT"] = "0"
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [*sys.path, str(_CORE.parents[1])]))
    return [sys.executable, "-P", "-m", module, *arguments], environment


def _compile(family: str, build: str) -> bytes:
    """The code comes back in a file, since anything in that process may print."""
    import subprocess
    import tempfile

    command, environment = python_command("zxemu.core.build.compiler", family, build)
    try:
        with tempfile.TemporaryDirectory(prefix="zxemu-") as folder:
            file = Path(folder, "core.o")
            result = subprocess.run(
                [*command, file], env=environment, stdin=subprocess.DEVNULL, capture_output=True
            )
            code = file.read_bytes() if file.exists() else b""
    except OSError as error:
        raise ZxError(f"The core did not compile: {error}.") from error
    if result.returncode or not code:
        details = "\n".join(result.stderr.decode(errors="replace").strip().splitlines())
        details = details or f"It made no code, and exited with {result.returncode}."
        raise ZxError(f"The core did not compile. Check that numba is installed.\n{details}")
    return code
