"""Opens a file of any kind."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from zxemu.files import MAX_FILE_BYTES, FilePath, read_file
from zxemu.formats.content import Content, Listing, ScreenDump
from zxemu.formats.faults import concerning, fault
from zxemu.formats.machine_code import read_raw
from zxemu.formats.members import ZIP_SIGNATURES, is_member, read_bytes, split_address
from zxemu.formats.recognising import recognise
from zxemu.formats.registry import FORMATS
from zxemu.formats.tape.contents import Tape

__all__ = ["Content", "Listing", "Opened", "ScreenDump", "parse", "read"]

_LARGEST_STATE_BYTES = 1 << 30  # a Next's holds its card
_LONGEST_SIGNATURE_BYTES = max(len(each.signature) for each in FORMATS)
_ARCHIVE_SIGNATURES = (*ZIP_SIGNATURES, b"\x1f\x8b\x08")
_MAX_ARCHIVE_DEPTH = 3


@dataclass(frozen=True)
class Opened:
    name: str  # of the file, or of the member taken from an archive
    format: str
    content: Content
    notes: tuple[str, ...]
    sha256: str  # of the unpacked file
    data: bytes = field(default=b"", repr=False)  # that file's
    zip_file: bytes = field(default=b"", repr=False)  # that it was taken from


def read(file: FilePath, model: str | None = None, address: int | None = None) -> Opened:
    """Read a host file, or a zip's member. `model` chooses between the versions in an archive."""
    file, named_address = split_address(file)
    data = read_bytes(file) if is_member(file) else read_file(file, _limit_bytes(file))
    return parse(data, file, model, named_address if address is None else address)


def parse(data: bytes, name: str, model: str | None = None, address: int | None = None) -> Opened:
    """With an address, the bytes are machine code, whatever else they may look like."""
    if address is not None:
        with concerning(name):
            return Opened(
                name, "raw", read_raw(data, address), (), hashlib.sha256(data).hexdigest()
            )
    notes: list[str] = []
    shown, zip_file = name, b""
    for depth in range(_MAX_ARCHIVE_DEPTH + 1):
        if not data.startswith(_ARCHIVE_SIGNATURES):
            break
        from zxemu.formats.archives import unpack

        with concerning(shown):
            if depth == _MAX_ARCHIVE_DEPTH:
                raise fault(f"is packed more than {_MAX_ARCHIVE_DEPTH} times over.")
            zip_file = data if data.startswith(ZIP_SIGNATURES) else zip_file
            data, name, remarks = unpack(data, name, model)
        notes += remarks
        shown = f"{shown} ({name})"
    with concerning(shown):
        found = recognise(data, name)
        if not data.startswith(found.signature):
            cause = "it does not start as one, nor as anything else"
            raise fault(f"is not a {found.suffixes[0]} file: {cause}.")
        content = found.read(data, name)
        if isinstance(content, Tape) and not content.blocks:
            raise fault("is a tape with no blocks on it.")
    sha256 = hashlib.sha256(data).hexdigest()
    return Opened(name, found.name, content, tuple(notes), sha256, data, zip_file)


def _limit_bytes(file: FilePath) -> int:
    if Path(file).suffix.lower() == ".zxstate":
        return _LARGEST_STATE_BYTES
    start = _start_of(file)
    limits = (f.limit_bytes for f in FORMATS if f.signature and start.startswith(f.signature))
    return next(limits, MAX_FILE_BYTES)


def _start_of(file: FilePath) -> bytes:
    try:
        if not Path(file).is_file():  # a pipe can be read only once
            return b""
        with Path(file).open("rb") as stream:
            return stream.read(_LONGEST_SIGNATURE_BYTES)
    except OSError:
        return b""  # reading it says why
