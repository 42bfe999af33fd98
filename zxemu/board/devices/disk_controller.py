"""The +3's disk controller, with drive A."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from zxemu.board.devices.drive import DRIVE_LAYOUT, DiskDrive
from zxemu.board.options import Options
from zxemu.board.sections import BYTE, COUNT, FLAG, TIME_OR_NEVER, WORD, Field, Section, require
from zxemu.board.wires import Wire
from zxemu.core.chips import upd765
from zxemu.core.chips.upd765_state import (
    FORMATTING_END,
    MOST_PARAMETERS,
    MOST_RESULTS,
    UNITS,
    Upd765,
)
from zxemu.core.wiring import Phase
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model

if TYPE_CHECKING:
    from zxemu.formats.disk.contents import Disk

_FIRST_SPECIFICATION = 0xAF, 0x02 | upd765.NO_DMA  # as +3DOS gives it, which snapshots rely on


class DiskController(DiskDrive):
    name = "upd765"
    version = 2
    system_name = "plus3"
    state_type = Upd765
    state: Upd765
    layout = DRIVE_LAYOUT | {
        "command": Field("command", (0, 0x1F)),
        "command_options": Field("options", BYTE),
        "parameters_due": Field("parameters_due", BYTE),
        "parameters_taken": Field("parameters_taken", BYTE),
        "drive_and_head": Field("unit_and_head", BYTE),
        "c": Field("cylinder", BYTE),
        "h": Field("head", BYTE),
        "r": Field("number", BYTE),
        "n": Field("size_code", BYTE),
        "eot": Field("last_number", BYTE),
        "gpl": Field("gap_bytes", BYTE),
        "dtl": Field("last_parameter", BYTE),
        "stage": Field("stage", (0, FORMATTING_END)),
        "next_tick": Field("tick", COUNT),
        "cells_into_stage": Field("position", WORD),
        "index_pulses": Field("index_pulses", BYTE),
        "id_seen": Field("has_seen_id", FLAG),
        "cylinder_faults": Field("cylinder_faults", BYTE),
        "last_id": Field("found_id", (0, 0xFFFFFFFF)),
        "data_mark": Field("mark", WORD),
        "crc": Field("crc", WORD),
        "sectors_done": Field("sectors_done", BYTE),
        "data": Field("data", BYTE),
        "data_due": Field("is_byte_due", FLAG),
        "st1": Field("st1", BYTE),
        "st2": Field("st2", BYTE),
        "results": Field("results", BYTE),
        "results_due": Field("results_due", (0, MOST_RESULTS)),
        "srt_hut": Field("step_and_unload", BYTE),
        "hlt_nd": Field("load_and_no_dma", BYTE),
        "head_unload_tick": Field("head_unloads_at_tick", COUNT),
        "present_cylinders": Field("present_cylinders", BYTE),
        "seek_results": Field("seek_results", BYTE),
        "seek_end_ticks": Field("seek_end_ticks", COUNT),
        "up_to_speed_tick": Field("up_to_speed_at_tick", COUNT),
        "run_down_tick": Field("run_down_at_tick", TIME_OR_NEVER),
        "disk_changed": Field("is_disk_changed", FLAG),
    }

    @classmethod
    def is_built_into(cls, model: Model, options: Options) -> bool:
        return model.has_disk_controller

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.READ, upd765.read_status, 0xF002, 0x2000)
        yield Wire(Phase.READ, upd765.read_data, 0xF002, 0x3000)
        yield Wire(Phase.WRITE, upd765.write_data, 0xF002, 0x3000)
        yield Wire(Phase.AFTER_WRITE, upd765.switch_motor, 0xF002, 0x1000)

    def insert(self, disk: "Disk | None", name: str = "", file: Path | None = None) -> None:
        super().insert(disk, name, file)
        self.state.is_disk_changed = True

    def reset(self) -> None:
        """The disk stays in, and the head where it is."""
        drive = self.drive.buffer.copy()
        self.state.buffer[:] = 0
        self.drive.buffer[:] = drive
        self.state.step_and_unload, self.state.load_and_no_dma = _FIRST_SPECIFICATION

    def restore(self, snapshot: Snapshot) -> None:
        self.state.run_down_at_tick = NEVER if snapshot.port_1ffd & upd765.MOTOR else 0

    def load(self, section: Section) -> None:
        super().load(section)
        chip = self.state
        require(chip.parameters_taken + chip.parameters_due <= MOST_PARAMETERS)
        if section["version"] == 1:
            self._take_results_of_version_1(section)

    def _take_results_of_version_1(self, section: Section) -> None:
        """It had no disk, so of a command's results only the first could be other than 0."""
        first, seek = bytes([section.get("next_result", 0), section.get("seek_result", 0)])
        self.state.results[max(self.state.results_due - 1, 0)] = first
        self.state.seek_results[seek % UNITS] = seek
