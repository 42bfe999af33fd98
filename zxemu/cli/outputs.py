"""The files that commands write, checked before the work so that a mistake costs nothing."""

import itertools
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from zxemu.cli.process import ENDING_SIGNALS, only_noting
from zxemu.errors import FormatError, UsageError, ZxError
from zxemu.files import (
    FilePath,
    check_is_no_input,
    check_writable,
    is_regular_file,
    is_same_file,
    read_file,
)
from zxemu.models import MODELS, NEXT, Model
from zxemu.terminal import say

if TYPE_CHECKING:
    from zxemu.board.devices.drive import DiskDrive
    from zxemu.board.frame import Frame
    from zxemu.formats.reading import Opened
    from zxemu.machine.machine import Machine
    from zxemu.machine.recording import Recorder


def check_are_distinct(outputs: Mapping[str, FilePath]) -> None:
    """`outputs` are keyed by their options."""
    for first, second in itertools.combinations(outputs, 2):
        if is_same_file(outputs[first], outputs[second]):
            raise UsageError(
                f"{outputs[second]}: is named by both {first} and {second}. Give each its own file."
            )


def is_snapshot(file: FilePath) -> bool:
    """Whether it holds a snapshot and nothing else, so that a later one may take its place."""
    from zxemu.formats.snapshot.contents import Snapshot

    opened = _peek(file)
    return bool(opened and isinstance(opened.content, Snapshot) and not opened.notes)


def _peek(file: FilePath) -> "Opened | None":
    from zxemu.formats.reading import read

    try:
        with warnings.catch_warnings(action="ignore"):  # whoever uses the file warns
            return read(file) if is_regular_file(file) else None
    except FormatError:
        return None


def _suffix(file: str) -> str:
    return Path(file).suffix.lower()


