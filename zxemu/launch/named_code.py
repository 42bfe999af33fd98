"""The machine code that goes with a listing: `#rem` and `#code`, or `--rem` and `--code`.

Any line that starts with # can be a comment, so these two are directives only if they name a file.
"""

import os
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from zxemu.basic.rows import CODE_DIRECTIVES, SourceLine
from zxemu.errors import FormatError, UsageError, ZxError, ZxWarning
from zxemu.files import FilePath, is_regular_file, is_same_file
from zxemu.formats.content import Listing
from zxemu.formats.members import files_beside, host_file, is_member, read_bytes, zip_of
from zxemu.formats.reading import read

FIRST_REM_LINE = 1

_PLACE = re.compile(r"(.+)@(?:(?:0x|\$)([0-9a-f]{1,9})|(-?[0-9]{1,9}))", re.IGNORECASE | re.DOTALL)
_BINARY_NAME = re.compile(r"\S+\.(?:bin|obj|raw)(?:@\S*)?", re.IGNORECASE)
_FILE_NAME = re.compile(r"\S+\.[a-z]\w{0,3}|\S+@\S*[0-9]\S*", re.IGNORECASE)


class MachineCode(NamedTuple):
    name: str  # of its file
    data: bytes
    place: int  # its address, or the number of its REM line


def machine_code(argument: str, default_place: int | None = None) -> MachineCode:
    """From FILE@PLACE on the command line."""
    file, place = _file_and_place(argument, default_place)
    if place is None:
        raise UsageError(f"{argument}: has no address. Write it as in --code game.bin@32768.")
    return _read(file, place)


def named_code(line: SourceLine, listing: Listing, source: FilePath) -> MachineCode | None:
    """What a directive names, or None if it is a comment. `source` is the file that was opened."""
    kind, argument = line.directive
    name, place = _file_and_place(argument, FIRST_REM_LINE if kind == "rem" else None)
    file = _beside(listing, source, name)
    if not _exists(file):
        problem = f"there is no file {file}"
    elif is_same_file(file, source):  # a heading
        return None
    elif place is None:
        problem = f"{name} has no address, as in #code {name}@32768"
    else:
        return _read(os.fspath(file), place)
    if _BINARY_NAME.fullmatch(argument):
        raise FormatError(f"{problem}. If this line is a comment, put a space after its #.")
    if _FILE_NAME.fullmatch(argument) or _BINARY_NAME.search(name):
        line.warn(listing.name, 0, f"{problem}, so this line is taken for a comment.")
    return None


def named_files(source: FilePath) -> Sequence[FilePath]:
    """The files that a listing names, whether or not they exist yet. Anything else names none."""
    if not is_regular_file(source) or zip_of(source):  # a pipe can be read only once
        return []
    try:
        if not _may_name_files(source):
            return []
        from zxemu.basic.source import source_lines

        with warnings.catch_warnings(action="ignore", category=ZxWarning):
            if not isinstance(listing := read(source).content, Listing):
                return []
            lines = source_lines(listing.data, listing.name)
    except ZxError:  # opening it says why
        return []
    arguments = [line.directive[1] for line in lines if line.directive[0] in CODE_DIRECTIVES]
    return [host_file(_beside(listing, source, _file_and_place(each)[0])) for each in arguments]


def _may_name_files(source: FilePath) -> bool:
    """A quick look, which spares a long recording from being decoded once more."""
    return re.search(rb"#(?:rem|code)", read_bytes(source).replace(b"\0", b"")) is not None


def _file_and_place(argument: str, default_place: int | None = None) -> tuple[str, int | None]:
    match = _PLACE.fullmatch(argument)
    if not match:
        return argument, default_place
    return match[1], int(match[2], 16) if match[2] else int(match[3])


def _beside(listing: Listing, source: FilePath, name: str) -> Path:
    folder = Path(source).parent
    if zip_of(source) == Path(source):
        members = (each for each in files_beside(source) if each.name == Path(listing.name).name)
        folder = next((m.parent for m in members if read_bytes(m) == listing.data), Path(source))
    file = folder / name.replace("\\", "/")
    return Path(os.path.normpath(file)) if zip_of(source) else file


def _exists(file: Path) -> bool:
    return file in files_beside(file) if is_member(file) else is_regular_file(file)


def _read(file: str, place: int) -> MachineCode:
    data = read_bytes(file)
    if not data:
        raise FormatError(f"{file}: is empty.")
    return MachineCode(file, data, place)
