"""Turning a file name or a catalogue name into a file."""

import difflib
import hashlib
import os
from contextlib import suppress
from pathlib import Path

from zxemu.errors import FormatError
from zxemu.files import FilePath, read_file
from zxemu.formats.members import is_member, split_address
from zxemu.media.catalogue import PROGRAMS, PinnedFile, Program
from zxemu.media.download import DownloadFailed, download, download_urls
from zxemu.media.places import own_tapes_folder
from zxemu.media.store import read_if_genuine, store, stored_path


def find_program(name: FilePath) -> Path:
    """A file or a zip's member as it is; else the catalogue's program, downloaded if need be."""
    path = Path(name)
    file, _ = split_address(path)
    is_folder = os.path.isdir(file)
    if (os.path.exists(file) and not is_folder) or is_member(file):
        return path
    for program in PROGRAMS:
        if os.fspath(name).lower() in (program.name, _file_name(program)):
            return local_file(program) or _download_program(program)
    if is_folder:
        raise FormatError(f"{path}: is a folder. Name a tape, snapshot or listing in it.")
    raise FormatError(f"{path}: no such file. {_suggest(path)}")


def local_file(program: Program) -> Path | None:
    """The program's file, if it is on this computer."""
    if isinstance(program.file, PinnedFile):
        path = stored_path(program.file)
        return path if read_if_genuine(path, program.file) else None
    path = own_tapes_folder() / program.file
    return path if path.is_file() else None


def catalogue_model(sha256_hex: str) -> str | None:
    """The model for the catalogue program whose file has this hash."""
    return next((p.model for p in PROGRAMS if _sha256(p) == sha256_hex.lower()), None)


def _sha256(program: Program) -> str | None:
    if isinstance(program.file, PinnedFile):
        return program.file.sha256
    path = local_file(program)
    return hashlib.sha256(read_file(path)).hexdigest() if path else None


def _file_name(program: Program) -> str:
    file = program.file
    return Path(file.media_name if isinstance(file, PinnedFile) else file).name


def _download_program(program: Program) -> Path:
    if not isinstance(program.file, PinnedFile):
        raise FormatError(f"{own_tapes_folder() / program.file}: is missing. Install zxemu again.")
    try:
        return store(program.file, download(program.file))
    except DownloadFailed as failure:
        path = stored_path(program.file)
        state = "has the wrong SHA-256" if os.path.exists(path) else "is missing"
        raise FormatError(
            f"{path}: {state}, and {program.title} was not downloaded: {failure}. "
            f"Try again while online, or save {download_urls(program.file)[0]} as that file."
        ) from failure


def _suggest(path: Path) -> str:
    candidates = {program.name: program.name for program in PROGRAMS}
    with suppress(OSError, ValueError):
        candidates |= {file.name.lower(): str(file) for file in path.parent.iterdir()}
    close = difflib.get_close_matches(path.name.lower(), candidates, cutoff=0.7)
    if close:
        return f"Did you mean {' or '.join(candidates[name] for name in close)}?"
    return "`zxemu tapes` lists the programs that can be run by name."
