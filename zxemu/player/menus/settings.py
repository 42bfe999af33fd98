"""F4: the settings."""

from collections.abc import Callable
from functools import partial

from zxemu.player.menus.menu import Menu, Row
from zxemu.player.settings import Settings, choices_of, label_of

_SETTINGS_SHOWN = (
    "keyboard", "arrows_as_joystick", "joystick", "joystick_port", "volume", "muted", "border",
    "scaling", "fullscreen", "scanlines", "blend_frames", "steady_picture", "hurry_tapes",
    "hurry_disks",
)  # fmt: skip
_VOLUME_STEP = 10


def settings_menu(settings: Settings, change: Callable[[str, object], None]) -> Menu:
    def row(name: str) -> Row:
        def adjust(steps: int) -> None:
            change(name, next_value(settings, name, steps))

        return Row(label_of(name), partial(adjust, 1), show_value(settings, name), adjust, False)

    hint = "Left, Right or Enter changes a setting, and it is kept. Esc closes."
    return Menu("Settings", lambda: [row(name) for name in _SETTINGS_SHOWN], hint)


def next_value(settings: Settings, name: str, steps: int = 1) -> object:
    choices, value = choices_of(name), getattr(settings, name)
    if name == "volume":
        return max(choices[0], min(value + steps * _VOLUME_STEP, choices[-1]))
    return choices[(choices.index(value) + steps) % len(choices)]


def show_value(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return ("off", "on")[value] if isinstance(value, bool) else f"{value}{'%' * (name == 'volume')}"
