"""The catalogues of ROMs and programs, and finding or downloading their files."""

from zxemu.media.catalogue import PROGRAMS, Program
from zxemu.media.programs import catalogue_model, find_program
from zxemu.media.roms import load_roms

__all__ = ["PROGRAMS", "Program", "catalogue_model", "find_program", "load_roms"]
