"""`zx.tape`: the deck's buttons, and what the machine has saved."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu import formats, launch
from zxemu.arguments import file_name, whole_number
from zxemu.board.board import Board
from zxemu.board.devices.deck import Deck
from zxemu.board.saves import SavedFile
from zxemu.errors import FormatError, UsageError
from zxemu.files import FileOrBytes, FilePath
from zxemu.formats.tape.cassette import Position, Tape

if TYPE_CHECKING:
    from zxemu.formats.tape.menu import MenuEntry


class TapeDeck:
    """It starts when a loader listens and stops when none does, unless told to play or stop."""

    def __init__(self, board: Board) -> None:
        self._board, self._saves = board, board.outside.saves

    @property
    def _deck(self) -> Deck:
        return self._board.device(Deck)

    def _blocks_in_deck(self) -> int:
        if not (count := len(self._deck.tape.blocks)):
            raise UsageError("There is no tape in the deck.")
        return count

    def insert(self, file: FileOrBytes) -> None:
        """Put in another tape or side, rewound. The machine runs on."""
        opened, path = launch.find_and_read(file, self._board.model.name)
        if not isinstance(content := opened.content, Tape):
            raise FormatError(f"{path or opened.name}: is not a tape. Use `load` for other files.")
        self._deck.insert(content, path)

    def eject(self) -> None:
        self._deck.insert(Tape(()), None)

    def play(self) -> None:
        self._blocks_in_deck()
        self._deck.set_motor(playing=True, automatic=False)

    def stop(self) -> None:
        self._deck.set_motor(playing=False, automatic=False)

    def rewind(self) -> None:
        self._deck.wind_to(Position())

    def go_to(self, block: int) -> None:
        """Stop at the start of a block. They are numbered from 0, as in `blocks`."""
        self._deck.wind_to(Position(block=whole_number(block, "block", self._blocks_in_deck() - 1)))

    def record_to(self, file: FilePath | None) -> None:
        """Append all that the machine saves from now on to a .tap or .tzx; None stops that."""
        if file is None:
            self._saves.recorder = None
            return
        from zxemu.board.tape_recorder import TapeRecorder

        suffixes = self._board.model.family.recording_suffixes
        if Path(file_name(file)).suffix.lower() not in suffixes:
            raise UsageError(f"{file}: a recording's name must end with {' or '.join(suffixes)}.")
        self._saves.recorder = TapeRecorder(Path(file).absolute())

    @property
    def file(self) -> Path | None:
        return self._deck.file

    @property
    def playing(self) -> bool:
        return bool(self._board.z.deck.playing)

    @property
    def blocks(self) -> list[str]:
        return [block.description for block in self._deck.tape.blocks]

    @property
    def menu(self) -> list["MenuEntry"]:
        """A TZX's own menu of its parts: each has a `title`, and a `block` for `go_to`."""
        return formats.menu(self._deck.tape)

    @property
    def block(self) -> int:
        """The block under the head; at the end of the tape, their number."""
        return min(self._deck.position.block, len(self._deck.tape.blocks))

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return formats.progress(self._deck.tape, self._deck.position)

    @property
    def saved(self) -> list[SavedFile]:
        return self._saves.files

    @saved.setter
    def saved(self, files: list[SavedFile]) -> None:
        self._saves.files = files

    @property
    def on_save(self) -> Callable[[SavedFile], object] | None:
        return self._saves.on_save

    @on_save.setter
    def on_save(self, callback: Callable[[SavedFile], object] | None) -> None:
        self._saves.on_save = callback
