"""`zx.nextregs`: the registers by which a Next's own hardware is set up."""

from zxemu.arguments import whole_number
from zxemu.board.board import Board
from zxemu.board.families.next import NextBoard
from zxemu.core.systems.next.registers import RESET
from zxemu.errors import UsageError

_MULTIFACE_NMI, _KEPT_BITS = 0x08, 0x90  # in NextReg 02


class NextRegisters:
    """Reading and writing take no time, and have the effects that a program's would."""

    __iter__ = None  # or Python would iterate by reading until it was refused

    def __init__(self, board: Board) -> None:
        if not isinstance(board, NextBoard):
            raise UsageError(f"The {board.model.title} has no NextRegs. Use the model next.")
        self._board = board

    def __getitem__(self, number: int) -> int:
        return self._board.read_register(whole_number(number, "A NextReg's number", 0xFF))

    def __setitem__(self, number: int, value: int) -> None:
        number = whole_number(number, "A NextReg's number", 0xFF)
        self._board.write_register(number, whole_number(value, "A NextReg's value", 0xFF))
        self._board.finish_frame(self._board.z.frame_count)  # a reset is Python's to carry out


def press_multiface_button(board: Board) -> None:
    """NextReg 02 does the same, but would then say that a program had asked."""
    assert isinstance(board, NextBoard)
    causes = int(board.z.registers[RESET])
    board.write_register(RESET, causes & _KEPT_BITS | _MULTIFACE_NMI)
    board.z.registers[RESET] = causes
