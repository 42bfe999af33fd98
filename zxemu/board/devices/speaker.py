"""What was heard in the latest frames, so that the first after loading sounds as it would have."""

from zxemu.board.board import Board
from zxemu.board.device import Device
from zxemu.board.options import Options
from zxemu.board.sections import (
    BYTE,
    COUNT,
    FLAG,
    TIME,
    Field,
    Section,
    fields_as_section,
    fill_fields,
    parts_of,
)
from zxemu.core.sound.state import HEARD_FRAMES, TAPE_LEVEL, SoundLog
from zxemu.models import Model

_FRAME = {
    "speaker": Field("speaker", (0, 3)),
    "ear": Field("tape_level", BYTE),
    "ay_plays": Field("has_ay", FLAG),
    "ay_registers": Field("ay.registers", BYTE),
    "ay_ticks": Field("ay.tick", TIME),
    "ay_phases": Field("ay.counters", COUNT),
    "ay_steps": Field("ay.steps", COUNT),
    "change_tstates": Field("event_tstates", (0, 1 << 20), "event_count"),
    "change_kinds": Field("event_targets", (0, TAPE_LEVEL), "event_count"),
    "change_values": Field("event_values", BYTE, "event_count"),
}


class Speaker(Device[Board]):
    name = "sound"
    layout = {"ear": Field("sound.tape_level", FLAG)}

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return True

    def _oldest_first(self) -> list[SoundLog]:
        logs = self.board.z.sound
        return logs.frames[logs.number + 1 :] + logs.frames[: logs.number + 1]

    def save(self) -> Section:
        frames = [fields_as_section(log, _FRAME) for log in self._oldest_first()]
        return super().save() | {"frames": frames}

    def load(self, section: Section) -> None:
        super().load(section)
        frames = parts_of(section, "frames", HEARD_FRAMES)
        for log, frame in zip(self._oldest_first(), frames, strict=False):
            fill_fields(log, _FRAME, frame)
