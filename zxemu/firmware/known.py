"""Which firmware a ROM is, and a board that is fitted with it."""

import functools
from dataclasses import replace

from zxemu.board.assembly import assemble
from zxemu.board.board import Board
from zxemu.board.options import Options
from zxemu.firmware.record import Firmware
from zxemu.firmware.roms import (
    nextzxos,
    pentagon,
    plus3,
    sinclair48,
    sinclair128,
    ts2068,
    zx80,
    zx81,
)
from zxemu.firmware.traps import TapeTraps
from zxemu.media.catalogue import ROMS
from zxemu.media.roms import without_addon_rom
from zxemu.models import Model

FIRMWARES = (
    sinclair48.SINCLAIR_48,
    sinclair48.TC2048,
    sinclair128.SINCLAIR_128,
    sinclair128.PLUS_2,
    plus3.PLUS_3,
    pentagon.PENTAGON,
    ts2068.TS2068,
    nextzxos.NEXTZXOS,
    zx80.ZX80,
    zx81.ZX81,
)


def power_on(model: Model, rom: bytes, options: Options) -> Board:
    firmware = _identify(without_addon_rom(model, rom), model.roms, model.upgrade_roms)
    board = assemble(replace(model, dialect=firmware.dialect), rom, options)
    board.z.regular_scan_caller = firmware.regular_scan_caller
    board.connect([*board.devices.values(), TapeTraps(board, firmware.tape_routines)])
    return board


def firmware_of(board: Board) -> Firmware:
    model = board.model
    return _identify(without_addon_rom(model, board.rom), model.roms, model.upgrade_roms)


@functools.lru_cache(maxsize=32)
def _identify(rom: bytes, usual_roms: tuple[str, ...], upgrade_roms: tuple[str, ...]) -> Firmware:
    """By its hashes. An unknown ROM is taken for a patched copy of the model's own of its size."""
    fitting = [each for each in FIRMWARES if sum(ROMS[n].size_bytes for n in each.roms) == len(rom)]
    own = [each for each in fitting if each.roms in (usual_roms, upgrade_roms)]
    return next((each for each in fitting if _is_image_of(rom, each.roms)), (own or fitting)[0])


def _is_image_of(image: bytes, names: tuple[str, ...]) -> bool:
    for name in names:
        part, image = image[: ROMS[name].size_bytes], image[ROMS[name].size_bytes :]
        if not ROMS[name].matches(part):
            return False
    return True
