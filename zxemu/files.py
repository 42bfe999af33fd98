"""Reading and writing host files so that a failure loses nothing and explains itself."""

import os
import secrets
import shutil
from pathlib import Path

from zxemu.errors import FormatError, ZxError

FilePath = str | os.PathLike[str]

MAX_FILE_BYTES = 64 << 20


def read_file(file: FilePath, limit_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(file).open("rb") as stream:
            stated_bytes = os.fstat(stream.fileno()).st_size
            data = b"" if stated_bytes > limit_bytes else stream.read(limit_bytes + 1)
    except OSError as error:
        raise FormatError(f"{file}: cannot be read: {error.strerror or error}.") from error
    if max(stated_bytes, len(data)) > limit_bytes:
        raise FormatError(f"{file}: is larger than the limit of {limit_bytes >> 20} MiB.")
    return data


def write_file(file: FilePath, data: bytes) -> None:
    """Write through a temporary and a rename, so that an existing file is never half replaced."""
    try:
        if Path(file).exists() and not Path(file).is_file():
            Path(file).write_bytes(data)  # a device or a pipe cannot be renamed over
        else:
            _replace(Path(file).resolve(), data)
    except OSError as error:
        raise ZxError(f"{file}: cannot be written: {error.strerror or error}.") from error


def _replace(path: Path, data: bytes) -> None:
    temporary = path.with_name(f".{path.name[:100]}.{secrets.token_hex(4)}.part")
    try:
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
