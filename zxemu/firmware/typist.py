"""Pressing keys at the pace that the ROM or the program can take them.

These generators set the keys, and yield each time a frame is to be run.
"""

from collections.abc import Callable, Generator, Iterable, Iterator

from zxemu.board.board import Board
from zxemu.firmware.key_readers import KeyReader
from zxemu.firmware.keys import Chord, layout
from zxemu.firmware.known import firmware_of

_PRESS_FRAMES = 4
_DEBOUNCE_FRAMES = 7
_LONGEST_HOLD_FRAMES = 25  # the Spectrum starts to repeat at 35
_LONGEST_DEAF_FRAMES = 500
_LONGEST_LOAD_FRAMES = 90_000  # half an hour
_SHIFTS = ("CAPS", "SYM", "SHIFT")
# How long to wait for a sign that a key is wanted, before pressing it anyway.
_PATIENCE_WITH_ROM_FRAMES = 1500
_PATIENCE_WITH_MACHINE_CODE_FRAMES = 50


def _frames_while(condition: Callable[[], bool], most_frames: int) -> Iterator[None]:
    for _ in range(most_frames):
        if not condition():
            break
        yield


def _frames(count: int) -> Iterator[None]:
    return _frames_while(lambda: True, count)


def _with_a_frame_either_side(frames: Iterator[None]) -> Iterator[None]:
    yield
    yield from frames
    yield


def key_reader(board: Board) -> KeyReader:
    return firmware_of(board).key_reader(board)


def run_frames_of(board: Board, steps: Iterable[None]) -> None:
    try:
        for _ in steps:
            board.run_frames()
    finally:  # after a breakpoint, let the keys go now rather than when it is collected
        if isinstance(steps, Generator):
            steps.close()


class Typist:
    def __init__(self, board: Board) -> None:
        self._z = board.z
        self._layout = layout(board.model.dialect)
        self._reader = key_reader(board)
        self._is_patient = True

    def press(self, chord: Chord, frames: int | None) -> Iterator[None]:
        if frames is None:
            yield from self._strike(chord, _frames(_PRESS_FRAMES))
        else:
            yield from self._hold(chord, _frames(frames))
        yield from self._recover()

    def type(self, text: str) -> Iterator[None]:
        """A character that the keyboard lacks is refused now, before any is typed."""
        characters = text.replace("\r\n", "\n").replace("\r", "\n")
        return self._type([one for each in characters for one in self._layout.chords_typing(each)])

    def _type(self, chords: Iterable[Chord]) -> Iterator[None]:
        for chord in chords:
            yield from self.wait_until_wanted()
            yield from self._strike(chord, self._until_seen())
            yield from self._recover()

    def wait_until_wanted(self) -> Iterator[None]:
        reader, frames_outside_rom = self._reader, 0
        for _ in range(_PATIENCE_WITH_ROM_FRAMES if self._is_patient else 0):
            yield from _frames_while(lambda: reader.is_loading, _LONGEST_LOAD_FRAMES)
            if reader.is_ready or frames_outside_rom > _PATIENCE_WITH_MACHINE_CODE_FRAMES:
                break
            frames_outside_rom += not reader.is_in_rom
            yield
        self._is_patient = reader.is_ready

    def _strike(self, chord: Chord, frames: Iterator[None]) -> Iterator[None]:
        """A frame can end halfway through INKEY$'s scan, so shifts go down first and up last."""
        shifts = tuple(key for key in chord if key in _SHIFTS)
        held = self._hold(chord, frames)
        if 0 < len(shifts) < len(chord) and self._reader.is_polled and not self._reader.is_waiting:
            return self._hold(shifts, _with_a_frame_either_side(held))
        return held

    def _hold(self, chord: Chord, frames: Iterator[None]) -> Iterator[None]:
        """A key that was down already stays down."""
        pressed = self._layout.matrix(chord) & ~self._z.keys
        self._z.keys |= pressed
        try:
            yield from frames
        finally:
            self._z.keys &= ~pressed

    def _until_seen(self) -> Iterator[None]:
        reader = self._reader
        if reader.is_waiting:
            return _frames(reader.frames_to_take_key)
        return self._until_polled() if reader.is_polled else _frames(_PRESS_FRAMES)

    def _until_polled(self) -> Iterator[None]:
        """For three frames in which the keys are read, since BASIC often tests INKEY$ twice."""
        for _ in range(3):
            polled_at = self._z.keys_polled_at
            for _ in range(_LONGEST_HOLD_FRAMES // 3):
                yield
                if self._z.keys_polled_at != polled_at:
                    break

    def _recover(self) -> Iterator[None]:
        """Run until the ROM could take another key."""
        reader = self._reader
        yield from _frames(2)
        yield from _frames_while(lambda: reader.is_deaf, _LONGEST_DEAF_FRAMES)
        yield from _frames_while(lambda: not reader.is_debounced, _DEBOUNCE_FRAMES)
