"""Watching an RZX recording: seeking in it without holding up the window, and taking over."""

from zxemu.errors import OutOfStep
from zxemu.machine.machine import Machine, board_of
from zxemu.player.messages import Messages
from zxemu.player.session.game import Game
from zxemu.player.session.opener import preview

SKIP_SECONDS = 10
_SEEK_STEP_FRAMES = 25
_FRAMES_PER_SECOND = 50  # near enough for a clock on the screen


class Playback:
    def __init__(self, game: Game, messages: Messages) -> None:
        self._messages = messages
        self.follow(game)

    def follow(self, game: Game) -> None:
        self._game = game
        self._sought_frame: int | None = None
        self._was_playing = self.is_playing

    @property
    def is_playing(self) -> bool:
        replay = self._game.machine.replay
        return bool(replay and not replay.finished)

    @property
    def is_seeking(self) -> bool:
        return self._sought_frame is not None

    @property
    def progress(self) -> float | None:
        replay = self._game.machine.replay
        return round(replay.frame / max(replay.frames, 1), 3) if replay else None

    @property
    def status(self) -> str:
        if not (replay := self._game.machine.replay) or replay.finished:
            return ""
        verb = "Seeking" if self.is_seeking else "Replay"
        return f"{verb} {clock_time(replay.frame)} of {clock_time(replay.frames)}"

    def introduce(self) -> None:
        if self.is_playing:
            self._messages.hint(
                "A recording is playing. Left and Right seek, and Enter takes over."
            )

    def skip(self, steps: int) -> None:
        if replay := self._game.machine.replay:
            start = replay.frame if self._sought_frame is None else self._sought_frame
            self.seek(start + steps * SKIP_SECONDS * _FRAMES_PER_SECOND)

    def seek(self, frame: int) -> None:
        """Set out for it. `seek_on` does the rest."""
        from zxemu.board.devices.replay import ReplayPlayer

        if player := board_of(self._game.machine).find(ReplayPlayer):
            frame = max(0, min(frame, player.frame_count))
            if frame < player.frame:
                player.go_back_to(frame)
            self._sought_frame, self._was_playing = frame, True

    def seek_on(self) -> None:
        replay, sought = self._game.machine.replay, self._sought_frame
        self._sought_frame = None
        if replay and sought is not None and replay.frame < sought:
            try:
                replay.seek(min(sought, replay.frame + _SEEK_STEP_FRAMES))
            except OutOfStep as error:
                self.give_up(error)
            else:
                self._sought_frame = sought if replay.frame < sought else None
        self.after_frame()

    def show_place(self) -> None:
        game, frame = self._game, preview(self._game.machine)
        game.image, game.palette, game.earlier = frame.image, frame.palette, None

    def take_over(self) -> None:
        stop_replay(self._game.machine)
        self.follow(self._game)
        self._messages.forget("hint")
        self._messages.say("You have control. Hold PageUp to go back to the recording.")

    def after_frame(self) -> None:
        if self._was_playing and not self.is_playing:
            self._was_playing = False
            if self._game.machine.replay:  # or else it was stopped, as by a reset
                self._messages.report("The recording has ended. You have control.")

    def give_up(self, error: Exception) -> None:
        self._messages.forget("hint")
        self._messages.trouble(f"{error} You have control.")


def stop_replay(machine: Machine) -> None:
    if replay := machine.replay:
        replay.take_over()


def clock_time(frame: int) -> str:
    minutes, seconds = divmod(frame // _FRAMES_PER_SECOND, 60)
    return f"{minutes}:{seconds:02}"
