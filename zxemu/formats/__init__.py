"""Bytes to plain data and back."""

from typing import TYPE_CHECKING

from zxemu.lazy import on_first_use

if TYPE_CHECKING:
    from zxemu.formats.tape.blocks import DataBlock, Zx8xBlock
    from zxemu.formats.tape.header import Header
    from zxemu.formats.tape.menu import menu
    from zxemu.formats.tape.playing.playback import next_pulses, next_rom_block, progress
    from zxemu.formats.writing import encode, tape_from_bytes, tape_to_bytes

__all__ = [
    "DataBlock",
    "Header",
    "Zx8xBlock",
    "encode",
    "menu",
    "next_pulses",
    "next_rom_block",
    "progress",
    "tape_from_bytes",
    "tape_to_bytes",
]

# Imported on first use, since a machine starts with an empty deck and no file to read.
_HOMES = {
    "DataBlock": "tape.blocks",
    "Header": "tape.header",
    "Zx8xBlock": "tape.blocks",
    "encode": "writing",
    "menu": "tape.menu",
    "next_pulses": "tape.playing.playback",
    "next_rom_block": "tape.playing.playback",
    "progress": "tape.playing.playback",
    "tape_from_bytes": "writing",
    "tape_to_bytes": "writing",
}

if not TYPE_CHECKING:  # or mypy would take any name for one of them
    __getattr__ = on_first_use(__name__, _HOMES)
