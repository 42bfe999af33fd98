"""Holding pokes back until the game is in memory."""

from collections.abc import Sequence
from contextlib import suppress

from zxemu.board.devices.deck import Deck
from zxemu.board.observers import CoreCall, Observer
from zxemu.errors import UsageError
from zxemu.formats.pokes import Poke
from zxemu.formats.tape.playing.playback import next_rom_block
from zxemu.machine.machine import Machine, board_of
from zxemu.machine.pokes import apply_pokes, peek

_REST_SECONDS = 3  # after which a tape that has more on it is taken to have loaded a part
_LONGEST_UNPACKING_SECONDS = 10
_LOOK_FRAMES = 5  # longer than a loader's last look at the keys is remembered


class PokesAfterLoading(Observer):
    """Pokes each time that a part of the tape has loaded, or at once if there is no tape.

    Pokes that this machine cannot take are refused now. Like any observer, it passes to no fork.
    """

    def __init__(self, zx: Machine, pokes: Sequence[Poke]) -> None:
        self._zx, self._board, self._pokes = zx, board_of(zx), pokes
        self.has_poked = not self._deck.tape.blocks
        apply_pokes(zx if self.has_poked else zx.fork(), pokes)
        self._resting_at: object = None
        self._due_tstates: int | None = None
        if not self.has_poked:
            self._board.outside.observers.append(self)
            self.serve()

    @property
    def _deck(self) -> Deck:
        return self._board.device(Deck)

    def before_core(self, call: CoreCall) -> None:
        call.z.frame_deadline = min(call.z.frame_deadline, call.z.frame_count + 1)

    def after_frame(self) -> None:
        if not self._board.z.stop:  # or else the devices are served first, and then this
            self.serve()

    def serve(self) -> None:
        zx = self._zx
        if zx.tape.playing:
            self._resting_at = None
            return
        if self._resting_at != self._deck.position:
            self._resting_at = self._deck.position
            self._due_tstates = zx.tstates + self._wait_tstates()
        if self._due_tstates is not None and zx.tstates >= self._due_tstates:
            self._due_tstates = None
            with suppress(UsageError):  # a ROM is paged in there for now
                apply_pokes(zx, self._pokes)
                self.has_poked = True

    def _wait_tstates(self) -> int:
        """Many games unpack or move themselves first. A fork shows whether that is in our way."""
        zx, tape, position = self._zx, self._deck.tape, self._deck.position
        has_more = any(block.tstates for block in tape.blocks[position.block + 1 :])
        if has_more or next_rom_block(tape, position):
            return _REST_SECONDS * zx.clock_hz
        ahead = zx.fork()
        while ahead.tstates < zx.tstates + _LONGEST_UNPACKING_SECONDS * zx.clock_hz:
            ahead.run(frames=_LOOK_FRAMES)
            if ahead.ready_for_key:
                break
        is_in_place = all(peek(ahead, poke) == peek(zx, poke) for poke in self._pokes)
        return 0 if is_in_place else ahead.tstates - zx.tstates
