"""Passing key presses to the machine at a pace that it can follow.

A host sends taps shorter than a frame, and the next key before the last is up. While the ROM is
taking keys, presses go to it one by one when it is ready. A game gets them at once and together.
"""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from zxemu.firmware.keys import Chord
from zxemu.firmware.pasting import pasting
from zxemu.firmware.typist import key_reader
from zxemu.machine.machine import Machine, board_of

SHIFT_KEYS = frozenset({"CAPS", "SYM", "SHIFT"})
_SHORTEST_PRESS_FRAMES = 3  # the ZX80 and ZX81 want the same reading in two whole frames
_PATIENCE_FRAMES = 250  # a ROM that is busy for longer is taken to be running a program
_LONGEST_POLLING_GAP_FRAMES = 25  # a game may PAUSE between its looks at the keys
_LONGEST_TYPED_FRAMES = 12  # a key that is held for longer is not being typed


@dataclass(eq=False)
class _Press:
    chord: Chord
    is_typed: bool
    frames_waited: int = 0  # at the head of the queue
    frames_down: int = 0


@dataclass(frozen=True)
class _Release:
    press: _Press


@dataclass(frozen=True)
class _Text:
    text: str
    is_pasted: bool  # so that at BASIC's prompt it is lines, with their keywords spelt out


class KeyFeeder:
    def __init__(self) -> None:
        self.keys_down: frozenset[str] = frozenset()
        self._machine: Machine | None = None
        self._queue: deque[_Press | _Release | _Text] = deque()
        self._held_on_host: dict[Hashable, _Press] = {}
        self._pressed: list[_Press] = []
        self._typing: Iterator[object] | None = None
        self._frame = 0
        self._rom_waited_frame = 0
        self._program_polled_frame = -_PATIENCE_FRAMES

    @property
    def is_typing_text(self) -> bool:
        return bool(self._typing) or any(isinstance(item, _Text) for item in self._queue)

    def interrupt(self, source: Hashable, chord: Chord) -> None:
        """Press at once, as BREAK must be, dropping the presses that wait for a busy ROM."""
        self._queue = deque(item for item in self._queue if isinstance(item, _Release))
        self.press(source, chord, is_typed=False)

    def press(self, source: Hashable, chord: Chord, *, is_typed: bool = True) -> None:
        """Hold a chord until `release` is called with the same source."""
        self.release(source)
        self._held_on_host[source] = _Press(chord, is_typed)
        self._queue.append(self._held_on_host[source])

    def release(self, source: Hashable) -> None:
        if press := self._held_on_host.pop(source, None):
            self._queue.append(_Release(press))

    def release_all(self) -> None:
        for source in list(self._held_on_host):
            self.release(source)

    def type(self, text: str) -> None:
        if text:
            self._queue.append(_Text(text, is_pasted=False))

    def paste(self, text: str) -> None:
        if text:
            self._queue.append(_Text(text, is_pasted=True))

    def cancel(self) -> None:
        """Drop whatever is held or waiting."""
        self._queue.clear()
        self._held_on_host.clear()
        self._pressed.clear()
        self._typing = None
        self.keys_down = frozenset()
        if self._machine:
            self._machine.release_keys()

    def feed(self, machine: Machine) -> None:
        """Set the keys for the coming frame."""
        if machine is not self._machine:
            self._change_to(machine)
        self._frame += 1
        reader = key_reader(board_of(machine))
        if reader.is_polled:
            self._program_polled_frame = self._frame
        elif reader.is_waiting:
            self._rom_waited_frame = self._frame
        if self._types_on():
            return
        while self._queue and not self._typing and self._take(self._queue[0], machine):
            self._queue.popleft()
        if not self._types_on():
            self._apply(machine)

    def _change_to(self, machine: Machine) -> None:
        """Keys that are held on the host carry over, as they should after a rewind."""
        self._machine, self._typing, self.keys_down = machine, None, frozenset()
        self._rom_waited_frame = self._frame  # it may be booting
        machine.release_keys()

    def _types_on(self) -> bool:
        typing, self._typing = self._typing, None  # stays None if the generator raises
        for _ in typing or ():
            self._typing = typing
            return True
        return False

    def _take(self, item: _Press | _Release | _Text, machine: Machine) -> bool:
        """Act on the head of the queue, or return False if its time has not come."""
        if isinstance(item, _Release):
            return self._lift([item.press] if item.press in self._pressed else [])
        if isinstance(item, _Text):
            if not self._lift(self._pressed) or self.keys_down:
                return False
            self._typing = _typing(machine, item)
        elif item.is_typed and self._is_for_the_rom(item):
            if not self._lift(self._pressed) or self.keys_down or not machine.ready_for_key:
                item.frames_waited += 1
                return False
            self._pressed.append(item)
        elif (set(item.chord) - SHIFT_KEYS) & (self.keys_down - self._wanted()):
            return False  # the machine has yet to see this key go up
        else:
            self._pressed.append(item)
        return True

    def _is_for_the_rom(self, press: _Press) -> bool:
        held = [each for each in (*self._pressed, press) if each in self._held_on_host.values()]
        held_frames = [each.frames_down or each.frames_waited for each in held]
        last_poll = self._program_polled_frame
        return (
            max(held_frames, default=0) <= _LONGEST_TYPED_FRAMES
            and self._frame - self._rom_waited_frame < _PATIENCE_FRAMES
            and self._frame - last_poll > _LONGEST_POLLING_GAP_FRAMES
            and self._rom_waited_frame > last_poll
        )

    def _lift(self, presses: list[_Press]) -> bool:
        if any(press.frames_down < _SHORTEST_PRESS_FRAMES for press in presses):
            return False
        self._pressed = [press for press in self._pressed if press not in presses]
        return True

    def _wanted(self) -> frozenset[str]:
        return frozenset(key for press in self._pressed for key in press.chord)

    def _apply(self, machine: Machine) -> None:
        wanted = self._wanted()
        keys = _step_towards(self.keys_down, wanted)
        for key in self.keys_down - keys:
            machine.key_up(key)
        for key in keys - self.keys_down:
            machine.key_down(key)
        self.keys_down = keys
        for press in self._pressed:
            press.frames_down += keys == wanted


def _typing(machine: Machine, item: _Text) -> Iterator[None]:
    """Puts off the error for a character that has no key until the text has left the queue."""
    yield from (
        pasting(board_of(machine), item.text) if item.is_pasted else machine.typing(item.text)
    )


def _step_towards(down: frozenset[str], wanted: frozenset[str]) -> frozenset[str]:
    """Shifts never move in the same frame as other keys.

    A program may be halfway through scanning the keyboard when a frame ends. If both changed
    then, it would read the 5 of a cursor key without its shift.
    """
    if down & SHIFT_KEYS == wanted & SHIFT_KEYS:
        return wanted
    if down - SHIFT_KEYS - wanted:
        return down & (wanted | SHIFT_KEYS)
    return (down - SHIFT_KEYS) | (wanted & SHIFT_KEYS)
