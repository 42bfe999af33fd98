"""The two joystick sockets, which take Mega Drive pads, and the keys beyond a Spectrum's 40.

A key is numbered by its half-row times 8, plus its column. The extended keys are columns 5 and 6.
"""

import numpy as np

from zxemu.core.build.jit import compiled, handler, inline, widen
from zxemu.core.chips.joysticks import Sticks
from zxemu.core.records import Array, Derived, array
from zxemu.core.systems.next.input_mouse import ENABLE_MOUSE
from zxemu.core.systems.next.registers import PERIPHERALS_1, is_port_enabled, register
from zxemu.core.systems.next.state import Next

SINCLAIR_2, KEMPSTON_1, CURSOR, SINCLAIR_1, KEMPSTON_2, MD_1, MD_2, USER_KEYS = range(8)
IO_MODE, ULA_CONTROL = 0x0B, 0x68  # NextRegs
KEYMAP_HIGH, KEYMAP_LOW, KEYMAP_DATA = 0x28, 0x29, 0x2B
EXTENDED_KEYS_0, EXTENDED_KEYS_1, EXTRA_BUTTONS = 0xB0, 0xB1, 0xB2
NO_KEY = 7
_IS_IO, _CANCELS_CHORDS = 0x80, 0x10  # in the first two of those
_ENABLE_1F, _ENABLE_37, _ENABLE_SPECDRUM = 6, 7, 23
_BUTTONS = 12

_MATRIX = "^ZXCVASDFGQWERT1234509876POIUY\rLKJH $MNB"  # ^ is CAPS SHIFT, and $ SYMBOL SHIFT


def _keys(names: str) -> list[int]:
    return [_MATRIX.index(name) // 5 * 8 + _MATRIX.index(name) % 5 for name in names]


# By mode: the keys for right, left, down, up and fire, and the first button that the keymap has.
_FIXED_KEYS = np.array([_keys(keys) for keys in ("21345", "21345", "85670", "76890")], np.uint8)
_FIRST_MAPPED_BUTTON = np.array([_BUTTONS, 5, _BUTTONS, _BUTTONS, 5, 8, 8, 0], np.uint8)

# In the order of their bits in NextRegs B0 and B1: each one's number, and the chord that it makes.
_EXTENDED_KEYS = np.array(
    [
        (key, *_keys(chord))
        for key, chord in {
            0o66: "^8", 0o75: "^5", 0o76: "^6", 0o06: "^7",
            0o56: "$M", 0o55: "$N", 0o46: "$P", 0o45: "$O",
            0o05: "^$", 0o15: "^2", 0o16: "^9", 0o25: "^3",
            0o26: "^4", 0o35: "^ ", 0o36: "^1", 0o65: "^0",
        }.items()
    ],
    np.uint8,
)  # fmt: skip


class Pads(Sticks):
    """`positions` go on from fire, which is B, to C, A and START."""

    extra_buttons: Array = array(np.uint8, 2)  # Y, Z, X and MODE
    keymap: Array = array(np.uint8, 32)  # a key for each button, 16 to a pad
    keymap_address: int
    is_keymap_chosen: int  # and not that of a PS/2 keyboard
    extended_keys: Derived[int]  # that the pads are holding


@inline
def _mode(z: Next, pad: int) -> int:
    bits = register(z, PERIPHERALS_1) << 2 * pad
    return bits >> 6 & 3 | bits >> 1 & 4


@inline
def _hold(z: Next, key: int) -> None:
    z.stick_keys[key >> 3 & 7] |= 1 << (key & 7) & 0x1F


@compiled
def _press_key(z: Next, pads: Pads, key: int) -> None:
    _hold(z, key)
    for bit in range(len(_EXTENDED_KEYS)):
        if key == _EXTENDED_KEYS[bit, 0]:
            pads.extended_keys |= 1 << bit
            if not register(z, ULA_CONTROL) & _CANCELS_CHORDS:
                _hold(z, widen(_EXTENDED_KEYS[bit, 1]))
                _hold(z, widen(_EXTENDED_KEYS[bit, 2]))


@compiled
def _press_keys(z: Next, pads: Pads) -> None:
    pads.extended_keys = 0
    for half_row in range(8):
        z.stick_keys[half_row] = 0
    for pad in range(0 if register(z, IO_MODE) & _IS_IO else 2):
        mode, held = _mode(z, pad), widen(pads.extra_buttons[pad]) << 8 | widen(pads.positions[pad])
        for button in range(_BUTTONS):
            if not held >> button & 1:
                continue
            if button >= _FIRST_MAPPED_BUTTON[mode]:
                _press_key(z, pads, widen(pads.keymap[16 * pad + button]))
            elif button < 5 and _FIRST_MAPPED_BUTTON[mode] == _BUTTONS:
                _hold(z, widen(_FIXED_KEYS[mode & 3, button]))


def press_pads_keys(z: Next, pads: Pads) -> None:
    _press_keys(z, pads)


@handler
def obey_settings(z: Next, pads: Pads, number: int, value: int) -> int:
    if number == KEYMAP_HIGH:
        pads.is_keymap_chosen = value >> 7 & 1
    elif number == KEYMAP_LOW:
        pads.keymap_address = value & 31
    elif number == KEYMAP_DATA:
        if pads.is_keymap_chosen:
            pads.keymap[pads.keymap_address & 31] = value & 0x3F
        pads.keymap_address = (pads.keymap_address + 1) & 31
    _press_keys(z, pads)
    return value


@handler
def read_port(z: Next, pads: Pads, port: int, value: int) -> int:
    """1F or 37, if a pad is set to it. DF is another 1F where there is a SpecDrum and no mouse."""
    is_second = port & 0xFF == 0x37
    is_alias = is_port_enabled(z, _ENABLE_SPECDRUM) and not is_port_enabled(z, ENABLE_MOUSE)
    is_enabled = is_port_enabled(z, _ENABLE_37 if is_second else _ENABLE_1F)
    if not is_enabled or (port & 0xFF == 0xDF and not is_alias):
        return value
    held, answers = 0, False
    for pad in range(2):
        if _mode(z, pad) == (MD_2 if is_second else MD_1):
            held, answers = held | widen(pads.positions[pad]), True
        elif _mode(z, pad) == (KEMPSTON_2 if is_second else KEMPSTON_1):
            held, answers = held | widen(pads.positions[pad]) & 0x3F, True
    return held if answers else value


@handler
def read_extra_buttons(z: Next, pads: Pads, number: int, value: int) -> int:
    for pad in range(2):
        held = widen(pads.extra_buttons[pad])
        value |= (held << 1 & 14 | held >> 3 & 1) << 4 * pad
    return value


@handler
def read_extended_keys(z: Next, pads: Pads, number: int, value: int) -> int:
    """The host holds one of them by holding its chord."""
    held = pads.extended_keys
    for bit in range(len(_EXTENDED_KEYS)):
        shift, key = widen(_EXTENDED_KEYS[bit, 1]), widen(_EXTENDED_KEYS[bit, 2])
        is_shifted = widen(z.keys[shift >> 3]) >> (shift & 7)
        held |= (is_shifted & widen(z.keys[key >> 3]) >> (key & 7) & 1) << bit
    return held & 0xFF if number == EXTENDED_KEYS_0 else held >> 8
