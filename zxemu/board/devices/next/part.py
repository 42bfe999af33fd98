"""What the Next's devices share."""

from collections.abc import Callable, Iterator

from zxemu.board.device import Device
from zxemu.board.families.next import NextBoard
from zxemu.board.options import Options
from zxemu.board.wires import Wire
from zxemu.core.wiring import Phase
from zxemu.models import NEXT, Model


class NextPart(Device[NextBoard]):
    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.family == NEXT


def after_writes_to(handler: Callable[..., int], *registers: int) -> Iterator[Wire]:
    return (Wire(Phase.REGISTER_WRITTEN, handler, 0xFF, number) for number in registers)


def on_reads_of(handler: Callable[..., int], *registers: int) -> Iterator[Wire]:
    return (Wire(Phase.REGISTER_READ, handler, 0xFF, number) for number in registers)
