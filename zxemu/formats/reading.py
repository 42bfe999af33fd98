"""Opens a file of any kind."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

from zxemu.files import MAX_FILE_BYTES, FilePath, read_file
from zxemu.formats.content import Content, Listing, ScreenDump
from zxemu.formats.faults import concerning, fault
from zxemu.formats.recognising import recognise
from zxemu.formats.tape.contents import Tape

__all__ = ["Content", "Listing", "Opened", "ScreenDump", "parse", "read"]

MAX_WAV_BYTES = 1 << 30
_ARCHIVE_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\x1f\x8b\x08")
_MAX_ARCHIVE_DEPTH = 3


@dataclass(frozen=True)
class Opened:
    name: str  # of the file, or of the member taken from an archive
    format: str
    content: Content
    notes: tuple[str, ...]
    sha256: str  # of the unpacked file


def read(file: FilePath, model: str | None = None) -> Opened:
    """Read a host file. `model` chooses between the versions of a program in an archive."""
    limit_bytes = MAX_WAV_BYTES if _is_wav(file) else MAX_FILE_BYTES
    return parse(read_file(file, limit_bytes), os.fspath(file), model)


def parse(data: bytes, name: str, model: str | None = None) -> Opened:
    notes: list[str] = []
    shown = name
    for depth in range(_MAX_ARCHIVE_DEPTH + 1):
        if not data.startswith(_ARCHIVE_SIGNATURES):
            break
        from zxemu.formats.archives import unpack

        with concerning(shown):
            if depth == _MAX_ARCHIVE_DEPTH:
                raise fault(f"is packed more than {_MAX_ARCHIVE_DEPTH} times over.")
            data, name, remarks = unpack(data, name, model)
        notes += remarks
        shown = f"{shown} ({name})"
    with concerning(shown):
        kind = recognise(data, name)
        content = kind.read(data, name)
        if isinstance(content, Tape) and not content.blocks:
            raise fault("is a tape with no blocks on it.")
    return Opened(name, kind.name, content, tuple(notes), hashlib.sha256(data).hexdigest())


def _is_wav(file: FilePath) -> bool:
    try:
        if not Path(file).is_file():  # a pipe can be read only once
            return False
        with Path(file).open("rb") as stream:
            return stream.read(4) == b"RIFF"
    except OSError:
        return False  # reading it says why
