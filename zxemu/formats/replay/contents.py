"""An input recording as plain data."""

from dataclasses import dataclass
from typing import NamedTuple

MOST_FETCHES = 0xFFFF  # in a frame
MOST_INS = 0xFFFE
MOST_FRAMES = 2_000_000  # eleven hours
MOST_BLOCKS = 20_000
MOST_UNPACKED_BYTES = 60 << 20  # of all the snapshots and frames


class InputFrame(NamedTuple):
    """From one interrupt to the next."""

    fetches: int  # of opcodes: what R counts, without the interrupt's acknowledge
    ins: bytes  # what each read of a port gave


class SnapshotFile(NamedTuple):
    """It is read only when it is reached, since a recording may have thousands."""

    format: str  # sna, z80 or szx
    data: bytes


class Stretch(NamedTuple):
    snapshot: SnapshotFile | None  # None if it goes on from the stretch before
    start_tstates: int  # in the frame
    frames: tuple[InputFrame, ...]


@dataclass(frozen=True)
class Replay:
    model: str  # that of the first snapshot
    creator: str  # the name of the program that recorded it
    stretches: tuple[Stretch, ...]  # each has frames, and the first has a snapshot

    @property
    def frame_count(self) -> int:
        return sum(len(stretch.frames) for stretch in self.stretches)
