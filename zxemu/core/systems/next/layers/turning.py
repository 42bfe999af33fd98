"""Mirroring and rotating, which tiles and sprites ask for by the same three bits."""

from zxemu.core.build.jit import inline

MIRROR_X, MIRROR_Y, ROTATE = 0x08, 0x04, 0x02
TURNS = MIRROR_X | MIRROR_Y | ROTATE


@inline
def runs_backwards(turns: int) -> bool:
    """A clockwise rotation is a swap of the axes, and a mirror."""
    return (turns & MIRROR_X != 0) != (turns & ROTATE != 0)


@inline
def row_through(turns: int, y: int, size: int) -> tuple[int, int]:
    """Which pixel of a square pattern a row starts with, and the step to the next."""
    y = size - 1 - y if turns & MIRROR_Y else y
    start, step = (y, size) if turns & ROTATE else (y * size, 1)
    return (start + (size - 1) * step, -step) if runs_backwards(turns) else (start, step)
