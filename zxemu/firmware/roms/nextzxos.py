"""NextZXOS, which grew from the +3's ROMs."""

from zxemu.firmware.roms.plus3 import PLUS_3

NEXTZXOS = PLUS_3._replace(roms=("next", "next-divmmc", "next-multiface"))
