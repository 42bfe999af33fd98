"""The Next's interrupts."""

from collections.abc import Iterator

from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.sections import TIME_OR_NEVER, Field
from zxemu.board.wires import Wire
from zxemu.core.systems.next import interrupts
from zxemu.core.wiring import Phase


class Interrupts(NextPart):
    name = "next-interrupts"
    layout = {"int_until": Field("int_until", TIME_OR_NEVER)}

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.FRAME, interrupts.interrupt_for_frame)
        yield from after_writes_to(interrupts.write_22, 0x22)
        yield from on_reads_of(interrupts.read_22, 0x22)

    def reset(self) -> None:
        self.board.z.int_until = 0
