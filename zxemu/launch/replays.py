"""Starting an input recording."""

from zxemu.board.board import Board
from zxemu.board.devices.replay import ReplayPlayer
from zxemu.formats.replay.contents import Replay
from zxemu.launch import snapshots


def start_replay(board: Board, replay: Replay, name: str) -> None:
    """The machine takes its first snapshot, and plays it from there whenever it runs."""
    ReplayPlayer(board, snapshots.restore).start(replay, name)
