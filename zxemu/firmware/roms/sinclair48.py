"""The ROM of the 16K and 48K, and the TC2048's, which differs from it in a few bytes."""

from zxemu.firmware.editors.spectrum import Editor48
from zxemu.firmware.key_readers import SpectrumReader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.record import ErrorHandler, Firmware, FontPlace, Loading
from zxemu.firmware.tape_routines import spectrum_routines

SINCLAIR_48 = Firmware(
    roms=("48",),
    dialect="48k",
    font=FontPlace(0x3D00, ord(" "), 96, pointer=0x5C36),
    key_reader=SpectrumReader,
    editors=(Editor48,),
    tape_routines=spectrum_routines(0, 0xF8CAB335),
    loading=Loading('j""'),
    error_handler=ErrorHandler(Landmark(0x0055, "fd7500ed7b3d5c"), 0x5C3D),
    program_ends=(Landmark(0x1303, "76fdcb01ae"),),
    regular_scan_caller=0x02C2,
)
TC2048 = SINCLAIR_48._replace(roms=("tc2048",))
