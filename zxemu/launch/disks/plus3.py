"""Starting the disk that is in a +3."""

from zxemu.board.board import Board
from zxemu.formats.disk import plus3dos
from zxemu.formats.disk.contents import Disk
from zxemu.formats.tape.header import Kind
from zxemu.launch.autoload import boot, tap_enter, type_in_basic


def programs_on(disk: Disk) -> list[str]:
    """Its BASIC programs' names."""
    files = catalogue.files if (catalogue := plus3dos.catalogue(disk)) else ()
    return [file.name for file in files if file.header and file.header.kind == Kind.PROGRAM]


def start(
    board: Board, disk: Disk, name: str, autorun: bool, program: str | None = None
) -> tuple[str, ...]:
    """The program named, else by the menu's Loader, else its only program, or its catalogue."""
    boot(board)
    if not autorun:
        return ()
    catalogue = None if plus3dos.has_boot_sector(disk) else plus3dos.catalogue(disk)
    can_boot = not catalogue or any(file.name == plus3dos.BOOT_NAME for file in catalogue.files)
    if can_boot and program is None:
        tap_enter(board)
        return ()
    programs = programs_on(disk) if program is None else [program]
    is_plain = len(programs) == 1 and _can_be_typed(programs[0])
    type_in_basic(board, f'load"{programs[0].lower()}"' if is_plain else "cat")
    tap_enter(board)
    if is_plain:
        return ()
    advice = f' Choose a program, as in LOAD "{programs[0]}".' if programs else ""
    return (f"{name} does not start by itself.{advice}",)


def _can_be_typed(file_name: str) -> bool:
    return file_name.isascii() and not set(file_name) & set('":\\`')
