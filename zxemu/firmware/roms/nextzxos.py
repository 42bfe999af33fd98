"""NextZXOS, which grew from the +3's ROMs. Its 48K and 128K modes page in the older ones."""

from zxemu.firmware.editors.nextzxos import NextEditor
from zxemu.firmware.editors.spectrum import Editor48
from zxemu.firmware.key_readers import NextReader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.record import Loading
from zxemu.firmware.roms.plus3 import PLUS_3
from zxemu.firmware.roms.sinclair48 import SINCLAIR_48

NEXTZXOS = PLUS_3._replace(
    roms=("next", "next-divmmc", "next-multiface"),
    key_reader=NextReader,
    editors=(NextEditor, Editor48),
    loading=Loading(None, command_prefix='LOAD "t:": ', usr0_command="SPECTRUM: RANDOMIZE USR 0"),
    program_ends=(*SINCLAIR_48.program_ends, Landmark(0x08CD, "f9fdcb01ae")),
)
