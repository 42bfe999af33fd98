"""The tape deck, which feeds the core pulses a stretch at a time, and takes saves."""

from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from zxemu import formats
from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.sections import CENTURY_SECONDS, COUNT, FLAG, TIME, Field, Section, require
from zxemu.core.computer import DECK_PULSES
from zxemu.formats.snapshot.packing import pack, unpack
from zxemu.formats.tape.cassette import Position, Tape
from zxemu.models import Model

if TYPE_CHECKING:
    from zxemu.formats.tape.blocks import DataBlock, RomBlock, Zx8xBlock

_Block = TypeVar("_Block", "DataBlock", "Zx8xBlock")

_TAPE_CLOCK_HZ = 3_500_000
# The next pulses are fetched this long before they are due: more than any instruction takes.
_REFILL_LEAD_TSTATES = 1000


class Deck(Device[Board]):
    name = "deck"
    is_always_saved = True
    layout = {
        "motor_on": Field("deck.playing", FLAG),
        "follows_loader": Field("deck.automatic", FLAG),
        "idle_tstates": Field("deck.stopped_tstates", COUNT),
        "stopped_at": Field("deck.stopped_at_tape_time", COUNT),
        "stretch_due_at": Field("deck.refill_at_tape_time", TIME),
        "pulse": Field("deck.pulse", (0, DECK_PULSES)),
        "pulse_ends": Field("deck.pulse_ends", TIME, "pulse_count"),
        "pulse_levels": Field("deck.pulse_levels", FLAG, "pulse_count"),
        "read_at": Field("listener.read_at", COUNT),
        "read_by_pc": Field("listener.pc", COUNT),
        "read_port": Field("listener.port", COUNT),
        "read_registers": Field("listener.registers", COUNT),
        "loader_reads": Field("listener.loader_reads", COUNT),
        "loader_heard_at": Field("listener.loader_seen_at", COUNT),
    }

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.tape = Tape(())
        self.file: Path | None = None
        self.position = Position()  # of the latest stretch that the core was given
        self._next_position = Position()
        self._stops_next = False
        self._saved_header: DataBlock | None = None

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return True

    def insert(self, tape: Tape, file: Path | None) -> None:
        self.tape, self.file = tape, file
        self.wind_to(Position())

    def wind_to(self, position: Position) -> None:
        deck = self.board.z.deck
        self.position = self._next_position = position
        self._stops_next = False
        self.set_motor(playing=False, automatic=True)
        deck.pulse = deck.pulse_count = 0
        deck.refill_at_tape_time = self._tape_time

    def set_motor(self, playing: bool, automatic: bool) -> None:
        z = self.board.z
        z.deck.stopped_at_tape_time = self._tape_time
        z.deck.stopped_tstates = self.board.tstates - z.deck.stopped_at_tape_time
        z.deck.playing = playing
        z.deck.automatic = automatic and self.position.block < len(self.tape.blocks)
        z.listener.loader_reads = 0

    @property
    def _tape_time(self) -> int:
        deck = self.board.z.deck
        return (
            self.board.tstates - deck.stopped_tstates if deck.playing else deck.stopped_at_tape_time
        )

    def serve(self) -> None:
        deck = self.board.z.deck
        if deck.playing and self._tape_time >= deck.refill_at_tape_time:
            self._refill()

    def _refill(self) -> None:
        deck, model = self.board.z.deck, self.board.model
        pulses = None
        if not self._stops_next:
            is_48k, limit = model.ram_k <= 48, DECK_PULSES // 2
            pulses = formats.next_pulses(self.tape, self._next_position, is_48k=is_48k, limit=limit)
        ends, levels = deck.pulse_ends[: deck.pulse_count], deck.pulse_levels[: deck.pulse_count]
        end = int(ends[-1]) if len(ends) else self._tape_time
        if pulses:
            durations = pulses.durations.cumsum()
            if model.family.scales_tapes:
                durations = durations * (model.clock_hz // 1000) // (_TAPE_CLOCK_HZ // 1000)
            unplayed = np.flatnonzero(ends > self._tape_time)
            ends = np.concatenate([ends[unplayed], end + durations])
            levels = np.concatenate([levels[unplayed], pulses.levels])
            deck.pulse, deck.pulse_count = 0, len(ends)
            deck.pulse_ends[: len(ends)], deck.pulse_levels[: len(ends)] = ends, levels
            deck.refill_at_tape_time = int(ends[-1] if len(ends) else end) - _REFILL_LEAD_TSTATES
            if len(ends) > DECK_PULSES // 2 and len(unplayed):  # leave room for the next stretch
                deck.refill_at_tape_time = max(deck.refill_at_tape_time, end)
            is_same_block = pulses.block == self._next_position.block
            self.position = self._next_position if is_same_block else Position(pulses.block)
            self._next_position, self._stops_next = pulses.after, pulses.stop
        elif len(ends) and self._tape_time < end + _REFILL_LEAD_TSTATES:  # for the last edge
            deck.refill_at_tape_time = end + _REFILL_LEAD_TSTATES
        else:
            stopped = self._next_position if self._stops_next else Position(len(self.tape.blocks))
            self.wind_to(stopped)

    def take_rom_block(self, kind: type[_Block]) -> _Block | None:
        """Skip over the next block and return it, if a ROM could load it."""
        deck = self.board.z.deck
        is_manual = deck.playing and not deck.automatic
        if not deck.playing and not deck.automatic:
            return None
        found = formats.next_rom_block(self.tape, self.position)
        if not found or not isinstance(found[0], kind):
            return None
        self.wind_to(found[1])
        if is_manual:
            self.set_motor(playing=True, automatic=False)
        return found[0]

    def receive(self, block: "RomBlock") -> None:
        """Take a block that the machine has saved."""
        header, self._saved_header = self._saved_header, None
        if isinstance(block, formats.DataBlock) and formats.Header.parse(block.data):
            self._saved_header = block
        self.board.outside.saves.take(block, self._saved_header is not None, header)

    def save(self) -> Section:
        return super().save() | {
            "tape": pack(formats.tape_to_bytes(self.tape)),
            "stretch_start": self.position.to_json(),
            "stretch_end": self._next_position.to_json(),
            "stops_after": self._stops_next,
            "saved_header": pack(self._saved_header.data if self._saved_header else b""),
        }

    def load(self, section: Section) -> None:
        super().load(section)
        self.tape = formats.tape_from_bytes(unpack(section["tape"]))
        self.position = Position.from_json(section["stretch_start"])
        self._next_position = Position.from_json(section["stretch_end"])
        self._stops_next = bool(section["stops_after"])
        header = unpack(section["saved_header"])
        self._saved_header = formats.DataBlock(header) if header else None

        deck, now = self.board.z.deck, self.board.tstates
        ends = deck.pulse_ends[: deck.pulse_count]
        require((ends > deck.refill_at_tape_time).sum() <= DECK_PULSES // 2)
        require(max(deck.stopped_tstates, deck.stopped_at_tape_time) <= now)
        require(abs(deck.pulse_ends).max() <= now + CENTURY_SECONDS * self.board.z.clock_hz)
