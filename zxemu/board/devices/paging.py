"""The three ways of paging memory. A snapshot has a place for all their state."""

from collections.abc import Iterator

from zxemu.board.device import Device
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.options import Options
from zxemu.board.wires import Wire
from zxemu.core.systems.spectrum import latches
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model, Paging

_48K_MODE_7FFD, _48K_MODE_1FFD = 0x30, 0x04  # 48 BASIC, with paging locked


class SinclairPaging(Device[SpectrumBoard]):
    name = "sinclair-paging"

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.paging == Paging.SINCLAIR_128

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.AFTER_WRITE, latches.write_7ffd, 0x8002, 0)
        if self.board.model.paging_latches_reads:
            yield Wire(Phase.AFTER_READ, latches.write_7ffd, 0x8002, 0)

    def reset(self) -> None:
        self.board.z.port_7ffd = self.board.z.port_1ffd = 0

    def capture(self, snapshot: Snapshot) -> None:
        snapshot.port_7ffd, snapshot.port_1ffd = self.board.z.port_7ffd, self.board.z.port_1ffd

    def restore(self, snapshot: Snapshot) -> None:
        self.board.z.port_7ffd = snapshot.port_7ffd if 7 in snapshot.banks else _48K_MODE_7FFD
        self.board.map_memory()


class AmstradPaging(SinclairPaging):
    name = "amstrad-paging"

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.paging == Paging.AMSTRAD

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.AFTER_WRITE, latches.write_7ffd, 0xC002, 0x4000)
        yield Wire(Phase.AFTER_WRITE, latches.write_1ffd, 0xF002, 0x1000)

    def restore(self, snapshot: Snapshot) -> None:
        self.board.z.port_1ffd = snapshot.port_1ffd if 7 in snapshot.banks else _48K_MODE_1FFD
        super().restore(snapshot)


class TimexPaging(Device[SpectrumBoard]):
    name = "timex-paging"

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.paging == Paging.TIMEX

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.READ, latches.read_f4, 0xFF, 0xF4)
        yield Wire(Phase.READ, latches.read_ff, 0xFF, 0xFF)
        yield Wire(Phase.AFTER_WRITE, latches.write_f4, 0xFF, 0xF4)
        yield Wire(Phase.AFTER_WRITE, latches.write_ff, 0xFF, 0xFF)

    def reset(self) -> None:
        self.board.z.port_f4 = self.board.z.port_ff = 0

    def capture(self, snapshot: Snapshot) -> None:
        snapshot.port_f4, snapshot.port_ff = self.board.z.port_f4, self.board.z.port_ff

    def restore(self, snapshot: Snapshot) -> None:
        self.board.z.port_f4, self.board.z.port_ff = snapshot.port_f4, snapshot.port_ff
        self.board.map_memory()
