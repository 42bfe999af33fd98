"""`zx.joystick(n)`."""

from zxemu.arguments import one_of
from zxemu.board.board import Board
from zxemu.board.devices.joysticks import Joysticks


class Joystick:
    def __init__(self, board: Board, number: int) -> None:
        self._board = board
        self._index = one_of(number, "The joystick's number", (1, 2)) - 1

    def set(self, *directions: str) -> None:
        """Hold these of up, down, left, right and fire, and let the others go.

        A Next's pad also has a, b (which is fire), c, x, y, z, start and mode.
        """
        sticks = self._board.device(Joysticks)
        names = {one_of(str(name).lower(), "A direction", sticks.controls) for name in directions}
        sticks.move(self._index, sum({sticks.controls[name] for name in names}))
