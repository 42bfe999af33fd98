"""A question that is answered by typing a line."""

from collections.abc import Callable

import pygame

from zxemu.player.menus.menu import ENTER_KEYS, draw_panel
from zxemu.player.output.canvas import BACKDROP, Canvas
from zxemu.player.output.overlay import Overlay

_LONGEST_ANSWER = 60


class Question(Overlay):
    """If `take` raises, the question stays open, so that the answer can be corrected."""

    def __init__(self, title: str, hint: str, take: Callable[[str], None]) -> None:
        self._title = title
        self._hint = hint
        self._take = take
        self._answer = ""

    def appearance(self) -> object:
        return self._answer

    def handle(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN:
            return False
        if event.key in ENTER_KEYS:
            self._take(self._answer)
            self.close()
        elif event.key == pygame.K_BACKSPACE:
            self._answer = self._answer[:-1]
        else:
            self._answer = (self._answer + event.text)[:_LONGEST_ANSWER]
        return True

    def draw(self, canvas: Canvas) -> None:
        draw_panel(canvas, (40, 170, 880, 164), self._title, self._hint)
        canvas.box((64, 234, 832, 44), BACKDROP, 6)
        canvas.text(f"{self._answer}_", 76, 256, 30, room=808)
