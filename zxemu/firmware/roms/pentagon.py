"""The Pentagon's ROMs: the 128K's, with TR-DOS in the menu for the Tape Tester, and TR-DOS."""

from zxemu.firmware.roms.sinclair128 import SINCLAIR_128
from zxemu.models import TR_DOS_ROM

PENTAGON = SINCLAIR_128._replace(roms=("pentagon", TR_DOS_ROM))
