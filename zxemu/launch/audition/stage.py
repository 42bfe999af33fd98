"""What a trial may vary, and the boards on which trials are held."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from zxemu.board.board import Board
from zxemu.board.options import Options
from zxemu.errors import ZxError
from zxemu.firmware.known import power_on
from zxemu.formats.tape.contents import Tape
from zxemu.launch.autoload import Manner, load_tape
from zxemu.media.roms import find_rom
from zxemu.models import MODELS


@dataclass(frozen=True)
class Setup:
    """A machine, and a way to load a tape on it."""

    model: str
    ram_k: int | None = None  # None for the model's usual
    addons: tuple[str, ...] = ()
    manner: Manner = field(default_factory=Manner)

    def loaded(self, **changes: object) -> "Setup":
        return replace(self, manner=replace(self.manner, **changes))  # type: ignore[arg-type]


class Verdict(NamedTuple):
    setup: Setup
    reason: str = ""  # why it is not the first that was tried
    complaint: str = ""  # what was seen and what to try, if nothing worked

    @property
    def complaints(self) -> tuple[str, ...]:
        return (self.complaint,) if self.complaint else ()


@dataclass(frozen=True)
class Stage:
    tape: Tape
    path: Path | None
    options: Options  # the user's, of which a setup overrides the RAM and the add-ons
    roms: dict[str, bytes]  # by model: those that need not be looked for
    rom_folder: Path | None = None
    may_change_model: bool = False
    may_change_ram: bool = False
    may_add_addons: bool = False
    prefers_music: bool = False

    def rom(self, model: str) -> bytes | None:
        """None unless it is on this computer. A trial is no reason for a download."""
        if model not in self.roms:
            found = [find_rom(name, self.rom_folder) for name in MODELS[model].roms]
            self.roms[model] = b"".join(rom.data for rom in found if rom) if all(found) else b""
        return self.roms[model] or None

    def board(self, setup: Setup) -> Board | None:
        """With LOAD entered. None if the ROM is missing, or the options or tape do not suit it."""
        model, rom = MODELS[setup.model], self.rom(setup.model)
        if rom is None:
            return None
        options = self.options._replace(ram_k=setup.ram_k or model.ram_k, addons=setup.addons)
        try:
            options.check(model)
            board = power_on(model, rom, options)
            load_tape(board, self.tape, "", self.path, setup.manner)
        except ZxError:
            return None
        return board
