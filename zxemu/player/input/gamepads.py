"""Gamepads, which may come and go at any time."""

from contextlib import suppress

import pygame

from zxemu.player.messages import Messages

_AXIS_THRESHOLD = 0.5


class Gamepads:
    def __init__(self, messages: Messages) -> None:
        self._messages = messages
        with suppress(pygame.error):  # a sandbox may forbid the devices
            pygame.joystick.init()
        self._pads: dict[int, pygame.joystick.JoystickType] = {}  # in the order of arrival
        self._buttons_of_dpad: dict[int, dict[int, str]] = {}

    def handle(self, event: pygame.Event) -> None:
        """SDL announces the pads that are present at the start in the same way."""
        if event.type == pygame.JOYDEVICEADDED:
            try:
                pad = pygame.joystick.Joystick(event.device_index)
            except pygame.error as error:
                return self._messages.trouble(f"A gamepad could not be opened: {error}")
            self._pads[pad.get_instance_id()] = pad
            self._buttons_of_dpad[pad.get_instance_id()] = _buttons_of_dpad(event.device_index)
            self._messages.say(f"Gamepad connected: {pad.get_name()}")
        elif event.type == pygame.JOYDEVICEREMOVED and event.instance_id in self._pads:
            del self._pads[event.instance_id]
            self._messages.say("Gamepad unplugged")

    def directions(self) -> list[set[str]]:
        """What each pad holds. Any button that is not part of the D-pad fires."""
        return [_read(pad, self._buttons_of_dpad[key]) for key, pad in self._pads.items()]


def _read(pad: pygame.joystick.JoystickType, dpad: dict[int, str]) -> set[str]:
    held = {dpad.get(n, "fire") for n in range(pad.get_numbuttons()) if pad.get_button(n)}
    pushes = [(pad.get_axis(0), -pad.get_axis(1))] if pad.get_numaxes() >= 2 else []
    for x, y in pushes + [pad.get_hat(n) for n in range(pad.get_numhats())]:
        amounts = {"left": -x, "right": x, "up": y, "down": -y}
        held |= {direction for direction, amount in amounts.items() if amount > _AXIS_THRESHOLD}
    return held


def _buttons_of_dpad(device_index: int) -> dict[int, str]:
    """PlayStation and Switch pads report the D-pad as buttons; SDL's database says which."""
    from pygame._sdl2 import controller

    try:
        controller.init()
        mapping = controller.Controller(device_index).get_mapping()
    except (pygame.error, RuntimeError):  # a plain joystick, which the database does not hold
        return {}
    inputs = {way: mapping.get(f"dp{way}", "") for way in ("up", "down", "left", "right")}
    return {int(source[1:]): way for way, source in inputs.items() if source.startswith("b")}
