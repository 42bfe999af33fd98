"""The Beta 128 disk interface, with one drive."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from zxemu.board.board import Board
from zxemu.board.devices.drive import DRIVE_LAYOUT, DiskDrive
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.options import Options
from zxemu.board.sections import BYTE, COUNT, FLAG, WORD, Field, Section
from zxemu.board.wires import Wire
from zxemu.core.chips import wd1793_state as chip
from zxemu.core.chips.drive import LAST_CYLINDER
from zxemu.core.systems.spectrum import beta
from zxemu.core.systems.spectrum.state import (
    DOS_ENTRIES_START,
    DOS_ROM,
    PAGE_BYTES,
    ROM_BYTES,
    ROM_PAGE,
)
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.contents import BetaState, Snapshot
from zxemu.media.roms import tr_dos_rom
from zxemu.models import BETA, Model, Paging

_FIRST_128K_ENTRY = 0x3D00  # its 48 BASIC has code in the page below, which a 48K's has not
_BASIC_ROM_7FFD = 0x10
_ROM_START = ROM_PAGE * PAGE_BYTES + DOS_ROM * ROM_BYTES


class Beta128(DiskDrive):
    name = BETA
    system_name = "beta"
    state_type = beta.Beta
    state: beta.Beta
    layout = DRIVE_LAYOUT | {
        "paged": Field("is_paged", FLAG),
        "system": Field("inputs", BYTE),
        "command": Field("command", BYTE),
        "track_register": Field("track", BYTE),
        "sector_register": Field("sector", BYTE),
        "data_register": Field("data", BYTE),
        "errors": Field("errors", BYTE),
        "type_1_status": Field("shows_head_status", FLAG),
        "drq": Field("requests_data", FLAG),
        "intrq": Field("requests_interrupt", FLAG),
        "interrupt_conditions": Field("interrupt_conditions", (0, 0x0F)),
        "head_loaded": Field("is_head_loaded", FLAG),
        "steps_outwards": Field("steps_outwards", FLAG),
        "tick": Field("tick", COUNT),
        "stage": Field("stage", (chip.IDLE, chip.WRITING_TRACK)),
        "stage_ticks": Field("count", COUNT),
        "index_pulses": Field("index_pulses", COUNT),
        "sector_id": Field("sector_id", (0, 0xFFFFFFFF)),
        "crc": Field("crc", WORD),
        "owes_crc_byte": Field("owes_crc_byte", FLAG),
        "sector_weak": Field("is_sector_weak", FLAG),
    }

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        z, is_128k = self._spectrum.z, board.model.paging != Paging.NONE
        rom = tr_dos_rom(board.model, board.rom)
        board.store[_ROM_START : _ROM_START + ROM_BYTES] = np.frombuffer(rom, np.uint8)
        z.first_dos_entry = _FIRST_128K_ENTRY if is_128k else DOS_ENTRIES_START
        z.dos_entry_rom = is_128k

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.has_beta

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return model.takes_beta

    @property
    def _spectrum(self) -> SpectrumBoard:
        return cast(SpectrumBoard, self.board)

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.FETCH, beta.watch_fetch)
        yield Wire(Phase.READ, beta.read_controller, 0x9F, 0x1F)
        yield Wire(Phase.WRITE, beta.write_controller, 0x9F, 0x1F)
        yield Wire(Phase.READ, beta.read_requests, 0xFF, 0xFF)
        yield Wire(Phase.WRITE, beta.write_system, 0xFF, 0xFF)
        yield Wire(Phase.FRAME, beta.keep_time)

    def reset(self) -> None:
        """That clears port FF's latch, which holds the controller in reset."""
        state = self.state
        state.inputs = state.errors = state.is_head_loaded = state.interrupt_conditions = 0
        state.requests_data = state.requests_interrupt = 0
        state.stage, state.shows_head_status = chip.IDLE, True
        self._page(False)

    def reset_into_dos(self) -> None:
        """Reset the machine as the interface's switch can have it: with its own ROM at 0."""
        self.board.reset()
        if self.board.model.paging != Paging.NONE:
            self._spectrum.z.port_7ffd = _BASIC_ROM_7FFD
        self._page(True)

    def _page(self, is_paged: bool) -> None:
        self._spectrum.z.is_dos_paged = self.state.is_paged = is_paged
        self._spectrum.map_memory()

    def capture(self, snapshot: Snapshot) -> None:
        state = self.state
        snapshot.beta = BetaState(
            bool(state.is_paged),
            state.inputs,
            state.track,
            state.sector,
            state.data,
            state.errors,
            bool(state.steps_outwards),
            self.drive.cylinder,
        )

    def restore(self, snapshot: Snapshot) -> None:
        state, saved = self.state, snapshot.beta or BetaState()
        state.inputs, state.steps_outwards = saved.system, saved.steps_outwards
        state.track, state.sector, state.data = saved.track, saved.sector, saved.data
        state.errors = saved.status & (chip.CRC_ERROR | chip.NOT_FOUND)
        state.shows_head_status, state.is_head_loaded = True, saved.is_paged
        self.drive.cylinder = min(saved.cylinder, LAST_CYLINDER)
        self.drive.side = not saved.system & beta.FIRST_SIDE
        self.insert(saved.disk)
        self._page(saved.is_paged)

    def load(self, section: Section) -> None:
        super().load(section)
        self._page(bool(self.state.is_paged))
