"""A machine, with what the window knows about it."""

from dataclasses import dataclass, field, replace

from zxemu.formats.pokes import Poke, Trainer
from zxemu.machine.machine import Machine
from zxemu.player.output.picture import Pixels
from zxemu.player.session.source import Source


@dataclass(frozen=True)
class Poked:
    pokes: tuple[Poke, ...]
    undoing: tuple[Poke, ...]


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

    def fork(self) -> "Game":
        return replace(self, machine=self.machine.fork())
