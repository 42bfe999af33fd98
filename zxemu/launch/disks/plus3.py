"""Starting the disk that is in a +3."""

from zxemu.board.board import Board
from zxemu.formats.disk.contents import Disk
from zxemu.launch.autoload import boot, tap_enter


def start(board: Board, disk: Disk, name: str, autorun: bool) -> tuple[str, ...]:
    """By the menu's Loader."""
    boot(board)
    if autorun:
        tap_enter(board)
    return ()
