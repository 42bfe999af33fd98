"""`zx.tape`: the deck, which feeds the core pulses a stretch at a time, and takes saves."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from zxemu.arguments import file_name, whole_number
from zxemu.board.board import Hardware
from zxemu.core.chips.state import DECK_PULSES, Deck
from zxemu.errors import FormatError, UsageError
from zxemu.files import FilePath, write_file
from zxemu.formats.reading import read
from zxemu.formats.tape.blocks import DataBlock, RomBlock, Zx8xBlock
from zxemu.formats.tape.contents import Header, Tape
from zxemu.formats.tape.playing.playback import Position, next_pulses, next_rom_block, progress
from zxemu.formats.writing import encode
from zxemu.machine.tape_recorder import TapeRecorder
from zxemu.media import find_program

_TAPE_CLOCK_HZ = 3_500_000
# The next pulses are fetched this long before they are due: more than any instruction takes.
_REFILL_LEAD_TSTATES = 1000
_MOST_SAVED_FILES = 1000


@dataclass(frozen=True)
class SavedFile:
    """What one SAVE sent out. `name` is for showing, and is no safe file name."""

    name: str
    _blocks: tuple[RomBlock, ...]

    @property
    def suffix(self) -> str:
        first = self._blocks[0]
        return {"zx80": ".o", "zx81": ".p"}[first.model] if isinstance(first, Zx8xBlock) else ".tap"

    def write(self, file: FilePath) -> None:
        write_file(file, encode(Tape(self._blocks), file_name(file)))


class TapeDeck:
    """It starts when a loader listens and stops when none does, unless told to play or stop."""

    def __init__(self, hardware: Hardware[Any]) -> None:
        self._hardware = hardware
        self._tape = Tape(())
        self._position = Position()  # of the latest stretch that the core was given
        self._next_position = Position()
        self._stops_next = False
        self._recorder: TapeRecorder | None = None
        self._saved_header: DataBlock | None = None
        self.file: Path | None = None
        self.saved: list[SavedFile] = []
        self.on_save: Callable[[SavedFile], object] | None = None

    def insert(self, file: FilePath) -> None:
        """Put in another tape or side, rewound. The machine runs on."""
        path = find_program(file_name(file))
        content = read(path, self._hardware.spec.name).content
        if not isinstance(content, Tape):
            raise FormatError(f"{file}: is not a tape. Use `load` for other files.")
        self._insert(content, path)

    def eject(self) -> None:
        self._insert(Tape(()), None)

    def play(self) -> None:
        if not self._tape.blocks:
            raise UsageError("There is no tape in the deck.")
        self._set_motor(playing=True, automatic=False)

    def stop(self) -> None:
        self._set_motor(playing=False, automatic=False)

    def rewind(self) -> None:
        self._wind_to(Position())

    def go_to(self, block: int) -> None:
        """Stop at the start of a block. They are numbered from 0, as in `blocks`."""
        if not self._tape.blocks:
            raise UsageError("There is no tape in the deck.")
        self._wind_to(Position(block=whole_number(block, "block", len(self._tape.blocks) - 1)))

    def record_to(self, file: FilePath | None) -> None:
        """Append all that the machine saves from now on to a .tap or .tzx; None stops that."""
        suffixes = (".tap", ".tzx") if self._hardware.spec.family.name == "spectrum" else (".tzx",)
        if file is not None and Path(file_name(file)).suffix.lower() not in suffixes:
            raise UsageError(f"{file}: a recording's name must end with {' or '.join(suffixes)}.")
        self._recorder = None if file is None else TapeRecorder(Path(file).absolute())

    @property
    def playing(self) -> bool:
        return bool(self._deck.playing)

    @property
    def blocks(self) -> list[str]:
        return [block.description for block in self._tape.blocks]

    @property
    def block(self) -> int:
        """The block under the head; at the end of the tape, their number."""
        return min(self._position.block, len(self._tape.blocks))

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        return progress(self._tape, self._position)

    @property
    def _deck(self) -> Deck:
        deck: Deck = self._hardware.z.deck
        return deck

    @property
    def _tape_time(self) -> int:
        z, deck = self._hardware.z, self._deck
        return z.epoch + z.t - deck.stopped_tstates if deck.playing else deck.stopped_at_tape_time

    def _set_motor(self, playing: bool, automatic: bool) -> None:
        z, deck = self._hardware.z, self._deck
        deck.stopped_at_tape_time = self._tape_time
        deck.stopped_tstates = z.epoch + z.t - deck.stopped_at_tape_time
        deck.playing = playing
        deck.automatic = automatic and self._position.block < len(self._tape.blocks)
        z.listener.loader_reads = 0

    def _insert(self, tape: Tape, file: Path | None) -> None:
        self._tape, self.file = tape, file
        self.rewind()

    def _wind_to(self, position: Position) -> None:
        deck = self._deck
        self._position = self._next_position = position
        self._stops_next = False
        self._set_motor(playing=False, automatic=True)
        deck.pulse = deck.pulse_count = 0
        deck.refill_at_tape_time = self._tape_time

    def _refill(self) -> None:
        deck, spec = self._deck, self._hardware.spec
        pulses = None
        if not self._stops_next:
            is_48k, limit = spec.ram_k <= 48, DECK_PULSES // 2
            pulses = next_pulses(self._tape, self._next_position, is_48k=is_48k, limit=limit)
        ends, levels = deck.pulse_ends[: deck.pulse_count], deck.pulse_levels[: deck.pulse_count]
        end = int(ends[-1]) if len(ends) else self._tape_time
        if pulses:
            durations = pulses.durations.cumsum()
            if spec.family.name == "zx8x":
                durations = durations * (spec.clock_hz // 1000) // (_TAPE_CLOCK_HZ // 1000)
            unplayed = np.flatnonzero(ends > self._tape_time)
            ends = np.concatenate([ends[unplayed], end + durations])
            levels = np.concatenate([levels[unplayed], pulses.levels])
            deck.pulse, deck.pulse_count = 0, len(ends)
            deck.pulse_ends[: len(ends)], deck.pulse_levels[: len(ends)] = ends, levels
            deck.refill_at_tape_time = int(ends[-1] if len(ends) else end) - _REFILL_LEAD_TSTATES
            if len(ends) > DECK_PULSES // 2 and len(unplayed):  # leave room for the next stretch
                deck.refill_at_tape_time = max(deck.refill_at_tape_time, end)
            is_same_block = pulses.block == self._next_position.block
            self._position = self._next_position if is_same_block else Position(pulses.block)
            self._next_position, self._stops_next = pulses.after, pulses.stop
        elif len(ends) and self._tape_time < end + _REFILL_LEAD_TSTATES:  # for the last edge
            deck.refill_at_tape_time = end + _REFILL_LEAD_TSTATES
        else:
            stopped = self._next_position if self._stops_next else Position(len(self._tape.blocks))
            self._wind_to(stopped)

    def _take_rom_block(self, kind: type[RomBlock]) -> Any:
        """Skip over the next block and return it, if a ROM could load it. Otherwise None."""
        is_manual = self.playing and not self._deck.automatic
        if not self.playing and not self._deck.automatic:
            return None
        found = next_rom_block(self._tape, self._position)
        if not found or not isinstance(found[0], kind):
            return None
        self._wind_to(found[1])
        if is_manual:
            self.play()
        return found[0]

    def _receive(self, block: RomBlock) -> None:
        """Take a block that the machine has saved. A header waits for the data that follows."""
        is_header = isinstance(block, DataBlock) and Header.parse(block.data) is not None
        header = self._saved_header
        self._saved_header = block if isinstance(block, DataBlock) and is_header else None
        try:  # first, since `on_save` may raise
            if self._recorder:
                self._recorder.add(block, None if is_header else header)
        finally:
            if isinstance(block, Zx8xBlock):
                self._keep(SavedFile(block.title, (block,)))
            elif not is_header:
                self._keep(_spectrum_file((header, block) if header else (block,)))
            elif header:
                self._keep(_spectrum_file((header,)))

    def _keep(self, file: SavedFile) -> None:
        self.saved.append(file)
        del self.saved[:-_MOST_SAVED_FILES]
        if self.on_save:
            self.on_save(file)

    def _take_tape_of(self, other: "TapeDeck") -> None:
        self._tape, self.file, self._saved_header = other._tape, other.file, other._saved_header
        self._position, self._next_position = other._position, other._next_position
        self._stops_next = other._stops_next

    def _fork(self, hardware: Hardware[Any]) -> "TapeDeck":
        """A copy for another machine. It writes to no file, and tells nobody of its saves."""
        twin = copy.copy(self)
        twin._hardware, twin.saved = hardware, self.saved.copy()
        twin._recorder = twin.on_save = None
        return twin


def _spectrum_file(blocks: tuple[DataBlock, ...]) -> SavedFile:
    header = Header.parse(blocks[0].data)
    return SavedFile(header.title if header else "", blocks)
