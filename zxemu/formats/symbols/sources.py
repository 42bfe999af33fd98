"""The source files that a debug file names."""

import glob
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from zxemu.errors import FormatError
from zxemu.files import read_file
from zxemu.formats.text import decoded, printable

_DEEPEST_FOLDER = 3


@dataclass(frozen=True, order=True)
class SourceLine:
    file: Path
    number: int

    def __str__(self) -> str:
        return f"{printable(self.file.name)}:{self.number}"

    @property
    def text(self) -> str:
        """As it is now, and safe to show. Empty if the file or the line is not there."""
        lines = source_text(self.file)
        line = lines[self.number - 1] if 0 < self.number <= len(lines) else ""
        return printable(line.expandtabs().rstrip())


def text_lines(data: bytes) -> list[str]:
    """Counted as the tools count them: a form feed starts no line."""
    text = decoded(data)
    if text is None:  # perhaps only a comment is in some other code page
        text = data.decode("utf-8-sig", errors="replace")
    return re.split(r"\r\n|\r|\n", text)


def source_text(file: Path) -> list[str]:
    try:
        if file.is_file():  # a pipe would never end
            status = file.stat()
            return _cached_text(file, status.st_mtime_ns, status.st_size)
    except (OSError, FormatError):
        pass
    return []


@lru_cache(maxsize=64)
def _cached_text(file: Path, _changed_ns: int, _size_bytes: int) -> list[str]:
    return text_lines(read_file(file))


def find_source(name: str, debug_file: Path) -> Path:
    """A tool names files from where it ran: the debug file's folder, one above, or this one."""
    named, folder = Path(name.replace("\\", "/").replace("\0", "?")), debug_file.parent
    tries = [base / named for base in (folder, *folder.parents, Path.cwd())]
    if named.is_absolute() or ":" in name:  # built elsewhere, and then moved here
        tails = (Path(*named.parts[start:]) for start in range(1, len(named.parts)))
        tries += [base / tail for tail in tails for base in (folder, folder.parent)]
    found = next(filter(os.path.isfile, tries), None) or _only_file_called(named.name, folder)
    return Path(os.path.realpath(found or tries[0]))


def _only_file_called(name: str, folder: Path) -> Path | None:
    """SDCC leaves a source's folder out, and so does sjasmplus without --fullpath."""
    for top in (folder, folder.parent / "src", Path.cwd() / "src"):
        with suppress(OSError, ValueError):
            patterns = ("*/" * depth + glob.escape(name) for depth in range(_DEEPEST_FOLDER + 1))
            found = [file for pattern in patterns for file in top.glob(pattern) if file.is_file()]
            if found:
                return found[0] if len(found) == 1 else None
    return None
