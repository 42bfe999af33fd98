"""`zx.disk`: the first drive. What the machine writes goes to a copy in memory."""

from pathlib import Path

from zxemu import formats, launch
from zxemu.arguments import file_name
from zxemu.board.board import Board
from zxemu.board.devices.drive import DiskDrive, drive_of
from zxemu.errors import FormatError, UsageError
from zxemu.files import FileOrBytes, FilePath, write_file
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import Disk
from zxemu.launch.disks.starting import drive_for

_EMPTY = "There is no disk in the drive."


class Drive:
    """On a machine without one, it answers as an empty drive does and takes no disk."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def _device(self) -> DiskDrive:
        if device := drive_of(self._board):
            return device
        raise UsageError(
            f"This {self._board.model.title} has no disk drive. "
            'Use the model plus3 or pentagon, or addons=["beta"].'
        )

    def _loaded(self) -> DiskDrive | None:
        device = drive_of(self._board)
        return device if device and device.has_disk else None

    def insert(self, file: FileOrBytes) -> None:
        """Put in another disk or side. The machine runs on, and unsaved writes are dropped."""
        opened, path = launch.find_and_read(file, self._board.model.name)
        if not isinstance(disk := opened.content, Disk):
            raise FormatError(f"{path or opened.name}: is not a disk. Use `load` for other files.")
        drive_for(self._board, disk, opened.name).insert(disk, opened.name, path)

    def new(self) -> None:
        """Put in one that is formatted and empty."""
        device = self._device()
        device.insert(blank_disk(device.system))

    def eject(self) -> None:
        self._device().eject()

    def save(self, file: FilePath) -> None:
        """As it is now, in the format that the name ends with."""
        if not (disk := self._device().disk):
            raise UsageError(_EMPTY)
        write_file(name := file_name(file), formats.encode(disk, name))

    @property
    def fitted(self) -> bool:
        """Whether the machine has a drive."""
        return drive_of(self._board) is not None

    @property
    def inserted(self) -> bool:
        return self._loaded() is not None

    @property
    def name(self) -> str:
        """Empty for a new disk, or for none."""
        return device.disk_name if (device := self._loaded()) else ""

    @property
    def file(self) -> Path | None:
        return device.file if (device := self._loaded()) else None

    @property
    def bytes_written(self) -> int:
        """Since it was put in, with marks and gaps. While this stands still, so does the disk."""
        return device.drive.cells_written if (device := self._loaded()) else 0

    @property
    def written(self) -> bool:
        return self.bytes_written > 0

    @property
    def busy(self) -> bool:
        """Whether the machine has used the disk in the last half second."""
        return device.is_busy if (device := self._loaded()) else False

    @property
    def protected(self) -> bool:
        """The disk's write-protect tab. Each is put in with it open to writing."""
        return bool(device.drive.is_protected) if (device := self._loaded()) else False

    @protected.setter
    def protected(self, is_protected: bool) -> None:
        if not (device := self._loaded()):
            raise UsageError(_EMPTY)
        device.drive.is_protected = bool(is_protected)
