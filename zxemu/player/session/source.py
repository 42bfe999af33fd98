"""The file that a game came from, and opening it as the user last chose to."""

import hashlib
import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zxemu.errors import ZxError, ZxWarning
from zxemu.files import FilePath, is_regular_file
from zxemu.formats.members import host_file, is_member, read_bytes
from zxemu.machine.machine import Machine
from zxemu.media import PROGRAMS, find_program
from zxemu.media.catalogue import Program
from zxemu.media.programs import local_file
from zxemu.player.session import remembered
from zxemu.player.session.hardware import Hardware, chooses_hardware
from zxemu.terminal import say


@dataclass
class Source:
    """Every copy of a game shares one, so rewinding does not undo a choice of keys."""

    file: Path | None = None  # None for a machine that was only switched on
    digest: str = ""  # of the contents, so that choices follow a file that is moved or renamed
    options: dict[str, Any] = field(default_factory=dict)  # that it was opened with
    key_map: dict[str, str] = field(default_factory=dict)  # the machine's key for each direction
    program: Program | None = None  # if it is one of the catalogue's

    @classmethod
    def find(cls, name: FilePath, options: dict[str, Any]) -> "Source":
        file = Path(os.path.abspath(find_program(name)))  # noqa: PTH100
        digest = _digest(file)
        stored = remembered.recall(digest, "keys")
        keys = {way: str(key) for way, key in stored.items()} if isinstance(stored, dict) else {}
        return cls(file, digest, options, keys, _in_catalogue(digest))

    @property
    def remembered_hardware(self) -> Hardware | None:
        return Hardware.from_stored(remembered.recall(self.digest, "hardware"))

    def remember(self, topic: str, value: object) -> None:
        if self.file and self.digest:
            remembered.remember(self.digest, self.file.name, topic, value)

    def open(self, opener: Callable[..., Machine]) -> Machine:
        """`opener` takes the options of `zxemu.open`. Any that choose hardware outrank memory."""
        hardware = None if chooses_hardware(self.options) else self.remembered_hardware
        if hardware:
            options = self.options | hardware.as_options()
            try:
                machine = opener(**options)
            except ZxError as error:
                note = f"The {hardware}, chosen for this program, cannot be used. {error}"
                warnings.warn(note, ZxWarning, stacklevel=1)
            else:
                self.options = options
                machine.model_reason = "it was chosen for this program with F9"
                say(f"chose the {hardware}: {machine.model_reason}.")
                return machine
        return opener(**self.options)


def _in_catalogue(digest: str) -> Program | None:
    files = ((program, local_file(program)) for program in PROGRAMS)
    return next((program for program, file in files if file and _digest(file) == digest), None)


def on_disk(file: Path) -> Path | None:
    """The file itself, or the zip that it is in. None if it has gone."""
    host = Path(host_file(file))
    return host if os.path.exists(host) and is_regular_file(host) else None


def _digest(file: Path) -> str:
    """Empty for a pipe, which can be read only once."""
    if is_member(file):
        return hashlib.sha256(read_bytes(file)).hexdigest()
    try:
        if not on_disk(file):
            return ""
        with file.open("rb") as stream:  # a WAV can be very long
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:  # opening it will say why
        return ""
