"""The kinds of thing that a file can hold."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Generic, TypeVar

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
C = TypeVar("C", bound=Content)


class ZipRank(IntEnum):
    """What to take from a zip file, best first. Files of one rank are rivals."""

    TAPE = auto()
    MEMORY = auto()
    ARCHIVE = auto()
    LISTING = auto()  # this and the rest only accompany a better file
    DISK = auto()
    SCREEN = auto()


@dataclass(frozen=True)
class ContentKind(Generic[C]):
    name: str
    record: type[C]
    zip_rank: ZipRank
    advice: str = ""  # for when no format can be written from it


TAPE = ContentKind("tape", Tape, ZipRank.TAPE)
SNAPSHOT = ContentKind("snapshot", Snapshot, ZipRank.MEMORY)
SCREEN = ContentKind("screen", ScreenDump, ZipRank.SCREEN)
CARTRIDGE = ContentKind(
    "cartridge",
    Cartridge,
    ZipRank.MEMORY,
    "a cartridge has no other format. Run it, and save a .szx snapshot.",
)
LISTING = ContentKind(
    "listing", Listing, ZipRank.LISTING, "a listing becomes a tape with `zxemu build`."
)
