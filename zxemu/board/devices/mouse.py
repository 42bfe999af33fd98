"""The Kempston mouse."""

from collections.abc import Iterator

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.sections import BYTE, Field
from zxemu.board.wires import Wire
from zxemu.core.chips import mouse
from zxemu.core.wiring import Phase
from zxemu.errors import UsageError
from zxemu.models import Model


class KempstonMouse(Device[Board]):
    name = "mouse"
    state_type = mouse.Mouse
    state: mouse.Mouse
    layout = {"x": Field("x", BYTE), "y": Field("y", BYTE), "held": Field("buttons", (0, 7))}

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return model.ula is not None

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.READ, mouse.read_mouse, 0xFF, 0xDF)

    def scroll(self, down: int) -> None:
        raise UsageError("A Kempston mouse has no wheel. The Next's mouse has one.")
