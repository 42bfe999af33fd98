"""The copper."""

from collections.abc import Iterator

import numpy as np

from zxemu.board.devices.next.part import NextPart, after_writes_to
from zxemu.board.families.next import NextBoard
from zxemu.board.sections import BYTE, TIME, TIME_OR_NEVER, WORD, Field, Section
from zxemu.board.wires import Wire
from zxemu.core.systems.next import beam, copper
from zxemu.core.wiring import Phase


class Copper(NextPart):
    """It must be the first part, so that the others hear of its writes before a later time."""

    name = "next-copper"
    state_type = copper.Copper
    state: copper.Copper
    layout = {
        "program": Field("program", WORD),
        "pc": Field("pc", (0, copper.INSTRUCTIONS - 1)),
        "reached_at": Field("reached_at", TIME),
        "due_at": Field("due_at", TIME_OR_NEVER),
        "held_byte": Field("held_byte", BYTE),
    }

    def __init__(self, board: NextBoard) -> None:
        super().__init__(board)
        self._find_noops()

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.CLOCK, copper.keep_time)
        yield Wire(Phase.REGISTER_READ, copper.precede_read)
        yield Wire(Phase.REGISTER_WRITING, copper.precede_write)
        for number in (copper.DATA, copper.CONTROL, copper.WORD_DATA, beam.LINE_OFFSET):
            yield Wire(Phase.REGISTER_WRITING, copper.precede_change, 0xFF, number)
        yield from after_writes_to(copper.write_list, copper.DATA, copper.WORD_DATA)

    def reset(self) -> None:
        """The list stays."""
        self.state.pc = self.state.held_byte = 0

    def load(self, section: Section) -> None:
        super().load(section)
        self._find_noops()

    def _find_noops(self) -> None:
        is_noop = self.state.program < copper.FIRST_EFFECTIVE
        places = np.where(is_noop, copper.INSTRUCTIONS, np.arange(copper.INSTRUCTIONS))
        self.state.noops_end[::-1] = np.minimum.accumulate(places[::-1])
