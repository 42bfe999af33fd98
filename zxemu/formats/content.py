"""The kinds of thing that a file can hold."""

from dataclasses import dataclass

from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.contents import Tape

SCREEN_BYTES = 6912
# A Timex adds hi-colour screens, and hi-res ones that end with the value of port FF.
SCREEN_SIZES = (SCREEN_BYTES, 6144, 12288, 12289)


@dataclass(frozen=True)
class ScreenDump:
    data: bytes


@dataclass(frozen=True)
class Listing:
    data: bytes  # text, not yet decoded
    name: str


Content = Tape | Snapshot | Cartridge | ScreenDump | Listing
