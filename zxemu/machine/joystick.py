"""Joysticks, and the interfaces that they are plugged into."""

from typing import Any

from zxemu.arguments import one_of
from zxemu.board.board import Hardware
from zxemu.board.spectrum import SpectrumHardware
from zxemu.core.chips.state import Stick
from zxemu.firmware.keys import layout
from zxemu.models import AyPorts, Model

_DIRECTIONS = {bit.name.lower(): bit for bit in Stick}

# The keys that each of two sticks presses, for right, left, down, up and fire. A one-stick
# interface gets the Sinclair's second port beside it.
_SINCLAIR_2 = "21345"
_KEYS = {
    "kempston": ("", _SINCLAIR_2),
    "sinclair": ("76890", _SINCLAIR_2),
    "cursor": ("85670", _SINCLAIR_2),
    "timex": ("", ""),
}
KINDS = tuple(_KEYS)


def kinds_for(model: Model) -> tuple[str, ...]:
    """The interfaces that the model can take. The first is its usual one."""
    if model.family.name == "zx8x":
        return "cursor", "sinclair"
    return KINDS[::-1] if model.ay == AyPorts.TIMEX else KINDS[:-1]


def connect(hardware: Hardware[Any], kind: str) -> None:
    """Show the sticks' present positions through this interface."""
    z = hardware.z
    if isinstance(hardware, SpectrumHardware):
        z.has_kempston, z.has_timex_sticks = kind == "kempston", kind == "timex"
    held = (
        key
        for keys, position in zip(_KEYS[kind], z.sticks, strict=True)
        for bit, key in enumerate(keys)
        if position >> bit & 1
    )
    z.stick_keys[:] = layout(hardware.spec.dialect).matrix(held)


class Joystick:
    def __init__(self, hardware: Hardware[Any], kind: str, number: int) -> None:
        self._hardware, self._kind = hardware, kind
        self._index = one_of(number, "The joystick's number", (1, 2)) - 1

    def set(self, *directions: str) -> None:
        """Hold these of up, down, left, right and fire, and let the others go."""
        names = {one_of(str(name).lower(), "A direction", _DIRECTIONS) for name in directions}
        self._hardware.z.sticks[self._index] = sum(_DIRECTIONS[name] for name in names)
        connect(self._hardware, self._kind)
