"""Key names, and the chords that type each character."""

import functools
from collections.abc import Iterable

import numpy as np

from zxemu.basic.keyboards import KEYBOARDS, Keyboard
from zxemu.board.glyphs import QUADRANTS
from zxemu.core.records import Array
from zxemu.errors import UsageError

Chord = tuple[str, ...]

_SHIFTED_NAMES = {"LEFT": "5", "DOWN": "6", "UP": "7", "RIGHT": "8", "DELETE": "0", "RUBOUT": "0"}
_OTHER_NAMES = {"NEWLINE": "ENTER", "RETURN": "ENTER", "\n": "ENTER", " ": "SPACE", "SYMBOL": "SYM"}
_LOOK_ALIKES = {"^": "↑", "`": "£"}


class Layout:
    def __init__(self, keyboard: Keyboard) -> None:
        shift = keyboard.shift
        self._is_spectrum = "SYM" in keyboard.keys
        self._places = {
            key.name: (half_row, 1 << bit)
            for half_row, keys in enumerate(keyboard.half_rows)
            for bit, key in enumerate(keys)
        }
        self._named: dict[str, Chord] = {name: (name,) for name in self._places}
        self._named |= {name: (shift, key) for name, key in _SHIFTED_NAMES.items()}
        self._named |= {name: (key,) for name, key in _OTHER_NAMES.items() if key in self._places}
        self._named |= {"CAPS": (shift,), "SHIFT": (shift,)}
        self._named |= {k.editing: (shift, k.name) for k in keyboard.keys.values() if k.editing}
        self._named.setdefault("BREAK", ("SPACE",))
        self._typed = (
            self._spectrum_chords(keyboard) if self._is_spectrum else self._zx8x_chords(keyboard)
        )
        self._typed |= {" ": [("SPACE",)], "\n": [("ENTER",)]}
        self._typed |= {a: self._typed[b] for a, b in _LOOK_ALIKES.items() if b in self._typed}

    @staticmethod
    def _spectrum_chords(keyboard: Keyboard) -> dict[str, list[Chord]]:
        typed: dict[str, list[Chord]] = {}
        graphics_mode = ("CAPS", "9")
        for name, key in keyboard.keys.items():
            typed[key.extended_symbol] = [("CAPS", "SYM"), ("SYM", name)]
            typed[key.symbol] = [("SYM", name)]
            if key.graphic:
                inverse = QUADRANTS[15 - QUADRANTS.index(key.graphic)]
                typed[key.graphic] = [graphics_mode, (name,), graphics_mode]
                typed[inverse] = [graphics_mode, ("CAPS", name), graphics_mode]
            if len(name) == 1:
                typed[name] = [("CAPS", name)]
                typed[name.lower()] = [(name,)]
        return typed

    @staticmethod
    def _zx8x_chords(keyboard: Keyboard) -> dict[str, list[Chord]]:
        typed: dict[str, list[Chord]] = {}
        graphics_mode = ("SHIFT", "9")
        for name, key in keyboard.keys.items():
            typed[key.shifted] = [("SHIFT", name)]
            typed[key.character] = typed[key.character.lower()] = [(name,)]
            if key.graphic:
                typed[key.graphic] = [graphics_mode, ("SHIFT", name), graphics_mode]
                typed["█"] = [graphics_mode, ("SPACE",), graphics_mode]
        return typed

    def chords_typing(self, character: str) -> list[Chord]:
        if character not in self._typed:
            raise UsageError(f"This keyboard cannot type {character!r}.")
        return self._typed[character]

    def chord_for(self, character_or_name: str) -> Chord:
        """The one chord that types a character, or that a longer name stands for."""
        if len(character_or_name) != 1:
            return self.keys_named(character_or_name)
        chord, *others = self.chords_typing(character_or_name)
        if others:
            raise UsageError(f"{character_or_name!r} takes more than one key press. Use `type`.")
        return chord

    def keys_named(self, *names: str | int) -> Chord:
        """A letter names its key, in either case. A symbol names the chord that types it."""
        keys: list[str] = []
        for name in map(str, names):
            if name.upper() in self._named:
                keys += self._named[name.upper()]
            elif len(name) == 1:
                keys += self.chord_for(name)
            else:
                words = " ".join(known for known in self._named if len(known) > 1)
                raise UsageError(f"There is no key {name!r}. Use a letter, a digit or: {words}.")
        return tuple(keys)

    def matrix(self, keys: Iterable[str]) -> Array:
        half_rows = np.zeros(8, np.uint8)
        for half_row, bit in map(self._places.__getitem__, keys):
            half_rows[half_row] |= bit
        return half_rows


@functools.cache
def layout(dialect: str) -> Layout:
    return Layout(KEYBOARDS[dialect])
