"""Changing the disk in a game's drive, and keeping what the machine writes to it."""

import os
from contextlib import suppress
from functools import partial
from pathlib import Path

from zxemu import launch
from zxemu.board.devices.drive import DiskDrive, drive_of
from zxemu.errors import FormatError, ZxError
from zxemu.files import write_file
from zxemu.formats.disk.contents import Disk, System
from zxemu.formats.members import loadable_members
from zxemu.machine.machine import board_of
from zxemu.player.messages import Messages
from zxemu.player.session.disk_copies import DiskCopy, encoded, fingerprint_of
from zxemu.player.session.game import Game, Sleeve
from zxemu.player.session.save_folder import SaveFolder
from zxemu.player.session.source import on_disk

# A DOS writes a file and then its catalogue, and the disk is not sound in between.
_SETTLING_SECONDS = 1
_LONGEST_SETTLING_SECONDS = 5  # for a program that goes on reading


class Disks:
    """Looks after the disk of one game at a time."""

    def __init__(self, game: Game, folder: SaveFolder, messages: Messages) -> None:
        self._folder = folder
        self._messages = messages
        self._sleeves: dict[str, Sleeve] = {}  # by the name that a snapshot knows a disk by
        self.follow(game)

    def follow(self, game: Game) -> None:
        self._game = game
        self._has_run = False  # a state that rewinding only passes through is not kept
        self._bytes_seen = 0
        self._settling_since: int | None = None

    @property
    def _drive(self) -> DiskDrive:
        drive = drive_of(board_of(self._game.machine))
        assert drive
        return drive

    # Keeping

    def after_frame(self) -> None:
        self._has_run = True
        machine = self._game.machine
        if not self._game.sleeve:
            return
        if machine.disk.bytes_written != self._bytes_seen:
            self._bytes_seen = machine.disk.bytes_written
            is_kept = self._bytes_seen == self._game.sleeve.bytes_kept
            self._settling_since = None if is_kept else machine.tstates
        elif self._settling_since is not None:
            seconds = _LONGEST_SETTLING_SECONDS if machine.disk.busy else _SETTLING_SECONDS
            if machine.tstates - self._settling_since >= seconds * machine.clock_hz:
                self._settling_since = None
                self.keep()

    @property
    def is_saving(self) -> bool:
        return self._settling_since is not None and self._game.machine.disk.busy

    @property
    def status(self) -> str:
        return (
            f"Disk {'writing' if self.is_saving else 'reading'}: track {self._drive.drive.cylinder}"
        )

    def keep(self) -> None:
        """Bring the copy up to date, if the machine has written anything since."""
        game, sleeve = self._game, self._game.sleeve
        if not sleeve or not self._has_run or not game.machine.disk.inserted:
            return
        bytes_written = game.machine.disk.bytes_written
        if bytes_written == sleeve.bytes_kept or not (disk := self._drive.disk):
            return
        try:
            data, suffix = encoded(disk)
            self._write(sleeve, data, suffix)
        except ZxError as error:
            return self._messages.trouble(
                f"What was written to the disk is not kept. {error} Quitting tries again."
            )
        game.sleeve = sleeve._replace(bytes_kept=bytes_written, fingerprint=fingerprint_of(data))

    def _write(self, sleeve: Sleeve, data: bytes, suffix: str) -> None:
        copy = sleeve.copy
        try:
            found = copy.fingerprint
            if found == fingerprint_of(data):
                return
            # Rewinding, a snapshot or another window can leave a copy that this disk is not from.
            if found and (found != sleeve.fingerprint or self.is_saving):
                self._messages.report(f"The disk's earlier copy is now {copy.back_up()}")
            copy.write(data, suffix)
        except ZxError as error:
            file = self._folder.rescue(
                Path(sleeve.name).stem, suffix, partial(write_file, data=data)
            )
            self._messages.trouble(f"{error} The disk went to {file} instead.")
        else:
            untouched = f". {sleeve.original.name} is unchanged." if sleeve.original else ""
            self._messages.report(f"The written disk is kept in {copy.file}{untouched}")

    # A disk that came with the machine

    def adopt(self, *, is_newly_opened: bool) -> None:
        """A disk that was opened gives way to its copy. One in a snapshot stays as it is."""
        game = self._game
        drive = drive_of(board_of(game.machine))
        game.sleeve = None
        if not drive or not (disk := drive.disk):
            return
        if not (is_newly_opened and drive.file) or drive.is_written:
            game.sleeve = self._sleeve_in_snapshot(drive, disk)
            return
        self._put_in(disk, drive.disk_name, drive.file, only_if_copied=True)
        if drive.disk is not disk:
            options = game.source.options
            self.start(options.get("program"), autorun=options.get("autorun", True))

    def _sleeve_in_snapshot(self, drive: DiskDrive, disk: Disk) -> Sleeve:
        name = Path(drive.disk_name).name or self._game.title
        sleeve = self._sleeves.get(drive.disk_name) or self._sleeve_of_file(drive.disk_name)
        if not sleeve:
            copy = DiskCopy.at(self._folder, self._folder.path / name)
            sleeve = Sleeve(name, None, copy or DiskCopy.of(self._folder, name, disk))
        with suppress(ZxError):
            sleeve = sleeve._replace(fingerprint=fingerprint_of(encoded(disk)[0]))
        return sleeve._replace(bytes_kept=drive.drive.cells_written)

    def _sleeve_of_file(self, name: str) -> Sleeve | None:
        """For a snapshot from another day, whose disk may still be where it was."""
        with suppress(ZxError):
            if on_disk(Path(name)):
                return self._sleeve_for(*self.read(Path(name)))
        return None

    # Changing it

    def read(self, file: Path) -> tuple[Disk, str, Path]:
        """Raises unless it is a disk that suits the drive."""
        from zxemu.launch.disks.starting import drive_for

        machine = self._game.machine
        opened, _ = launch.find_and_read(file, machine.model)
        if not isinstance(opened.content, Disk):
            raise FormatError(f"{file}: is not a disk.")
        drive_for(board_of(machine), opened.content, opened.name)
        return opened.content, opened.name, file

    def insert(self, file: Path) -> None:
        found = self.read(file)
        self.keep()
        if DiskCopy.at(self._folder, file):  # which keeping may just have changed
            found = self.read(file)
        self._put_in(*found)
        self._messages.say(f"Inserted {file.name}")

    def insert_blank(self) -> None:
        from zxemu.formats.disk.blank import blank_disk

        self.keep()
        copy = DiskCopy.of_new_disk(self._folder, self._game.title)
        name = copy.named(".trd" if self._drive.system == System.BETA else ".dsk").name
        self._drive.insert(blank_disk(self._drive.system), name)
        self._game.sleeve = Sleeve(name, None, copy)
        self._messages.say("Inserted a blank disk. Once it is written to, it is kept.")

    def eject(self) -> None:
        self.keep()
        self._drive.eject()
        self._game.sleeve = None
        self._messages.say("Disk ejected")

    def restore_original(self) -> None:
        sleeve = self._game.sleeve
        assert sleeve and sleeve.original
        found = self.read(sleeve.original)
        self.keep()
        if sleeve.copy.file:
            self._messages.report(f"The written disk is now {sleeve.copy.retire()}")
        self._put_in(*found)
        self._messages.say(f"Inserted the untouched {sleeve.name}")

    def _sleeve_for(self, disk: Disk, name: str, file: Path) -> Sleeve:
        file = Path(os.path.abspath(file))  # noqa: PTH100
        if copy := DiskCopy.at(self._folder, file):
            return Sleeve(file.name, None, copy)
        members = loadable_members(file, self._game.machine.model)
        original = members[0] if members and members[0].is_relative_to(file) else file
        return Sleeve(original.name, original, DiskCopy.of(self._folder, original.name, disk))

    def _put_in(self, disk: Disk, name: str, file: Path, *, only_if_copied: bool = False) -> None:
        self._sleeves[name] = sleeve = self._sleeve_for(disk, name, file)
        copied = None
        try:
            if sleeve.original and sleeve.copy.file:
                copied = sleeve.copy.read(disk.system)
                self._messages.report(
                    f"Using the written copy of {sleeve.name}, {sleeve.copy.file}. "
                    "F7 can go back to the original."
                )
            sleeve = sleeve._replace(fingerprint=sleeve.copy.fingerprint)
        except ZxError as error:
            self._messages.trouble(f"{error} The untouched {sleeve.name} is used instead.")
        if copied or not only_if_copied:
            self._drive.insert(copied or disk, name, file)
        self._game.sleeve = sleeve

    # Starting it

    def programs(self) -> list[str]:
        """A TR-DOS disk's BASIC programs."""
        if not self._game.sleeve or self._drive.system != System.BETA:
            return []
        from zxemu.launch.disks import trdos

        return trdos.programs_on(disk) if (disk := self._drive.disk) else []

    @property
    def has_choice(self) -> bool:
        """Whether it has several, and none that starts by itself."""
        names = [name.rstrip() for name in self.programs()]
        return len(names) > 1 and "boot" not in names

    def start(self, program: str | None = None, *, autorun: bool = True) -> tuple[str, ...]:
        """Reset, and start the disk that is in the drive. Returns remarks for the user."""
        from zxemu.launch.disks.starting import start_disk

        self.keep()
        board, disk = board_of(self._game.machine), self._drive.disk
        assert disk
        name, file, record = self._drive.disk_name, self._drive.file, self._drive.drive
        is_protected, bytes_written = record.is_protected, record.cells_written
        remarks = start_disk(board, disk, name, file, autorun, program)
        record = self._drive.drive  # starting puts the disk in afresh
        record.is_protected, record.cells_written = is_protected, bytes_written
        return remarks
