"""The AY sound chip: built in, as both a Melodik and a Fuller Box, or as a ZON X."""

from collections.abc import Iterator

import numpy as np

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.sections import COUNT, Field, Section, require
from zxemu.board.wires import Wire
from zxemu.core.chips import ay
from zxemu.core.sound.generators import USED_BITS
from zxemu.core.systems.zx8x.sound import start_sound_frame
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import AyPorts, Model, Paging

_FFFD, _BFFD = (0xC002, 0xC000), (0xC002, 0x8000)
# The ports that take an address, take data, and give data.
_SINCLAIR = (_FFFD, _BFFD, _FFFD)
_AMSTRAD = (_FFFD, _BFFD, (0x8002, 0x8000))
_TIMEX = ((0xFF, 0xF5), (0xFF, 0xF6), (0xFF, 0xF6))
_FULLER = ((0xFF, 0x3F), (0xFF, 0x5F), (0xFF, 0x3F))


class Ay(Device[Board]):
    name = "ay"
    state_type = ay.Ay
    state: ay.Ay
    layout = {
        "ticks": Field("generators.tick", COUNT),
        "phases": Field("generators.counters", COUNT),
        "steps": Field("generators.steps", COUNT),
    }

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.ay != AyPorts.NONE

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return model.ula is not None and model.ay == AyPorts.NONE

    def wires(self) -> Iterator[Wire]:
        model = self.board.model
        own = _TIMEX if model.ay == AyPorts.TIMEX else _SINCLAIR
        own = _AMSTRAD if model.paging == Paging.AMSTRAD else own
        for address, data_in, data_out in (own,) if model.ay else (_SINCLAIR, _FULLER):
            yield Wire(Phase.WRITE, ay.latch_address, *address)
            yield Wire(Phase.WRITE, ay.write_register, *data_in)
            yield Wire(Phase.READ, ay.read_register, *data_out)
        yield Wire(Phase.FRAME, ay.start_frame)

    def reset(self) -> None:
        generators, logs = self.state.generators, self.board.z.sound
        self.state.address = 0
        generators.registers[:] = generators.steps[:] = generators.counters[:] = 0
        logs.frames[logs.number].ay.buffer[:] = generators.buffer

    def capture(self, snapshot: Snapshot) -> None:
        snapshot.ay_selected = self.state.address
        snapshot.ay_registers = bytes(self.state.generators.registers)

    def restore(self, snapshot: Snapshot) -> None:
        self.state.address = snapshot.ay_selected
        registers = np.frombuffer(snapshot.ay_registers, np.uint8)
        self.state.generators.registers[:] = registers & USED_BITS

    def load(self, section: Section) -> None:
        super().load(section)
        generators = self.state.generators
        counted_ticks = (generators.steps + generators.counters).max()
        require(counted_ticks <= generators.tick <= self.board.tstates)


class ZonX(Ay):
    """Bi-Pak's sound board. It decodes A0 to A3 and A7, and cannot be read."""

    name = "zonx"

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return False

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return model.sync_circuit is not None

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, ay.latch_address, 0x8F, 0x8F)
        yield Wire(Phase.WRITE, ay.write_register, 0x8F, 0x0F)
        yield Wire(Phase.FRAME, start_sound_frame)
        yield Wire(Phase.FRAME, ay.start_frame)
