"""The ROMs of the 128K and the +2: an editor, and 48 BASIC."""

from zxemu.firmware.editors.spectrum import KEY_LOOP, Editor48, Editor128
from zxemu.firmware.key_readers import Spectrum128Reader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.record import Loading
from zxemu.firmware.roms.sinclair48 import SINCLAIR_48


class EditorPlus2(Editor128):
    key_waits = (Landmark(0x2602, KEY_LOOP), Landmark(0x36A9, KEY_LOOP))


SINCLAIR_128 = SINCLAIR_48._replace(
    roms=("128-0", "128-1"),
    dialect="128k",
    font=SINCLAIR_48.font._replace(offset=0x7D00),
    key_reader=Spectrum128Reader,
    editors=(Editor128, Editor48),
    loading=Loading(""),  # the menu starts at its Loader
    program_ends=(*SINCLAIR_48.program_ends, Landmark(0x0321, "ed7bb25c33")),
    editor_hides_bank_0=True,
)
PLUS_2 = SINCLAIR_128._replace(roms=("plus2-0", "plus2-1"), editors=(EditorPlus2, Editor48))
