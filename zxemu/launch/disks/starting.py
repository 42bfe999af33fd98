"""Putting a disk into the drive that suits it, and starting it."""

from pathlib import Path

from zxemu.board.board import Board
from zxemu.board.devices.drive import DiskDrive, drive_of
from zxemu.errors import FormatError, UsageError
from zxemu.formats.disk.contents import Disk, System
from zxemu.launch.disks import plus3, trdos

_TITLES = {System.PLUS_3: "+3", System.BETA: "TR-DOS"}
_CURES = {
    System.PLUS_3: "Use the model plus3.",
    System.BETA: "Use the model pentagon, or the add-on beta.",
}


def drive_for(board: Board, disk: Disk, name: str) -> DiskDrive:
    drive = drive_of(board)
    if not drive or drive.system != disk.system:
        raise FormatError(
            f"{name}: is a {_TITLES[disk.system]} disk, and this {board.model.title} has no drive "
            f"for it. {_CURES[disk.system]}"
        )
    return drive


def _as_spelled(program: str, programs: list[str], disk_name: str) -> str:
    """Case counts only where it tells two programs apart, as it can under TR-DOS."""
    if program in programs:
        return program
    alike = [each for each in programs if each.lower() == program.lower()]
    if len(alike) == 1:
        return alike[0]
    choices = f"Choose from: {', '.join(programs)}." if programs else "It has none."
    raise UsageError(f"{disk_name}: has no BASIC program called {program!r}. {choices}")


def start_disk(
    board: Board,
    disk: Disk,
    name: str,
    path: Path | None,
    autorun: bool,
    program: str | None = None,
) -> tuple[str, ...]:
    """Whatever can fail does so before the machine is changed. Returns remarks for the user."""
    drive, is_beta = drive_for(board, disk, name), disk.system == System.BETA
    programs_on = trdos.programs_on if is_beta else plus3.programs_on
    if program is not None:
        program = _as_spelled(program, programs_on(disk), name)
    drive.insert(disk, name, path)
    start = trdos.start if is_beta else plus3.start
    return start(board, disk, name, autorun, program)
