"""The CPU and its clock, as far as saving them goes."""

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.registers import capture_registers, restore_registers
from zxemu.board.sections import CENTURY_SECONDS, COUNT, FLAG, TIME, Field, Section, require
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model


class Processor(Device[Board]):
    name = "cpu"
    is_always_saved = True
    layout = {
        "frames": Field("frame_count", COUNT),
        "nmi_requested": Field("nmi_pending", FLAG),
        "no_int_at": Field("int_refused_at", TIME),
        "no_nmi_at": Field("nmi_refused_at", TIME),
        "iff2_read_at": Field("iff2_copied_at", TIME),
    }

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return True

    def capture(self, snapshot: Snapshot) -> None:
        snapshot.registers = capture_registers(self.board.z)

    def restore(self, snapshot: Snapshot) -> None:
        restore_registers(self.board.z, snapshot.registers)

    def save(self) -> Section:
        return {"tstates": self.board.tstates} | super().save()

    def load(self, section: Section) -> None:
        super().load(section)
        now, z = section.get("tstates", self.board.tstates), self.board.z
        require(isinstance(now, int) and z.frame_count <= now <= CENTURY_SECONDS * z.clock_hz)
        self.board.set_tstates(now)
