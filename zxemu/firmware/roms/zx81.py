"""The ZX81's 8K ROM, which was also sold as an upgrade for the ZX80."""

from zxemu.firmware.editors.zx8x import EditorZx81
from zxemu.firmware.key_readers import Zx81Reader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.record import ErrorHandler, Firmware, FontPlace, Loading
from zxemu.firmware.tape_routines import Site, TapeRoutines

_LOAD = Site(0x0354, range(0x0347, 0x0357), 0x7AFFD676, 0x0207, caller=0x034A)
_SAVE = Site(0x0F4A, range(0x02FC, 0x030C), 0x7D0B9F07, 0x0207, caller=0x0302)

ZX81 = Firmware(
    roms=("zx81",),
    dialect="zx81",
    font=FontPlace(0x1E00, 0, 64),
    key_reader=Zx81Reader,
    editors=(EditorZx81,),
    tape_routines=TapeRoutines(_LOAD, _SAVE, _SAVE, "zx81"),
    loading=Loading('j""', slow_loader=Landmark(0x0340, "cda803")),  # it checks a line slowly
    error_handler=ErrorHandler(Landmark(0x0058, "fd7500ed7b0240"), 0x4002),
    program_ends=(Landmark(0x06AE, "fdcb387e"),),
)
