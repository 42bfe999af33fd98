"""The machine in the window, with its past, and the files that are made from it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import zxemu
from zxemu.board.frame import Frame
from zxemu.board.saves import SavedFile
from zxemu.errors import UsageError, ZxError
from zxemu.machine.machine import Machine, board_of
from zxemu.machine.recording import Recorder, open_recorder
from zxemu.models import MODELS, Model
from zxemu.player.messages import Messages
from zxemu.player.output.picture import Pixels
from zxemu.player.session.history import History
from zxemu.player.session.opener import Opening, preview
from zxemu.player.session.save_folder import SaveFolder
from zxemu.player.settings import Settings


@dataclass
class Game:
    machine: Machine
    title: str
    own_joystick: str  # the interface that the machine came with
    image: Pixels
    palette: Pixels  # of the frame that `image` is from

    def fork(self) -> "Game":
        return replace(self, machine=self.machine.fork())


class Session:
    def __init__(
        self,
        machine: Machine,
        title: str,
        open_options: dict[str, Any],
        settings: Settings,
        messages: Messages,
    ) -> None:
        self.first_title = Path(title).stem
        self.folder = SaveFolder(settings.save_folder)
        self.history: History[Game] = History()
        self.opening: Opening | None = None
        self.recorders: dict[str, Recorder] = {}  # by suffix
        self.saved_tapes: list[Path] = []
        self._open_options = open_options
        self._settings = settings
        self._messages = messages
        self._unwritten: list[SavedFile] = []
        self._rewound_to: Game | None = None
        # A copy of the machine does not inherit the recorder.
        recorder = board_of(machine).outside.saves.recorder
        self._save_to = recorder.file if recorder else None
        self.start(machine, self.first_title)

    @property
    def machine(self) -> Machine:
        return self.game.machine

    @property
    def model(self) -> Model:
        return board_of(self.machine).model

    def run_frame(self) -> Frame:
        if self._rewound_to:
            self._rewound_to = None
            self.history.resume()
        if self.history.wants_point:
            self.history.add(self.game.fork())
        frame = self._next_frame()
        self.history.now_seconds += frame.tstates / self.machine.clock_hz
        if frame.synced or not self._settings.steady_picture:
            self.game.image, self.game.palette = frame.image, frame.palette
        for recorder in self.recorders.values():
            recorder.add(frame)
        return frame

    def _next_frame(self) -> Frame:
        try:
            return next(self.machine.frames(1))
        except ZxError as error:
            if not self._save_to:
                raise
            self._messages.trouble(f"{error} Each SAVE still goes to a file of its own.")
            self._save_to = None
            self.machine.tape.record_to(None)
            return self._next_frame()

    def rewind(self, seconds: float) -> None:
        past = self.history.go_back(seconds)
        if past and past is not self._rewound_to:
            self._take(past.fork())
            self._rewound_to = past

    def start(self, machine: Machine, title: str) -> None:
        """Run another machine. Rewinding brings the old one back."""
        frame = preview(machine)
        self._take(Game(machine, title, machine.joystick_kind, frame.image, frame.palette))

    def open(self, file: str | Path) -> None:
        self._open(Path(file).stem, lambda: zxemu.open(file, **self._open_options))

    def change_model(self, name: str) -> None:
        self._open(MODELS[name].title, lambda: Machine(name, **self._open_options))

    def _open(self, title: str, make: Callable[[], Machine]) -> None:
        self.opening = Opening(title, make)

    def finish_opening(self) -> bool:
        """Start the machine that was being opened, if it is ready. Raises if it failed."""
        if not self.opening or not self.opening.outcome.done():
            return False
        opening, self.opening = self.opening, None
        self.start(opening.outcome.result(), opening.title)
        for note in self.machine.load_notes:
            self._messages.report(note)
        self._messages.say(f"Started {self.caption}")
        return True

    @property
    def caption(self) -> str:
        title, model = self.game.title, self.model.title
        return model if title in ("", model) else f"{title} on the {model}"

    def _take(self, game: Game) -> None:
        if self.recorders and game.machine.model != self.machine.model:
            self.stop_recording()  # another model has another clock
        self.game = game
        game.machine.tape.on_save = self._keep_save
        with suppress(UsageError):  # a .tap cannot take what a ZX80 saves
            game.machine.tape.record_to(self._save_to)

    def quick_save(self) -> None:
        self.machine.save(self._quick_file())
        self._messages.say(f"Quick saved to {self._quick_file()}")

    def quick_load(self) -> None:
        if not self._quick_file().exists():
            return self._messages.say(f"There is no quick save of {self.caption} yet")
        game = self.game.fork()  # so that a damaged file leaves the running one alone
        game.machine.load(self._quick_file())
        self._take(game)
        self._messages.say("Quick loaded")

    def _quick_file(self) -> Path:
        suffix = self.model.family.snapshot_suffixes[0]
        return self.folder.file(self.game.title, f".{self.model.name}.quick{suffix}")

    def save_new(self, what: str, suffix: str, write: Callable[[Path], object]) -> None:
        file = self.folder.write_new(self.game.title, suffix, write)
        self._messages.report(f"{what} saved to {file}")

    def toggle_recording(self, suffix: str) -> None:
        if suffix in self.recorders:
            return self._finish_recording(suffix)
        file = self.folder.new_file(self.game.title, suffix)
        self.recorders[suffix] = open_recorder(file, self.machine)
        self._messages.say(f"Recording to {file}. The same key stops.")

    def stop_recording(self) -> None:
        for suffix in list(self.recorders):
            self._finish_recording(suffix)

    def _finish_recording(self, suffix: str) -> None:
        recorder = self.recorders.pop(suffix)

        def write(file: Path) -> None:
            recorder.file = file
            recorder.close()

        with self._messages.catching_trouble():
            file = self.folder.rescue(recorder.file.stem, suffix, write)
            self._messages.report(f"Recording saved to {file}")

    def _keep_save(self, saved: SavedFile) -> None:
        self._unwritten.append(saved)
        self._write_saves()

    def _write_saves(self) -> None:
        while self._unwritten:
            saved = self._unwritten[0]
            try:
                file = self.folder.rescue(
                    saved.name.strip() or self.game.title, saved.suffix, saved.write
                )
            except ZxError as error:
                return self._messages.trouble(
                    f"SAVE is not on disk. {error} The next SAVE, and quitting, try again."
                )
            self._unwritten.pop(0)
            self.saved_tapes.append(file)
            self._messages.report(f"SAVE went to {file}")

    def close(self) -> None:
        self.stop_recording()
        self._write_saves()
        self.machine.tape.on_save = None
