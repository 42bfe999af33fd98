"""The TS2068's ROMs: the 48K's BASIC, moved and extended, with the tape routines in the EXROM."""

from zxemu.basic import DIALECTS
from zxemu.firmware.editors.spectrum import Editor48
from zxemu.firmware.key_readers import SpectrumReader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.roms.sinclair48 import SINCLAIR_48
from zxemu.firmware.tape_routines import spectrum_routines


class Editor2068(Editor48):
    dialect = DIALECTS["ts2068"]
    key_waits = (Landmark(0x0C16, "fdcb016ec8"),)
    line_taken = Landmark(0x0E3A, "cd271a")
    line_checked = Landmark(0x0E3D, "fdcb007e")
    line_running = Landmark(0x0E8A, "cdd81a")
    editor_error_address = 0x0BE5


class Reader2068(SpectrumReader):
    editor_error_handlers = (0x0BE5, 0x0CCD)


TS2068 = SINCLAIR_48._replace(
    roms=("ts2068-home", "ts2068-exrom"),
    dialect="ts2068",
    key_reader=Reader2068,
    editors=(Editor2068,),
    tape_routines=spectrum_routines(0x045A, 0x60A7792D),
    program_ends=(Landmark(0x0E8D, "76fd7e00"),),
)
