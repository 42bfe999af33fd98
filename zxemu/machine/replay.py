"""`zx.replay`: the RZX recording that a machine is playing."""

from contextlib import suppress

from zxemu.arguments import whole_number
from zxemu.board.board import Board
from zxemu.board.devices.replay import ReplayPlayer
from zxemu.board.observers import Observer
from zxemu.errors import UsageError


class Replay:
    """It plays whenever the machine runs. Once it has finished, the machine is its own again."""

    def __init__(self, board: Board) -> None:
        self._board = board

    def __repr__(self) -> str:
        player = self._board.find(ReplayPlayer)
        place = f"at frame {player.frame} of {player.frame_count}" if player else "that has stopped"
        return f"<recording {place}>"

    @property
    def _player(self) -> ReplayPlayer:
        if player := self._board.find(ReplayPlayer):
            return player
        raise UsageError("The recording is no longer playing. Load it again.")

    @property
    def frame(self) -> int:
        """How many of its frames have been played."""
        return self._player.frame

    @property
    def frames(self) -> int:
        return self._player.frame_count

    @property
    def finished(self) -> bool:
        return self._player.is_finished

    def seek(self, frame: int) -> None:
        """Go to where that many frames have been played. The machine's clock never goes back."""
        frame = whole_number(frame, "The frame", self.frames)
        if frame <= self.frame:
            self._player.go_back_to(frame)
        self._play_to(frame)

    def finish(self) -> None:
        """Play the rest, and stop on its last instruction."""
        self._play_to(self.frames)

    def take_over(self) -> None:
        """Stop playing here, so that the keys and joysticks count again."""
        if player := self._board.find(ReplayPlayer):
            player.unplug()

    def _play_to(self, frame: int) -> None:
        if self.frame < frame:
            observers = self._board.outside.observers
            observers.append(watch := _Watch(self._board, frame))
            try:
                with suppress(_Arrived):
                    self._board.run()
            finally:
                observers.remove(watch)


class _Arrived(Exception):
    pass


class _Watch(Observer):
    def __init__(self, board: Board, frame: int) -> None:
        self._board, self._frame = board, frame

    def serve(self) -> None:
        player = self._board.find(ReplayPlayer)
        if not player or player.frame >= self._frame:  # a hook may have taken over
            raise _Arrived

    def after_frame(self) -> None:
        if not self._board.find(ReplayPlayer):  # so the core no longer asks for service
            raise _Arrived
