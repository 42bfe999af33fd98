"""The key matrix."""

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.sections import TIME_OR_NEVER, Field
from zxemu.core.z80.state import NEVER
from zxemu.models import Model


class Keyboard(Device[Board]):
    name = "keyboard"
    layout = {
        "half_rows": Field("keys", (0, 0x1F)),
        "polled_at": Field("keys_polled_at", TIME_OR_NEVER),
    }

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        board.z.keys_polled_at = -NEVER

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return True
