"""The +3's disk controller."""

from collections.abc import Iterator

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.sections import BYTE, Field, Section, require
from zxemu.board.wires import Wire
from zxemu.core.chips import upd765
from zxemu.core.wiring import Phase
from zxemu.models import Model

_MOST_PARAMETERS = 8


class DiskController(Device[Board]):
    name = "upd765"
    state_type = upd765.DiskController
    state: upd765.DiskController
    layout = {
        "command": Field("command", BYTE),
        "drive_and_head": Field("unit", BYTE),
        "parameters_due": Field("bytes_awaited", BYTE),
        "parameters_taken": Field("bytes_received", BYTE),
        "next_result": Field("results", BYTE),
        "results_due": Field("result_count", BYTE),
        "seek_result": Field("seek_status", BYTE),
    }

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.has_disk_controller

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.READ, upd765.read_status, 0xF002, 0x2000)
        yield Wire(Phase.READ, upd765.read_data, 0xF002, 0x3000)
        yield Wire(Phase.WRITE, upd765.write_data, 0xF002, 0x3000)

    def reset(self) -> None:
        self.state.buffer[:] = 0

    def load(self, section: Section) -> None:
        super().load(section)
        require(self.state.bytes_received + self.state.bytes_awaited <= _MOST_PARAMETERS)
