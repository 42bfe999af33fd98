"""The public `Machine` and its parts."""

from typing import TYPE_CHECKING

from zxemu.lazy import on_first_use

if TYPE_CHECKING:
    from zxemu.machine.banks import Banks, Paging, SoundChip
    from zxemu.machine.card import Card
    from zxemu.machine.disk import Drive
    from zxemu.machine.joystick import Joystick
    from zxemu.machine.memory import Memory
    from zxemu.machine.mouse import Mouse
    from zxemu.machine.next_memory import NextPaging, Pages
    from zxemu.machine.next_registers import NextRegisters
    from zxemu.machine.printer import Printer
    from zxemu.machine.replay import Replay
    from zxemu.machine.screen import Screen

__all__ = [
    "Banks",
    "Card",
    "Drive",
    "Joystick",
    "Memory",
    "Mouse",
    "NextPaging",
    "NextRegisters",
    "Pages",
    "Paging",
    "Printer",
    "Replay",
    "Screen",
    "SoundChip",
]

# Imported on first use, since most runs touch few of them.
_HOMES = {
    "Banks": "banks",
    "Card": "card",
    "Drive": "disk",
    "Joystick": "joystick",
    "Memory": "memory",
    "Mouse": "mouse",
    "NextRegisters": "next_registers",
    "NextPaging": "next_memory",
    "Pages": "next_memory",
    "Paging": "banks",
    "Printer": "printer",
    "Replay": "replay",
    "Screen": "screen",
    "SoundChip": "banks",
}

if not TYPE_CHECKING:  # or mypy would take any name for one of them
    __getattr__ = on_first_use(__name__, _HOMES)
