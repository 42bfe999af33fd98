"""Sharing the work between the interpreter and the translations of the ROMs."""

from zxemu.core.build.jit import call_handler, inline, widen
from zxemu.core.systems.spectrum.state import (
    FRAMES_BETWEEN_REPORTS,
    MOST_ROMS,
    NO_ROM,
    ROM_BYTES,
    Spectrum,
)
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.execution import run_instructions

# Translated code does not start a block that could pass the limit, so it is no use this near.
_NEAREST_LIMIT_TSTATES = 600


@inline
def _may_run_translated(z: Spectrum) -> bool:
    if z.rom == NO_ROM or z.contended[z.i >> 5 & 7]:
        return False
    has_time = z.limit - z.t > _NEAREST_LIMIT_TSTATES
    return has_time and z.translations[z.rom & (MOST_ROMS - 1)] != 0


@inline
def run_code(z: Spectrum) -> None:
    """Until the limit, or until the interpreter comes to a jump into a translated ROM."""
    z.translated_end = z.unwatched_rom_bytes if _may_run_translated(z) else 0
    if z.pc < z.translated_end:
        call_handler(widen(z.translations[z.rom & (MOST_ROMS - 1)]), z, 0, 0, 0)
        z.translated_end = z.unwatched_rom_bytes if _may_run_translated(z) else 0
    run_instructions(z)
    z.translated_end = 0


@inline
def sample_rom_use(z: Spectrum) -> None:
    """Once a frame, so that Python can tell which ROM is worth translating."""
    rom = z.rom & (MOST_ROMS - 1)
    if z.pc < ROM_BYTES and z.rom != NO_ROM and not z.halted and not z.translations[rom]:
        z.untranslated_frames[rom] += 1
        if z.untranslated_frames[rom] == FRAMES_BETWEEN_REPORTS:
            ask_for_service(z)
