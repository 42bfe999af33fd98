"""The files that are made from a running machine: its SAVEs, and recordings of it."""

from collections.abc import Callable
from pathlib import Path

from zxemu.board.saves import SavedFile
from zxemu.errors import ZxError
from zxemu.machine.machine import Machine, board_of
from zxemu.machine.recording import Recorder, open_recorder
from zxemu.player.messages import Messages
from zxemu.player.session.save_folder import SaveFolder


class Keepsakes:
    def __init__(self, folder: SaveFolder, messages: Messages) -> None:
        self.title = ""  # of the game, after which files are named
        self.recorders: dict[str, Recorder] = {}  # by suffix
        self.saved_tapes: list[Path] = []
        self._folder = folder
        self._messages = messages
        self._unwritten: list[SavedFile] = []

    def save_new(self, what: str, suffix: str, write: Callable[[Path], object]) -> None:
        file = self._folder.write_new(self.title, suffix, write)
        self._messages.report(f"{what} saved to {file}")

    def toggle_recording(self, suffix: str, machine: Machine) -> None:
        if suffix in self.recorders:
            return self._finish_recording(suffix)
        file = self._folder.new_file(self.title, suffix)
        self.recorders[suffix] = open_recorder(file, machine, board_of(machine))
        self._messages.say(f"Recording to {file}. The same key stops.")

    def follow(self, machine: Machine) -> None:
        for recorder in self.recorders.values():
            recorder.follow(board_of(machine))

    def stop_recording(self) -> None:
        for suffix in list(self.recorders):
            self._finish_recording(suffix)

    def _finish_recording(self, suffix: str) -> None:
        recorder = self.recorders.pop(suffix)

        def write(file: Path) -> None:
            recorder.file = file
            recorder.close()

        with self._messages.catching_trouble():
            file = self._folder.rescue(recorder.file.stem, suffix, write)
            self._messages.report(f"Recording saved to {file}")

    def keep_save(self, saved: SavedFile) -> None:
        self._unwritten.append(saved)
        self._write_saves()

    def _write_saves(self) -> None:
        while self._unwritten:
            saved = self._unwritten[0]
            try:
                file = self._folder.rescue(
                    saved.name.strip() or self.title, saved.suffix, saved.write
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
