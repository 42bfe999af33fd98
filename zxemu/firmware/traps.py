"""Standing in for the ROMs' tape routines: fast loading, and catching what SAVE sends out.

The core returns at a port access near the start of each routine. `StandIn` takes over there.
"""

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.sections import TIME, Field, Section
from zxemu.core.computer import LOADING, NO_ADDRESS, SAVING
from zxemu.firmware.tape_routines import TapeRoutines


class TapeTraps(Device[Board]):
    name = "tape-traps"
    layout = {"load_retry_at": Field("load_trap_armed_at", TIME)}

    def __init__(self, board: Board, routines: TapeRoutines) -> None:
        super().__init__(board)
        self._routines = routines
        self.set_fast(True)

    def set_fast(self, is_fast: bool) -> None:
        self.is_fast = is_fast
        self._load = self._routines.load
        self._save = self._routines.fast_save if is_fast else self._routines.save
        load, save = self.board.z.traps
        hears_load = is_fast or self._routines.image == "zx81"  # which may name another file
        load.pc, load.caller = self._load.pc if hears_load else NO_ADDRESS, self._load.caller
        save.pc, save.caller = self._save.pc, self._save.caller

    def save(self) -> Section:
        return {"fast": self.is_fast} | super().save()

    def load(self, section: Section) -> None:
        super().load(section)
        self.set_fast(bool(section["fast"]))

    def serve(self) -> None:
        for number, site in ((LOADING, self._load), (SAVING, self._save)):
            if (trap := self.board.z.traps[number]).is_sprung:
                from zxemu.firmware.stand_in import StandIn

                trap.is_sprung = 0
                stand_in = StandIn(self.board, self._routines, site, self.is_fast)
                if number == LOADING:
                    stand_in.load()
                else:
                    stand_in.save()
