"""Wiring the gamepads and the arrow keys to the emulated joysticks."""

from zxemu.machine.machine import board_of
from zxemu.player.session.session import Game
from zxemu.player.settings import Settings

_OPPOSITES = ({"left", "right"}, {"up", "down"})


class Joysticks:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._applied: object = None

    def steer(self, game: Game, keys: set[str], pads: list[set[str]]) -> None:
        """The keys and the first pad work the chosen stick, and the second pad works the other."""
        machine, wanted, port = game.machine, self._settings.joystick, self._settings.joystick_port
        sticks = {port: keys.union(*pads[0::2]), 3 - port: set().union(*pads[1::2])}
        if self._applied == (machine, wanted, sticks):
            return
        self._applied = machine, wanted, sticks
        machine.joystick_kind = (
            wanted if wanted in board_of(machine).model.joysticks else game.own_joystick
        )
        for number, held in sticks.items():
            impossible = [pair for pair in _OPPOSITES if pair <= held]  # as on a real stick
            machine.joystick(number).set(*held.difference(*impossible))
