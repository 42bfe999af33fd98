"""ULAplus, which gives any Spectrum a palette and the Timex screen modes."""

from collections.abc import Iterator

import numpy as np

from zxemu.board.device import Device
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.sections import BYTE, Field, Section, fields_as_section, fill_fields, parts_of
from zxemu.board.wires import Wire
from zxemu.core.systems.spectrum import ulaplus
from zxemu.core.systems.spectrum.state import FIRST_SCREEN_PAGE, KEPT_FRAMES, NO_SCREEN, PAGE_BYTES
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.contents import Snapshot, UlaPlusState
from zxemu.models import Model

_BOTH_PORTS = 0xFFFF ^ ulaplus.SELECT_PORT ^ ulaplus.DATA_PORT, ulaplus.SELECT_PORT
_FRAME = {"registers": Field("registers", BYTE), "upper_screens": Field("upper_screens", BYTE)}


class UlaPlus(Device[SpectrumBoard]):
    name = "ulaplus"
    state_type = ulaplus.UlaPlus
    state: ulaplus.UlaPlus
    layout = {"selected": Field("selected", BYTE), "registers": Field("registers", BYTE)}

    def __init__(self, board: SpectrumBoard) -> None:
        super().__init__(board)
        for number in range(2):
            if (page := ulaplus.upper_screen_page(board.z, number)) != NO_SCREEN:
                board.z.page_targets[page] = ulaplus.UPPER_SCREENS + number * PAGE_BYTES
        board.map_memory()

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return model.ula is not None

    @property
    def shows_own_colours(self) -> bool:
        """Its palette is on, and has more than one colour."""
        registers = self.state.registers
        is_on = registers[ulaplus.MODE] & ulaplus.PALETTE_ON
        return bool(is_on and np.ptp(registers[: ulaplus.COLOURS]))

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, ulaplus.select_register, 0xFFFF, ulaplus.SELECT_PORT)
        yield Wire(Phase.WRITE, ulaplus.write_data, 0xFFFF, ulaplus.DATA_PORT)
        yield Wire(Phase.READ, ulaplus.read_data, 0xFFFF, ulaplus.DATA_PORT)
        if self.board.z.contends_without_mreq:
            yield Wire(Phase.WRITE, ulaplus.begin_write, *_BOTH_PORTS)
            yield Wire(Phase.AFTER_WRITE, ulaplus.end_write, *_BOTH_PORTS)
            yield Wire(Phase.READ, ulaplus.delay_read, *_BOTH_PORTS)
        yield Wire(Phase.AFTER_WRITE, ulaplus.write_timex_mode, 0xFF, 0xFF)
        yield Wire(Phase.FRAME, ulaplus.start_frame)

    def reset(self) -> None:
        self.board.library.call("reset_ulaplus", self.board.z, self.state)

    def show(self, colours: bytes, port_ff: int = 0, mode: int = ulaplus.PALETTE_ON) -> None:
        """Set the registers from outside. The board must then forget its frames."""
        z, registers = self.board.z, self.state.registers
        registers[: ulaplus.COLOURS] = np.frombuffer(colours, np.uint8)
        registers[ulaplus.MODE] = mode & (ulaplus.PALETTE_ON | ulaplus.GREYSCALE)
        timex_mode = port_ff & ulaplus.TIMEX_BITS
        is_the_sclds = z.is_scld and timex_mode == z.port_ff & ulaplus.TIMEX_BITS
        registers[ulaplus.TIMEX_MODE] = 0 if is_the_sclds else timex_mode

    def capture(self, snapshot: Snapshot) -> None:
        registers = self.state.registers
        timex_mode, page, _ = self.board.shown_pages()
        snapshot.ulaplus = UlaPlusState(
            mode=int(registers[ulaplus.MODE]),
            selected=self.state.selected,
            colours=bytes(registers[: ulaplus.COLOURS]),
            port_ff=timex_mode,
            shows_bank_7=page != FIRST_SCREEN_PAGE,
        )

    def restore(self, snapshot: Snapshot) -> None:
        if saved := snapshot.ulaplus:
            self.state.selected = saved.selected
            self.show(saved.colours, saved.port_ff, saved.mode)

    def _oldest_first(self) -> list[ulaplus.UlaPlusFrame]:
        frames, number = self.state.frames, self.board.z.log_number
        return frames[number + 1 :] + frames[: number + 1]

    def save(self) -> Section:
        frames = [fields_as_section(frame, _FRAME) for frame in self._oldest_first()]
        return super().save() | {"frames": frames}

    def load(self, section: Section) -> None:
        super().load(section)
        saved = parts_of(section, "frames", KEPT_FRAMES)
        for frame, part in zip(self._oldest_first(), saved, strict=False):
            fill_fields(frame, _FRAME, part)
