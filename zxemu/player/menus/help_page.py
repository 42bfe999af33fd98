"""F1: the hotkeys and a keyboard to click on, beside the running picture."""

from collections.abc import Sequence

import pygame

from zxemu.player.input.hotkeys import Hotkey
from zxemu.player.input.key_feeder import SHIFT_KEYS, KeyFeeder
from zxemu.player.menus import drawn_keyboard
from zxemu.player.output.canvas import ACCENT, FAINT, PAGE_HEIGHT, PANEL, Canvas
from zxemu.player.output.overlay import Overlay
from zxemu.player.session.session import Session

_LIST_LEFT, _LIST_TOP = 424, 14
_COLUMN_WIDTH, _LINE_HEIGHT = 244, 20.5
_NAME_WIDTHS = (92, 112)
_TIPS = {
    "48k": "Ctrl is SYMBOL SHIFT. Tab gives the E cursor, for the green words.",
    "zx80": "Ctrl is SHIFT. Keywords come whole: O types PRINT at the K cursor.",
    "zx81": "Ctrl is SHIFT. Tab gives the F cursor, for the words below the keys.",
}


class HelpPage(Overlay):
    pauses = False
    picture_box = (4, 6, 412, 366)

    def __init__(self, session: Session, feeder: KeyFeeder, hotkeys: Sequence[Hotkey]) -> None:
        self._session = session
        program = session.game.source.program
        self._how_to_play = program.keys if program else ""
        self._feeder = feeder
        self._hotkeys = hotkeys
        self._latched: set[str] = set()
        self._key_places: dict[str, pygame.Rect] = {}
        self._hotkey_places: dict[Hotkey, pygame.Rect] = {}

    def appearance(self) -> object:
        return self._session.model, self._feeder.keys_down | self._latched

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._click(event.pos)
        elif event.type == pygame.MOUSEBUTTONUP:
            self._feeder.release(self)
        return False

    def close(self) -> None:
        self._feeder.release(self)
        super().close()

    def _click(self, position: tuple[int, int]) -> None:
        for hotkey, place in self._hotkey_places.items():
            if place.collidepoint(position) and hotkey.action:
                hotkey.action()
        for name, place in self._key_places.items():
            if place.collidepoint(position):
                self._click_key(name)

    def _click_key(self, name: str) -> None:
        """A shift stays down for the next click. Both shifts make a chord of their own."""
        if name in SHIFT_KEYS and self._latched <= {name}:
            self._latched ^= {name}
        else:
            self._feeder.press(self, (*self._latched, name))
            self._latched.clear()

    def draw(self, canvas: Canvas) -> None:
        dialect = self._session.model.dialect
        canvas.box((_LIST_LEFT - 2, 6, 534, 366), PANEL, 10)
        lines = -(-len(self._hotkeys) // 2)
        for index, hotkey in enumerate(self._hotkeys):
            x = _LIST_LEFT + 10 + index // lines * _COLUMN_WIDTH
            y = _LIST_TOP + index % lines * _LINE_HEIGHT
            self._hotkey_places[hotkey] = canvas.pixels((x, y, _COLUMN_WIDTH, _LINE_HEIGHT))
            canvas.text(hotkey.name, x, y + _LINE_HEIGHT / 2, 22, ACCENT)
            canvas.text(hotkey.meaning, x + _NAME_WIDTHS[index // lines], y + _LINE_HEIGHT / 2, 22)
        tips = (
            self._how_to_play or "Drop a tape, disk or snapshot on the window to run it.",
            _TIPS.get(dialect, _TIPS["48k"]),
            "Esc is BREAK and Home is EDIT. A clicked shift waits for a key.",
        )
        for index, tip in enumerate(tips):
            colour = ACCENT if tip == self._how_to_play else FAINT
            canvas.text(tip, _LIST_LEFT + 10, 316 + 20 * index, 20, colour, room=520)
        top = PAGE_HEIGHT - drawn_keyboard.HEIGHT - 4
        held = self._feeder.keys_down | self._latched
        self._key_places = drawn_keyboard.draw_keyboard(canvas, top, dialect, held)
