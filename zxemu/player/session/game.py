"""A machine, with what the window knows about it."""

from dataclasses import dataclass, replace

from zxemu.machine.machine import Machine
from zxemu.player.output.picture import Pixels
from zxemu.player.session.source import Source


@dataclass
class Game:
    machine: Machine
    title: str
    source: Source
    own_joystick: str  # the interface that the machine came with
    image: Pixels
    palette: Pixels  # of the frame that `image` is from
    earlier: tuple[Pixels, Pixels] | None = None  # the image and palette of the frame before

    def fork(self) -> "Game":
        return replace(self, machine=self.machine.fork())
