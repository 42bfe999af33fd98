"""The ZX80's 4K ROM."""

from zxemu.firmware.editors.zx8x import EditorZx80
from zxemu.firmware.key_readers import Zx80Reader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.record import ErrorHandler, Firmware, FontPlace, Loading
from zxemu.firmware.tape_routines import Site, TapeRoutines

_LOAD = Site(0x020E, range(0x0207, 0x0217), 0xD0132FC2, 0x0283)
_SAVE = Site(0x01BE, range(0x01B7, 0x01C7), 0x0B10ABED, 0x0283)

ZX80 = Firmware(
    roms=("zx80",),
    dialect="zx80",
    font=FontPlace(0x0E00, 0, 64),
    key_reader=Zx80Reader,
    editors=(EditorZx80,),
    tape_routines=TapeRoutines(_LOAD, _SAVE, _SAVE, "zx80"),
    loading=Loading("w", manual_start=(0x0206, 0x0283)),
    error_handler=ErrorHandler(Landmark(0x000A, "fdcb007e1803"), None),
    program_ends=(Landmark(0x0488, "cde006"),),
)
