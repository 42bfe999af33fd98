"""A board as any emulator's snapshot would hold it, without the tape, the disk or the clock."""

from zxemu.board.board import Board
from zxemu.formats.snapshot.contents import Snapshot


def plain_snapshot(board: Board) -> Snapshot:
    addons = (name for name, device in board.devices.items() if device.is_addon_for(board.model))
    snapshot = Snapshot(board.model.name, printer=False, addons=tuple(sorted(addons)))
    board.capture(snapshot)
    for device in board.devices.values():
        device.capture(snapshot)
    return snapshot
