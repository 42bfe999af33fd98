"""`zx.mouse`."""

from zxemu.arguments import one_of, whole_number
from zxemu.board.board import Board
from zxemu.board.devices.mouse import KempstonMouse
from zxemu.errors import UsageError

_BUTTONS = {"right": 1, "left": 2, "middle": 4}
_FURTHEST_STEPS = 0xFFFF


class Mouse:
    def __init__(self, board: Board) -> None:
        self._board = board

    def _device(self) -> KempstonMouse:
        if device := self._board.find(KempstonMouse):
            return device
        raise UsageError('No mouse is plugged in. Give the machine addons=["mouse"].')

    def move(self, right: int, down: int) -> None:
        """By so many steps. A program loses track of more than 127 between its readings."""
        right = whole_number(right, "right", _FURTHEST_STEPS, -_FURTHEST_STEPS)
        down = whole_number(down, "down", _FURTHEST_STEPS, -_FURTHEST_STEPS)
        counters = self._device().state
        counters.x, counters.y = (counters.x + right) & 0xFF, (counters.y - down) & 0xFF

    def scroll(self, down: int) -> None:
        """Roll the wheel, which only a Next's has. A program loses track of more than 7 steps."""
        self._device().scroll(whole_number(down, "down", _FURTHEST_STEPS, -_FURTHEST_STEPS))

    def set(self, *buttons: str) -> None:
        """Hold these of left, right and middle, and let the others go."""
        names = {one_of(str(name).lower(), "A button", _BUTTONS) for name in buttons}
        self._device().state.buttons = sum(_BUTTONS[name] for name in names)
