"""What a Spectrum's video chip showed in the last frame, and has shown so far in this one."""

import numpy as np

from zxemu.board.device import Device
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.options import Options
from zxemu.board.sections import BYTE, Field, Section, fields_as_section, fill_fields, parts_of
from zxemu.core.systems.spectrum.state import (
    HI_RES,
    KEPT_FRAMES,
    LAST_TARGET,
    PAGE_BYTES,
    SCREEN_BYTES,
    VIDEO_MODE,
    FrameLog,
)
from zxemu.formats.snapshot.packing import pack_array, unpack_array
from zxemu.models import Model

_SCREENS = {"screen": 0, "second_screen": PAGE_BYTES}
_FRAME = {
    "border": Field("border", (0, 7)),
    "mode": Field("video_mode", BYTE),
    "change_tstates": Field("event_tstates", (0, 1 << 20), "event_count"),
    "change_kinds": Field("event_targets", (0, LAST_TARGET), "event_count"),
    "change_values": Field("event_values", BYTE, "event_count"),
}


class Ula(Device[SpectrumBoard]):
    name = "ula"
    layout = {"bus_byte": Field("last_contended_byte", BYTE)}

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.ula is not None

    def _oldest_first(self) -> list[FrameLog]:
        z = self.board.z
        return z.logs[z.log_number + 1 :] + z.logs[: z.log_number + 1]

    def save(self) -> Section:
        frames = [
            fields_as_section(log, _FRAME)
            | {key: pack_array(log.screens[at:][:SCREEN_BYTES]) for key, at in _SCREENS.items()}
            for log in self._oldest_first()
        ]
        return super().save() | {"frames": frames}

    def load(self, section: Section) -> None:
        super().load(section)
        frames = parts_of(section, "frames", KEPT_FRAMES)
        for log, frame in zip(self._oldest_first(), frames, strict=False):
            fill_fields(log, _FRAME, frame)
            for key in _SCREENS.keys() & frame.keys():
                screen = unpack_array(frame[key], np.uint8, SCREEN_BYTES)
                log.screens[_SCREENS[key] :][: len(screen)] = screen
            is_mode = log.event_targets[: log.event_count] == VIDEO_MODE
            modes = log.event_values[: log.event_count][is_mode]
            log.has_hi_res = (log.video_mode | int(np.bitwise_or.reduce(modes))) & HI_RES
