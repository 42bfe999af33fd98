"""Giving a Spectrum its ROMs' translations. They change speed, and never a result."""

import os

from zxemu.board.device import Device
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.options import Options
from zxemu.core.systems.spectrum.state import (
    FRAMES_BETWEEN_REPORTS,
    PAGE_BYTES,
    ROM_BYTES,
    ROM_PAGE,
)
from zxemu.core.translation import supply
from zxemu.models import Model
from zxemu.terminal import say


class Translator(Device[SpectrumBoard]):
    name = "translator"

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        is_on = os.environ.get("ZXEMU_TRANSLATE") != "0"
        return model.ula is not None and (is_on if options.translate is None else options.translate)

    def serve(self) -> None:
        z = self.board.z
        for number, frames in enumerate(z.untranslated_frames.tolist()):
            if frames >= FRAMES_BETWEEN_REPORTS:
                z.untranslated_frames[number] = 0
                z.translations[number] = supply.report_use(self._rom(number), frames)

    def wait_for_busy_roms(self) -> None:
        """For a benchmark, which wants the speed that a long run comes to."""
        twin = self.board.fork()
        twin.z.untranslated_frames[:] = 0
        twin.run_frames(FRAMES_BETWEEN_REPORTS - 1)
        (busy,) = (twin.z.untranslated_frames > FRAMES_BETWEEN_REPORTS // 8).nonzero()
        for number in busy.tolist():
            if not supply.translation_file(self._rom(number)).exists():
                say("translating a ROM for this computer. It takes most of a minute, once.")
            self.wait_for(number)

    def wait_for(self, number: int) -> None:
        self.board.z.translations[number] = supply.wait_for_translation(self._rom(number))

    def _rom(self, number: int) -> bytes:
        """As it is in memory, where a cartridge may have taken its place."""
        return bytes(self.board.store[ROM_PAGE * PAGE_BYTES + number * ROM_BYTES :][:ROM_BYTES])
