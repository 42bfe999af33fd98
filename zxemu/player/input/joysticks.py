"""Wiring the gamepads and the arrow keys to the emulated joysticks, or to a game's own keys."""

from zxemu.basic.keyboards import KEYBOARDS
from zxemu.machine.machine import board_of
from zxemu.models import Model
from zxemu.player.input.key_feeder import KeyFeeder
from zxemu.player.session.game import Game
from zxemu.player.settings import Settings

DIRECTIONS = ("up", "down", "left", "right", "fire")
_OPPOSITES = ({"left", "right"}, {"up", "down"})


class Joysticks:
    def __init__(self, settings: Settings, feeder: KeyFeeder) -> None:
        self._settings = settings
        self._feeder = feeder
        self._applied: object = None
        self._keys_held: set[str] = set()

    def steer(self, game: Game, keys: set[str], pads: list[set[str]]) -> None:
        """The keys and the first pad work the chosen stick, and the second pad works the other."""
        machine, wanted, port = game.machine, self._settings.joystick, self._settings.joystick_port
        first, key_map = keys.union(*pads[0::2]), game.source.key_map
        sticks = {port: first - key_map.keys(), 3 - port: set().union(*pads[1::2])}
        self._hold_keys({key_map[way] for way in first & key_map.keys()}, board_of(machine).model)
        if self._applied == (machine, wanted, sticks):
            return
        self._applied = machine, wanted, sticks
        machine.joystick_kind = (
            wanted if wanted in board_of(machine).model.joysticks else game.own_joystick
        )
        for number, held in sticks.items():
            impossible = [pair for pair in _OPPOSITES if pair <= held]  # as on a real stick
            machine.joystick(number).set(*held.difference(*impossible))

    def _hold_keys(self, keys: set[str], model: Model) -> None:
        for key in self._keys_held - keys:
            self._feeder.release((self, key))
        for key in keys - self._keys_held:
            if key in key_names(model):
                self._feeder.press((self, key), (key,), is_typed=False)
        self._keys_held = keys


def key_names(model: Model) -> list[str]:
    return [key.name for row in KEYBOARDS[model.dialect].rows for key in row]


def describe_arrows(game: Game, settings: Settings) -> str:
    """Empty while they are the cursor keys."""
    if key_map := game.source.key_map:
        return f"Arrows: {' '.join(key_map.get(way, '-') for way in DIRECTIONS)} (Shift+F6)"
    return "Arrows: joystick (Shift+F4)" if settings.arrows_as_joystick else ""
