"""DeZog's views of a Next's hardware. It offers them on any machine, where they are empty."""

import numpy as np

from zxemu.board.devices.next.video import Video
from zxemu.board.families.next import NextBoard
from zxemu.core.systems.next.video_state import (
    COLOUR,
    LAYER_CONTROL,
    SPRITE_PALETTE,
    SPRITE_WINDOW,
)
from zxemu.frontends.dzrp.debuggee import Debuggee

_ATTRIBUTE_BYTES, _PATTERN_BYTES, _PATTERNS = 5, 256, 64


def register(debuggee: Debuggee, number: int) -> bytes:
    board = debuggee.board
    return bytes([board.read_register(number) if isinstance(board, NextBoard) else 0])


def sprite_palette(debuggee: Debuggee, which: int) -> bytes:
    """Each colour is RRRGGGBB, and then blue's last bit."""
    if not (video := debuggee.board.find(Video)):
        return bytes(512)
    colours = video.state.palettes.reshape(2, 4, -1)[which & 1, SPRITE_PALETTE] & COLOUR
    return np.column_stack([colours >> 1, colours & 1]).astype(np.uint8).tobytes()


def sprite_window(debuggee: Debuggee) -> bytes:
    video = debuggee.board.find(Video)
    edges = bytes(video.state.windows.reshape(-1, 4)[SPRITE_WINDOW]) if video else bytes(4)
    return edges + register(debuggee, LAYER_CONTROL)


def sprites(debuggee: Debuggee, first: int, count: int) -> bytes:
    found = b""
    if video := debuggee.board.find(Video):
        rows = video.state.sprites.attributes.reshape(-1, 8)
        found = rows[first : first + count, :_ATTRIBUTE_BYTES].tobytes()
    return found.ljust(_ATTRIBUTE_BYTES * count, b"\0")


def sprite_patterns(debuggee: Debuggee, first_and_count: bytes) -> bytes:
    half = len(first_and_count) // 2
    first = int.from_bytes(first_and_count[:half], "little")
    size_bytes = _PATTERN_BYTES * min(int.from_bytes(first_and_count[half:], "little"), _PATTERNS)
    video = debuggee.board.find(Video)
    patterns = bytes(video.state.sprites.patterns) if video else b""
    return patterns[_PATTERN_BYTES * first :][:size_bytes].ljust(size_bytes, b"\0")
