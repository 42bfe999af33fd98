"""Object code kept between launches. A file is its SHA-256 followed by the code.

Files are named by a hash of the source and the host, so a stale one is never opened. A damaged
one is compiled again, and a folder that cannot be written only costs time.
"""

import hashlib
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import platformdirs

from zxemu.errors import ZxError
from zxemu.files import write_file

_CORE = Path(__file__).parent
_DIGEST_BYTES = 32
_TITLES = {"bare": "Z80", "spectrum": "Spectrum", "zx8x": "ZX80 and ZX81"}


def object_code(family: str, watched: bool, host: str) -> bytes:
    build = "watched" if watched else "plain"
    folder = Path(os.environ.get("ZXEMU_CACHE") or platformdirs.user_cache_path("zxemu") / "code")
    file = folder / f"{family}-{build}-{_source_hash(family, host)}.bin"
    if code := _read(file):
        return code
    title = _TITLES[family] + (" debugging" if watched else "")
    _say(f"compiling the {title} core for this computer. It takes half a minute, once.")
    with _taking_turns(folder / f"{family}-{build}.lock"):
        if code := _read(file):
            return code
        code = _compile(family, build)
        try:
            write_file(file, hashlib.sha256(code).digest() + code)
        except ZxError:
            _say(f"cannot write to {folder}, so each launch compiles. Set ZXEMU_CACHE elsewhere.")
        return code


def _source_hash(family: str, host: str) -> str:
    digest = hashlib.sha256(host.encode())
    other_families = _TITLES.keys() - {family}
    for source in (_CORE.parent / "models.py", *sorted(_CORE.rglob("*.py"))):
        if source.parent.name not in other_families:
            digest.update(source.read_bytes())
    return digest.hexdigest()[:20]


def _read(file: Path) -> bytes | None:
    try:
        stored = file.read_bytes()
    except OSError:
        return None
    code = stored[_DIGEST_BYTES:]
    return code if hashlib.sha256(code).digest() == stored[:_DIGEST_BYTES] else None


@contextmanager
def _taking_turns(lock_file: Path) -> Iterator[None]:
    """Of several first launches, let one compile. Without a lock all do, which is only slower."""
    with ExitStack() as stack:
        with suppress(OSError):
            lock_file.parent.mkdir(parents=True, exist_ok=True)
            if sys.platform != "win32":
                import fcntl

                fcntl.flock(stack.enter_context(lock_file.open("ab")), fcntl.LOCK_EX)
        yield


def _compile(family: str, build: str) -> bytes:
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name[:6] != "NUMBA_"}
    environment["NUMBA_OPT"] = "0"
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, [*sys.path, str(_CORE.parents[1])]))
    command = [sys.executable, "-P", "-m", "zxemu.core.compiler", family, build]
    result = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if result.returncode:
        details = result.stderr.decode(errors="replace").strip() or f"exit {result.returncode}"
        raise ZxError(f"The core did not compile. Check that numba is installed.\n{details}")
    return result.stdout


def _say(message: str) -> None:
    print(f"zxemu: {message}", file=sys.stderr, flush=True)
