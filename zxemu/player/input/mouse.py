"""The host's pointer as a Kempston mouse."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass

import pygame

from zxemu.board.devices.mouse import KempstonMouse
from zxemu.errors import UsageError
from zxemu.machine.machine import Machine, board_of
from zxemu.player.messages import Messages

RELEASE_KEY = "Shift+F2"

_BUTTONS = {
    pygame.BUTTON_LEFT: "left",
    pygame.BUTTON_MIDDLE: "middle",
    pygame.BUTTON_RIGHT: "right",
}
# The counters wrap, so over 127 steps between readings looks like a move the other way.
# This suits a program that reads them only every fourth frame.
_MOST_STEPS_PER_FRAME = 31
_MOST_STEPS_OWED = 256  # the paper's width: more would only make the pointer lag
_SHORTEST_CLICK_FRAMES = 4


@dataclass
class _Stroke:
    """Movement with the same buttons held. Queued, so that a click lands where it was aimed."""

    buttons: frozenset[str] = frozenset()
    right_steps: float = 0
    down_steps: float = 0
    frames_owed: int = 0

    @property
    def is_done(self) -> bool:
        return self.frames_owed <= 0 and max(abs(self.right_steps), abs(self.down_steps)) < 1


class Mouse:
    def __init__(self, messages: Messages) -> None:
        self.is_captured = False
        self._messages = messages
        self._strokes = deque([_Stroke()])
        self._wheel_steps = 0

    def handle(self, event: pygame.Event, picture_scale: float) -> None:
        """One step is one of the machine's pixels, which is `picture_scale` of the window's."""
        stroke = self._strokes[-1]
        button = _BUTTONS.get(getattr(event, "button", 0))
        if event.type == pygame.WINDOWFOCUSLOST:
            self.release()
        elif not self.is_captured:
            if event.type == pygame.MOUSEBUTTONDOWN and button:
                self._capture(True, f"The mouse is captured. {RELEASE_KEY} releases it.")
        elif event.type == pygame.MOUSEMOTION:
            right, down = (pixels / picture_scale for pixels in event.rel)
            stroke.right_steps = _limited(stroke.right_steps + right, _MOST_STEPS_OWED)
            stroke.down_steps = _limited(stroke.down_steps + down, _MOST_STEPS_OWED)
        elif event.type == pygame.MOUSEWHEEL:
            self._wheel_steps -= event.y
        elif event.type == pygame.MOUSEBUTTONDOWN and button:
            self._hold(stroke.buttons | {button})
        elif event.type == pygame.MOUSEBUTTONUP and button:
            self._hold(stroke.buttons - {button})

    def release(self) -> None:
        if self.is_captured:
            self._strokes = deque([_Stroke()])
            self._capture(False, "The mouse is released. A click captures it.")

    def feed(self, machine: Machine) -> None:
        """Give the machine one frame's worth."""
        if not has_mouse(machine):
            return
        if len(self._strokes) > 1 and self._strokes[0].is_done:
            self._strokes.popleft()
        stroke = self._strokes[0]
        right = int(_limited(stroke.right_steps, _MOST_STEPS_PER_FRAME))
        down = int(_limited(stroke.down_steps, _MOST_STEPS_PER_FRAME))
        stroke.right_steps -= right
        stroke.down_steps -= down
        stroke.frames_owed -= 1
        machine.mouse.move(right, down)
        machine.mouse.set(*stroke.buttons)
        if step := int(_limited(self._wheel_steps, 1)):
            self._wheel_steps -= step
            with suppress(UsageError):  # only a Next's has a wheel
                machine.mouse.scroll(step)

    def _hold(self, buttons: frozenset[str]) -> None:
        if buttons != self._strokes[-1].buttons:
            self._strokes.append(_Stroke(buttons, frames_owed=_SHORTEST_CLICK_FRAMES))

    def _capture(self, is_captured: bool, message: str) -> None:
        self.is_captured = is_captured
        with suppress(pygame.error):  # without it, the pointer works as far as the window's edge
            pygame.mouse.set_relative_mode(is_captured)
        self._messages.say(message)


def has_mouse(machine: Machine) -> bool:
    return board_of(machine).find(KempstonMouse) is not None


def _limited(steps: float, most: int) -> float:
    return max(-most, min(steps, most))
