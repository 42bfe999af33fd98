"""Wiring the gamepads and the arrow keys to the emulated joysticks."""

from zxemu.machine.joystick import kinds_for
from zxemu.player.session import Game
from zxemu.player.settings import Settings

_OPPOSITES = ({"left", "right"}, {"up", "down"})


def steer(game: Game, settings: Settings, keys: set[str], pads: list[set[str]]) -> None:
    """The keys and the first pad work the chosen stick, and the second pad works the other."""
    fits = settings.joystick in kinds_for(game.machine._spec)
    kind = settings.joystick if fits else game.own_joystick
    if game.machine.joystick_kind != kind:
        game.machine.joystick_kind = kind
    chosen, other = keys.union(*pads[0::2]), set().union(*pads[1::2])
    for port, held in ((settings.joystick_port, chosen), (3 - settings.joystick_port, other)):
        impossible = [pair for pair in _OPPOSITES if pair <= held]  # some games crash on these
        game.machine.joystick(port).set(*held.difference(*impossible))
