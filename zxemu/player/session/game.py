"""A machine, with what the window knows about it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from zxemu.formats.pokes import Poke, Trainer
from zxemu.machine.machine import Machine
from zxemu.player.output.picture import Pixels
from zxemu.player.session.disk_copies import DiskCopy
from zxemu.player.session.source import Source


@dataclass(frozen=True)
class Poked:
    pokes: tuple[Poke, ...]
    undoing: tuple[Poke, ...]


class Sleeve(NamedTuple):
    """Where the disk in the drive came from, and where it is kept."""

    name: str
    original: Path | None  # None for one that has only its copy
    copy: DiskCopy
    fingerprint: bytes = b""  # of the copy, when the disk was last the same as it
    bytes_kept: int = 0  # the drive's count of bytes written, at that time


@dataclass
class Game:
    machine: Machine
    title: str
    source: Source
    own_joystick: str  # the interface that the machine came with
    image: Pixels
    palette: Pixels  # of the frame that `image` is from
    earlier: tuple[Pixels, Pixels] | None = None  # the image and palette of the frame before
    poked: dict[Trainer, Poked] = field(default_factory=dict)  # copies share it: replace it whole
    sleeve: Sleeve | None = None

    def fork(self) -> "Game":
        return replace(self, machine=self.machine.fork())
