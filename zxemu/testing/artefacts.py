"""What a failed test leaves behind: a report to read, and files to open."""

import hashlib
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu.errors import ZxError
from zxemu.files import write_file

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

DEFAULT_FOLDER = "zx-artefacts"
SCENARIO_SUFFIX = ".zx.toml"

_LONGEST_NAME = 80


def file_name(text: str) -> str:
    """A name that every system accepts. It ends in a hash if anything but brackets was changed."""
    plain = re.sub(r"::|/|\[", "-", text).replace("]", "")
    safe = re.sub(r"[^A-Za-z0-9_.+-]+", "_", plain)[-_LONGEST_NAME:].lstrip("-.")
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:8]
    return safe if safe == plain else f"{safe}-{digest}"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZxError(f"{folder}: cannot be made: {error.strerror or error}.") from error


def make_artefact_folder(folder: Path) -> None:
    """A new one hides itself from git."""
    if not os.path.exists(folder):
        make_folder(folder)
        write_file(folder / ".gitignore", b"*\n")


def shown_path(path: Path) -> str:
    here = Path.cwd()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def failure_report(zx: "Machine", folder: Path, name: str, error_text: str = "") -> str:
    """Describe the machine, and save its picture and state as `name` in the folder."""
    from zxemu.machine import describing
    from zxemu.machine.machine import board_of

    # A Timeout shows the screen itself.
    is_screen_shown = "|\n|".join(zx.screen.text().split("\n")) in error_text
    parts = [
        describing.moment(zx),
        "" if is_screen_shown else describing.framed_screen(zx),
        describing.basic_line(zx),
        describing.variables(zx),
        describing.registers(zx),
        describing.next_instruction(zx),
        describing.backtrace(zx) if zx.symbols.source_lines() else "",
    ]
    screenshot = folder / f"{name}.png"
    snapshot = folder / f"{name}{board_of(zx).model.family.snapshot_suffixes[0]}"
    try:
        make_artefact_folder(folder)
        zx.screen.save(screenshot)
        parts.append(f"Screenshot: {shown_path(screenshot)}")
        zx.save(snapshot)
        parts.append(f"Snapshot:   {shown_path(snapshot)}  (for `zxemu run` or `zxemu debug`)")
    except ZxError as error:
        parts.append(f"Not saved: {error}")
    return "\n".join(filter(None, parts))
