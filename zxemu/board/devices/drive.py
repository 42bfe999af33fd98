"""What both disk controllers' devices are: a drive, and the disk in it."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Protocol, cast

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.sections import COUNT, FLAG, Field, Layout, Section, require
from zxemu.core.chips.drive import LAST_CYLINDER, TRACK_CELLS, Drive

if TYPE_CHECKING:
    from zxemu.formats.disk.contents import Disk, Place, System

DRIVE_LAYOUT: Layout = {
    "write_protected": Field("drive.is_protected", FLAG),
    "head_cylinder": Field("drive.cylinder", (0, LAST_CYLINDER)),
    "head_side": Field("drive.side", FLAG),
    "weak_reading": Field("drive.reading", COUNT),
    "track_written": Field("drive.is_track_written", FLAG),
    "cells_written": Field("drive.cells_written", COUNT),
    "idle_at": Field("drive.busy_until", COUNT),
    "track": Field("drive.cells", (0, 0x3FF), "cell_count"),
}


class _HasDrive(Protocol):
    drive: Drive


class DiskDrive(Device[Board]):
    """Its record has a `drive`, and its layout includes `DRIVE_LAYOUT`. No file is ever written."""

    system_name: ClassVar[str]  # the value of the `System` whose disks it takes

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.disk_name = ""
        self.file: Path | None = None
        self._disk: Disk | None = None  # without what has been written to the track that is laid
        self._laid = (0, 0, 0)  # its cylinder, side and reading
        self.drive.cell_count = TRACK_CELLS

    @property
    def drive(self) -> Drive:
        return cast(_HasDrive, self.state).drive

    @property
    def system(self) -> "System":
        from zxemu.formats.disk.contents import System

        return System(self.system_name)

    def insert(self, disk: "Disk | None", name: str = "", file: Path | None = None) -> None:
        self._disk, self.disk_name, self.file = disk, name, file
        drive = self.drive
        drive.sides = disk.sides if disk else 0
        drive.is_protected = drive.reading = drive.cells_written = 0
        self._lay_track()

    def eject(self) -> None:
        self.insert(None)

    def take_disk_of(self, other: "DiskDrive") -> None:
        """With what has been written to it, and its tab."""
        self.insert(other.disk, other.disk_name, other.file)
        self.drive.is_protected = other.drive.is_protected
        self.drive.cells_written = other.drive.cells_written

    @property
    def has_disk(self) -> bool:
        return self._disk is not None

    @property
    def disk(self) -> "Disk | None":
        """As it has been written so far."""
        if not self._disk or not self.drive.is_track_written:
            return self._disk
        from zxemu.board.tracks import track_of

        cells, place = self.drive.cells[: self.drive.cell_count], self._laid_place
        track = track_of(cells, self._disk.track(place), self._laid[2])
        return self._disk.with_track(place, track)

    @property
    def is_written(self) -> bool:
        return self.drive.cells_written > 0

    @property
    def is_busy(self) -> bool:
        return self.has_disk and self.board.tstates < self.drive.busy_until

    def serve(self) -> None:
        if self.drive.awaits_track:
            self._disk = self.disk
            self._lay_track()

    @property
    def _laid_place(self) -> "Place":
        from zxemu.formats.disk.contents import Place

        return Place(*self._laid[:2])

    def _lay_track(self) -> None:
        drive = self.drive
        self._laid = drive.cylinder, drive.side, drive.reading
        drive.awaits_track = drive.is_track_written = False
        drive.cells[:] = 0
        drive.cell_count = TRACK_CELLS
        if self._disk:
            from zxemu.board.tracks import cells_of

            cells = cells_of(self._disk.track(self._laid_place), drive.reading)
            drive.cells[: len(cells)], drive.cell_count = cells, len(cells)
            drive.sides = self._disk.sides

    def save(self) -> Section:
        if not self._disk:
            return super().save()
        from zxemu.board.stored_disk import pack_disk

        return super().save() | {"disk": pack_disk(self._disk), "disk_name": self.disk_name}

    def load(self, section: Section) -> None:
        super().load(section)
        drive = self.drive
        require(drive.cell_count >= TRACK_CELLS, "its track is too short")
        self._laid = drive.cylinder, drive.side, drive.reading
        if "disk" in section:
            from zxemu.board.stored_disk import unpack_disk

            self._disk = unpack_disk(section["disk"], self.system)
            self.disk_name, drive.sides = str(section.get("disk_name", "")), self._disk.sides


def drive_of(board: Board) -> DiskDrive | None:
    return next((each for each in board.devices.values() if isinstance(each, DiskDrive)), None)
