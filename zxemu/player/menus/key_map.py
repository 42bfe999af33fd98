"""Shift+F6: which of the machine's keys the arrows and the gamepad press in this game."""

from functools import partial

import pygame

from zxemu.player.input.joysticks import DIRECTIONS, key_names
from zxemu.player.input.keyboard import key_in_place
from zxemu.player.menus.menu import Menu, Row
from zxemu.player.session.session import Session

# In the order of DIRECTIONS.
_USUAL_KEYS = ("Q A O P SPACE", "Q A O P M", "W S A D SPACE", "7 6 5 8 0", "9 8 6 7 0")


class KeyMapMenu(Menu):
    def __init__(self, session: Session) -> None:
        hint = "Enter, then a key, sets one. Left Alt or right Ctrl fires. Esc closes."
        super().__init__("Keys for the arrows and the gamepad", self._rows, hint)
        self._session = session
        self._source = session.game.source
        self._asking_for: str | None = None

    def _rows(self) -> list[Row]:
        rows = [
            Row(way.title(), partial(self._ask, way), self._detail(way), closes=False)
            for way in DIRECTIONS
        ]
        for keys in _USUAL_KEYS:
            key_map = dict(zip(DIRECTIONS, keys.split(), strict=True))
            rows.append(Row(f"Use {keys}", partial(self._use, key_map)))
        return [*rows, Row("Use no keys", partial(self._use, {}), "the joystick or the cursor")]

    def _detail(self, way: str) -> str:
        return "press a key…" if way == self._asking_for else self._source.key_map.get(way, "-")

    def _ask(self, way: str) -> None:
        self._asking_for = way

    def handle(self, event: pygame.Event) -> bool:
        if not self._asking_for or event.type != pygame.KEYDOWN:
            return super().handle(event)
        way, self._asking_for = self._asking_for, None
        model = self._session.model
        key = event.text.upper()
        key = key if key in key_names(model) else key_in_place(event.scancode, model)
        if key:
            self._move(1)
            self._use(self._source.key_map | {way: key})
        return True

    def _use(self, key_map: dict[str, str]) -> None:
        self._source.key_map = key_map
        self._source.remember("keys", key_map or None)