@dataclass
class Outputs:
    """What `zxemu run` writes."""

    text: bool
    screenshot: str | None
    save: str | None
    printer: str | None
    record: str | None
    save_to: str | None
    save_disk: str | None = None
    save_card: str | None = None
    _recorder: "Recorder | None" = None

    @property
    def files(self) -> dict[str, str]:
        named = {"--screenshot": self.screenshot, "--save": self.save, "--printer": self.printer}
        named |= {"--record": self.record, "--save-to": self.save_to, "--save-disk": self.save_disk}
        named |= {"--save-card": self.save_card if self._saves_card_image else None}
        return {option: file for option, file in named.items() if file}

    @property
    def _saves_card_image(self) -> bool:
        return _suffix(self.save_card or "") == ".img"

    def check(self, inputs: Sequence[FilePath]) -> None:
        for option, file in self.files.items():
            with_no_loss = option == "--save-to" or (option == "--save" and _renews_snapshot(file))
            with_no_loss |= option == "--save-disk" and _renews_disk(file)
            check_is_no_input(file, () if with_no_loss else inputs)
            check_writable(file)
        check_are_distinct(self.files)
        if self.screenshot and _suffix(self.screenshot) not in (".png", ""):
            raise UsageError(
                f"{self.screenshot}: a picture is written as PNG. End its name with .png."
            )
        if self.printer and _suffix(self.printer) not in (".png", ".txt", ""):
            raise UsageError(
                f"{self.printer}: paper is a picture or text. End its name with .png or .txt."
            )
        if self.save:
            _check_save_name(self.save)
        if self.save_disk:
            _check_disk_name(self.save_disk)
        if self.save_card and not self._saves_card_image:
            _check_card_folder(self.save_card)

    def check_suits(self, zx: "Machine") -> None:
        """For a run in which the model cannot change."""
        if self.save:
            _check_save_name(self.save, MODELS[zx.model])
        if self.save_disk and not ((drive := _drive_of(zx)) and drive.has_disk):
            raise UsageError(f"{self.save_disk}: there is no disk to save. Run a disk's file.")
        if self.save_card and not zx.card.fitted:
            raise UsageError(f"{self.save_card}: there is no card to save. Use --model next.")

    def say_if_disk_is_lost(self, zx: "Machine") -> None:
        if not self.save_disk and (drive := _drive_of(zx)) and drive.is_written:
            say("what was written to the disk was not kept. Add --save-disk FILE to keep it.")

    def say_if_card_is_lost(self, zx: "Machine") -> None:
        """The system's notes to itself are not worth a word."""
        if not self.save_card and MODELS[zx.model].family == NEXT:
            with suppress(FormatError):
                if any(not path.lower().startswith("nextzxos/") for path in zx.card.changed()):
                    say("the card's new files were not kept. Add --save-card FOLDER to keep them.")

    def prepare(self, zx: "Machine") -> None:
        if self.save_to:
            _check_can_be_extended(self.save_to)
        if self.record:
            from zxemu.machine.machine import board_of
            from zxemu.machine.recording import open_recorder

            self._recorder = open_recorder(self.record, zx, board_of(zx))

    def follow(self, zx: "Machine") -> None:
        """The window may put another machine in the place of the first, as when it rewinds."""
        from zxemu.machine.machine import board_of

        if self._recorder:
            self._recorder.follow(board_of(zx))

    @property
    def on_frame(self) -> "Callable[[Frame], None] | None":
        return self._recorder.add if self._recorder else None

    def write(self, zx: "Machine") -> None:
        """One that fails does not cost the others."""
        try:
            if self.text:
                click.echo(zx.screen.text().encode())
        finally:  # even if the pipe is closed
            with only_noting(ENDING_SIGNALS):  # the process is about to end anyway
                self._write_files(zx)

    def _write_card(self, zx: "Machine", place: str) -> None:
        if self._saves_card_image:
            zx.card.save_image(place)
        else:
            zx.card.save_changed(place)

    def _write_files(self, zx: "Machine") -> None:
        writers = (
            (self.screenshot, zx.screen.save),
            (self.save, zx.save),
            (self.printer, zx.printer.save),
            (self.save_disk, lambda file: zx.disk.save(file)),
            (self.save_card, lambda place: self._write_card(zx, place)),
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


def _renews_snapshot(file: str) -> bool:
    from zxemu.formats.content import SNAPSHOT
    from zxemu.formats.recognising import format_named

    named = format_named(file)
    return named is not None and named.kind == SNAPSHOT and is_snapshot(file)


def _renews_disk(file: str) -> bool:
    """Rather than an archive that has a disk in it."""
    from zxemu.formats.disk.contents import Disk

    opened = _peek(file)
    return bool(opened and isinstance(opened.content, Disk) and not opened.notes)


def _drive_of(zx: "Machine") -> "DiskDrive | None":
    from zxemu.board.devices.drive import drive_of
    from zxemu.machine.machine import board_of

    return drive_of(board_of(zx))


def _check_card_folder(folder: str) -> None:
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise UsageError(f"{folder}: is no folder. Name one, or a file that ends with .img.")
    check_writable(Path(folder, "saved") if os.path.isdir(folder) else folder)


def _check_disk_name(file: str) -> None:
    from zxemu.formats.content import DISK
    from zxemu.formats.recognising import format_named
    from zxemu.formats.registry import formats_for, suffixes_of

    formats = [each for each in formats_for(DISK) if each.kind == DISK]
    if format_named(file) not in formats:
        suffixes = " ".join(suffixes_of(formats))
        raise UsageError(f"{file}: a disk cannot be saved under this name. End it with: {suffixes}")


def _check_save_name(file: str, model: Model | None = None) -> None:
    """A machine is saved as its state, or as the program in it."""
    from zxemu.formats.content import SNAPSHOT, TAPE
    from zxemu.formats.recognising import format_named
    from zxemu.formats.registry import formats_for, suffixes_of

    formats = [*formats_for(SNAPSHOT), *formats_for(TAPE)]
    formats = [each for each in formats if model is None or each.can_hold(model)]
    if format_named(file) not in formats:
        raise UsageError(
            f"{file}: a {model.title if model else 'machine'} cannot be saved under this name. "
            f"End it with: {' '.join(suffixes_of(formats))}"
        )


def _check_can_be_extended(file: str) -> None:
    from zxemu.formats.faults import concerning, fault
    from zxemu.formats.recognising import format_named, recognise

    if is_regular_file(file) and (old := read_file(file)):
        with concerning(file):
            if (found := recognise(old, file)) != format_named(file):
                raise fault(f"is really a {found.name} file, so no SAVE can be added to it.")
