"""The files that `zxemu run` writes at its end."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zxemu.errors import UsageError, ZxError

if TYPE_CHECKING:
    from zxemu.machine.machine import Frame, Machine
    from zxemu.machine.recording import Recorder


def check_writable(*files: str | None) -> None:
    """A mistake in a name is better found before the run than after it."""
    for file in filter(None, files):
        if not os.path.isdir(Path(file).parent):
            raise UsageError(f"{file}: cannot be written: there is no such folder.")
        if os.path.isdir(file):
            raise UsageError(f"{file}: cannot be written: it is a folder. Name a file in it.")


@dataclass
class Outputs:
    text: bool
    screenshot: str | None
    save: str | None
    printer: str | None
    record: str | None
    _recorder: "Recorder | None" = None

    def prepare(self, zx: "Machine") -> None:
        if self.record:
            from zxemu.machine.recording import open_recorder

            self._recorder = open_recorder(self.record, zx)

    @property
    def on_frame(self) -> "Callable[[Frame], None] | None":
        return self._recorder.add if self._recorder else None

    def write(self, zx: "Machine") -> None:
        """One that fails does not cost the others."""
        try:
            if self.text:
                click.echo(zx.screen.text().encode())
        finally:  # even if the pipe is closed
            self._write_files(zx)

    def _write_files(self, zx: "Machine") -> None:
        writers = (
            (self.screenshot, zx.screen.save),
            (self.save, zx.save),
            (self.printer, zx.printer.save),
            (self.record, lambda _file: self._recorder.close() if self._recorder else None),
        )
        failures = []
        for file, write in writers:
            try:
                if file:
                    write(file)
            except ZxError as error:
                failures.append(str(error))
        if failures:
            raise ZxError("\n".join(failures))
