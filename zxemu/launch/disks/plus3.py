"""Starting the disk that is in a +3."""

from zxemu.board.board import Board
from zxemu.formats.disk import plus3dos
from zxemu.formats.disk.contents import Disk
from zxemu.formats.tape.header import Kind
from zxemu.launch.autoload import boot, tap_enter, type_in_basic


def start(board: Board, disk: Disk, name: str, autorun: bool) -> tuple[str, ...]:
    """By the menu's Loader if that can. Otherwise its only program, or else its catalogue."""
    boot(board)
    if not autorun:
        return ()
    catalogue = None if plus3dos.has_boot_sector(disk) else plus3dos.catalogue(disk)
    if not catalogue or any(file.name == plus3dos.BOOT_NAME for file in catalogue.files):
        tap_enter(board)
        return ()
    basic = (each for each in catalogue.files if each.header and each.header.kind == Kind.PROGRAM)
    programs = [file.name for file in basic]
    is_plain = len(programs) == 1 and _can_be_typed(programs[0])
    type_in_basic(board, f'load"{programs[0].lower()}"' if is_plain else "cat")
    tap_enter(board)
    if is_plain:
        return ()
    advice = f' Choose a program, as in LOAD "{programs[0]}".' if programs else ""
    return (f"{name} does not start by itself.{advice}",)


def _can_be_typed(file_name: str) -> bool:
    return file_name.isascii() and not set(file_name) & set('":\\`')
