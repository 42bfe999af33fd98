"""The joystick interfaces that answer on a port. The others hold keys down."""

from enum import IntEnum

import numpy as np

from zxemu.core.build.jit import handler, widen
from zxemu.core.computer import Computer
from zxemu.core.records import Array, Record, array


class Direction(IntEnum):
    """The bits of a stick's position, in the order of the Kempston port."""

    RIGHT = 1
    LEFT = 2
    DOWN = 4
    UP = 8
    FIRE = 16


_TIMEX_PIN_ORDER = (Direction.UP, Direction.DOWN, Direction.LEFT, Direction.RIGHT)
_TIMEX_PINS = np.array(
    [
        sum(1 << pin for pin, bit in enumerate(_TIMEX_PIN_ORDER) if position & bit)
        | (0x80 if position & Direction.FIRE else 0)
        for position in range(32)
    ],
    np.uint8,
)


class Sticks(Record):
    positions: Array = array(np.uint8, 2)


@handler
def read_kempston(z: Computer, sticks: Sticks, port: int, value: int) -> int:
    return widen(sticks.positions[0])


@handler
def read_empty_kempston(z: Computer, sticks: Sticks, port: int, value: int) -> int:
    return 0


@handler
def pull_timex_pins(z: Computer, sticks: Sticks, port: int, pins: int) -> int:
    """A8 and A9 each power a stick, whose switches pull the AY's pins low."""
    for stick in range(2):
        if port >> (8 + stick) & 1:
            pins &= ~widen(_TIMEX_PINS[sticks.positions[stick] & 31])
    return pins
