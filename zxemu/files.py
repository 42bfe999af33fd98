"""Reading and writing host files so that a failure loses nothing and explains itself."""

import errno
import io
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from zxemu.errors import FormatError, UsageError, ZxError
from zxemu.locks import open_locked, patiently, remove_unless_locked

FilePath = str | os.PathLike[str]
FileOrBytes = FilePath | bytes | bytearray | memoryview

MAX_FILE_BYTES = 64 << 20

_PIECE_BYTES = 1 << 16
_PART_SUFFIX = ".zxemu.part"
_LONGEST_WRITE_SECONDS = 3600
_WRITE_PERMISSIONS = 0o222

_inputs: ContextVar[tuple[FilePath, ...]] = ContextVar("inputs", default=())


def read_up_to(stream: io.BufferedIOBase, most_bytes: int, likely_bytes: int = 0) -> bytes:
    """As `stream.read(most_bytes)`, which would first allocate that much."""
    gathered = io.BytesIO(stream.read(min(likely_bytes, most_bytes)))
    gathered.seek(0, io.SEEK_END)
    while piece := stream.read(min(_PIECE_BYTES, most_bytes - gathered.tell())):
        gathered.write(piece)
    return gathered.getvalue()


def read_file(file: FilePath, limit_bytes: int = MAX_FILE_BYTES) -> bytes:
    try:
        with Path(file).open("rb") as stream:
            stated_bytes = os.fstat(stream.fileno()).st_size
            most_bytes = 0 if stated_bytes > limit_bytes else limit_bytes + 1
            data = read_up_to(stream, most_bytes, stated_bytes)
    except OSError as error:
        raise FormatError(f"{file}: cannot be read: {error.strerror or error}.") from error
    if max(stated_bytes, len(data)) > limit_bytes:
        raise FormatError(f"{file}: is larger than the limit of {limit_bytes >> 20} MiB.")
    return data


def write_file(file: FilePath, data: bytes) -> None:
    """Write through a temporary and a rename, so that an existing file is never half replaced."""
    check_is_no_input(file, _inputs.get())
    with _explaining(file):
        if _is_stream(file):
            Path(file).write_bytes(data)  # a device or a pipe cannot be renamed over
        else:
            _replace(Path(os.path.realpath(file)), data)


def write_new_file(names: Iterable[Path], write: Callable[[Path], object]) -> Path:
    """Write the first of these that does not exist, though other processes are after it too."""
    for file in names:
        with _explaining(file):
            if not _claim(file):
                continue
        try:
            write(file)
        except BaseException:
            with suppress(OSError):
                if not file.stat().st_size:
                    file.unlink()
            raise
        return file
    raise ZxError("There is no name left for a new file.")


def check_writable(file: FilePath) -> None:
    """Raise now what `write_file` would raise after a long run. Nothing is changed."""
    path = Path(os.path.realpath(file))
    if os.path.isdir(file):
        raise UsageError(f"{file}: cannot be written: it is a folder. Name a file in it.")
    with _explaining(file):
        if _is_stream(file):
            return
        if not os.path.isdir(path.parent):
            raise UsageError(f"{file}: cannot be written: there is no such folder.")
        with _part_file(path, b""):
            pass


def is_regular_file(file: FilePath) -> bool:
    """Unlike `Path.is_file`, it does not raise on an odd or a closed path."""
    return os.path.isfile(file)  # noqa: PTH113


def is_same_file(first: FilePath, second: FilePath) -> bool:
    """By any spelling or link, and whether or not it exists yet. Devices and pipes are shared."""
    if os.path.exists(first) and os.path.exists(second):
        return is_regular_file(first) and Path(first).samefile(second)
    one, other = (os.path.realpath(file) for file in (first, second))
    return one.lower() == other.lower() if sys.platform in ("win32", "darwin") else one == other


def check_is_no_input(output: FilePath, inputs: Iterable[FilePath]) -> None:
    for file in inputs:
        if is_regular_file(file) and is_same_file(output, file):
            raise UsageError(
                f"{output}: is the input {file} itself, which would be lost. Choose another name."
            )


@contextmanager
def protecting(inputs: Iterable[FilePath]) -> Iterator[None]:
    """Refuse to write these files, where the outputs' names are not known beforehand."""
    token = _inputs.set((*_inputs.get(), *inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


@contextmanager
def _explaining(file: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ZxError(f"{file}: cannot be written: {error.strerror or error}.") from error


def _is_stream(file: FilePath) -> bool:
    return os.path.exists(file) and not is_regular_file(file)


def _claim(file: Path) -> bool:
    if os.path.lexists(file):
        return False
    try:
        file.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def _replace(path: Path, data: bytes) -> None:
    _remove_abandoned_parts(path)
    with _part_file(path, data) as part:
        if path.exists():
            shutil.copymode(path, part)
        patiently(lambda: part.replace(path))


@contextmanager
def _part_file(path: Path, data: bytes) -> Iterator[Path]:
    """The data on disk beside `path`, locked to show that its writer is alive."""
    _check_is_not_protected(path)
    part = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}{_PART_SUFFIX}")
    try:
        with open_locked(part, "xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
            if sys.platform == "win32":
                stream.close()  # an open file cannot be renamed there
            yield part
    finally:
        part.unlink(missing_ok=True)


def _check_is_not_protected(path: Path) -> None:
    """A rename asks only the folder's permission, and root is never refused."""
    with suppress(FileNotFoundError):
        if not path.stat().st_mode & _WRITE_PERMISSIONS or not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, "it is write-protected")


def _remove_abandoned_parts(path: Path) -> None:
    """Clear the folder of what killed writers left. Version 1.0's parts are known only by name."""
    older_part = re.compile(rf"\.{re.escape(path.name[:100])}\.[0-9a-f]{{8}}\.part")
    with suppress(OSError), os.scandir(path.parent) as entries:
        for entry in entries:
            is_part = entry.name.endswith(_PART_SUFFIX) or older_part.fullmatch(entry.name)
            if is_part and entry.is_file(follow_symlinks=False):
                with suppress(OSError):
                    _remove_if_abandoned(Path(entry.path))


def _remove_if_abandoned(part: Path) -> None:
    if time.time() - part.stat().st_mtime > _LONGEST_WRITE_SECONDS:
        part.unlink()
    elif sys.platform != "win32":
        remove_unless_locked(part)
