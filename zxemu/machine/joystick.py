"""`zx.joystick(n)`."""

from zxemu.arguments import one_of
from zxemu.board.board import Board
from zxemu.board.devices.joysticks import Joysticks
from zxemu.core.chips.joysticks import Direction

_DIRECTIONS = {bit.name.lower(): bit for bit in Direction}


class Joystick:
    def __init__(self, board: Board, number: int) -> None:
        self._board = board
        self._index = one_of(number, "The joystick's number", (1, 2)) - 1

    def set(self, *directions: str) -> None:
        """Hold these of up, down, left, right and fire, and let the others go."""
        names = {one_of(str(name).lower(), "A direction", _DIRECTIONS) for name in directions}
        self._board.device(Joysticks).move(self._index, sum(_DIRECTIONS[name] for name in names))
