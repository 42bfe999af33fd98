"""The kinds of thing that a file can hold."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Generic, NamedTuple, TypeVar

from zxemu.formats.disk.contents import Disk
from zxemu.formats.replay.contents import Replay
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.contents import Tape

SCREEN_BYTES = 6912
# A Timex adds hi-colour screens, and hi-res ones that end with the value of port FF.
_PLAIN_SIZES = (SCREEN_BYTES, 12288, 12289)
_PALETTE_BYTES = 64  # a ULAplus's colours can follow any of them
SCREEN_SIZES = (6144, *_PLAIN_SIZES, *(size + _PALETTE_BYTES for size in _PLAIN_SIZES))


@dataclass(frozen=True)
class ScreenDump:
    data: bytes

    @property
    def colours(self) -> bytes:
        """A ULAplus's, or none."""
        has_palette = len(self.data) - _PALETTE_BYTES in _PLAIN_SIZES
        return self.data[-_PALETTE_BYTES:] if has_palette else b""


@dataclass(frozen=True)
class Listing:
    data: bytes  # text, not yet decoded
    name: str


class Segment(NamedTuple):
    address: int
    data: bytes

    @property
    def end(self) -> int:
        return self.address + len(self.data)


@dataclass(frozen=True)
class Code:
    segments: tuple[Segment, ...]  # the lowest first
    entry: int


class NextProgram(NamedTuple):
    """A .nex file, and what its header says."""

    data: bytes
    version: str
    ram_k: int
    core_version: str  # the earliest that it runs on
    screens: tuple[str, ...]  # that show while it loads
    banks: tuple[int, ...]
    pc: int  # 0 if it is only to be loaded
    sp: int
    entry_bank: int  # at C000
    keeps_file_open: bool
    extra_bytes: int  # after the banks, for the program itself to read


Content = Tape | Snapshot | Cartridge | ScreenDump | Listing | Code | Disk | Replay | NextProgram
C = TypeVar("C", bound=Content)


class ZipRank(IntEnum):
    """What to take from a zip file, best first. Files of one rank are rivals."""

    TAPE = auto()
    MEMORY = auto()
    NEXT_PROGRAM = auto()
    ARCHIVE = auto()
    LISTING = auto()  # this and the rest only accompany a better file
    DISK = auto()
    SCREEN = auto()
    CODE = auto()
    REPLAY = auto()


@dataclass(frozen=True)
class ContentKind(Generic[C]):
    name: str
    record: type[C]
    zip_rank: ZipRank
    advice: str = ""  # for when no format can be written from it


TAPE = ContentKind("tape", Tape, ZipRank.TAPE)
SNAPSHOT = ContentKind("snapshot", Snapshot, ZipRank.MEMORY)
DISK = ContentKind("disk", Disk, ZipRank.DISK)
REPLAY = ContentKind("recording", Replay, ZipRank.REPLAY)
SCREEN = ContentKind("screen", ScreenDump, ZipRank.SCREEN)
CARTRIDGE = ContentKind(
    "cartridge",
    Cartridge,
    ZipRank.MEMORY,
    "a cartridge has no other format. Run it, and save a .szx snapshot.",
)
NEXT_PROGRAM = ContentKind(
    "Next program",
    NextProgram,
    ZipRank.NEXT_PROGRAM,
    "a .nex file has no other format. Run it, and save a .zxstate file.",
)
CODE = ContentKind(
    "binary", Code, ZipRank.CODE, "machine code goes on a tape with `zxemu build --code`."
)
LISTING = ContentKind(
    "listing", Listing, ZipRank.LISTING, "a listing becomes a tape with `zxemu build`."
)
