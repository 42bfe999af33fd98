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


@dataclass
class Outputs:
    text: bool
    screenshot: str | None
    save: str | None
    printer: str | None
    record: str | None
    _recorder: "Recorder | None" = None

    def __post_init__(self) -> None:
        """A mistake in a name is better found before the run than after it."""
        for file in filter(None, (self.screenshot, self.save, self.printer, self.record)):
            if not os.path.isdir(Path(file).parent):
                raise UsageError(f"{file}: cannot be written: there is no such folder.")

    def prepare(self, zx: "Machine") -> None:
        if self.record:
            from zxemu.machine.recording import open_recorder

            self._recorder = open_recorder(self.record, zx)

    @property
    def on_frame(self) -> "Callable[[Frame], None] | None":
        return self._recorder.add if self._recorder else None

    def write(self, zx: "Machine") -> None:
        """One that fails does not cost the others."""
        if self.text:
            click.echo(zx.screen.text().encode())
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
