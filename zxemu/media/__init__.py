"""The catalogues of ROMs and programs, and finding or downloading their files."""

from typing import TYPE_CHECKING

from zxemu.lazy import on_first_use
from zxemu.media.catalogue import PROGRAMS, Program
from zxemu.media.roms import load_roms

if TYPE_CHECKING:
    from zxemu.media.programs import catalogue_model, find_program

__all__ = ["PROGRAMS", "Program", "catalogue_model", "find_program", "load_roms"]

# Imported on first use, since a machine starts without a program.
_HOMES = {"catalogue_model": "programs", "find_program": "programs"}

if not TYPE_CHECKING:  # or mypy would take any name for one of them
    __getattr__ = on_first_use(__name__, _HOMES)
