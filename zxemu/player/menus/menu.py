"""The list menu that most overlays are."""

from collections.abc import Callable
from dataclasses import dataclass

import pygame

from zxemu.player.output.canvas import (
    ACCENT,
    FAINT,
    PAGE_HEIGHT,
    PAGE_WIDTH,
    PANEL,
    SELECTED,
    Box,
    Canvas,
)
from zxemu.player.output.overlay import Overlay

Show = Callable[[Overlay], None]


@dataclass(frozen=True)
class Row:
    label: str
    choose: Callable[[], object]
    detail: str = ""
    adjust: Callable[[int], object] | None = None  # by Left (-1) and Right (+1)
    closes: bool = True


_WIDTH, _ROW_HEIGHT, _MOST_ROWS = 880, 33, 16
_HEAD_HEIGHT, _FOOT_HEIGHT = 64, 48
_LEFT = (PAGE_WIDTH - _WIDTH) / 2
ENTER_KEYS = (pygame.K_RETURN, pygame.K_KP_ENTER)
_MOVES = {pygame.K_UP: -1, pygame.K_DOWN: 1}
_JUMPS = {pygame.K_PAGEUP: -_MOST_ROWS, pygame.K_PAGEDOWN: _MOST_ROWS}
_ADJUSTMENTS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1}


class Menu(Overlay):
    """A list worked by the arrows and Enter, or by the mouse. `rows` is asked afresh each time."""

    def __init__(
        self,
        title: str,
        rows: Callable[[], list[Row]],
        hint: str = "Arrows and Enter, or click. Esc closes.",
        *,
        pauses: bool = True,
    ) -> None:
        self.title = title
        self.rows = rows
        self.pauses = pauses
        self._hint = hint
        self._selected = 0
        self._first_shown = 0
        self._places: dict[int, pygame.Rect] = {}

    def progress(self) -> float | None:
        """How full the bar under the title is, if there is one."""
        return None

    def appearance(self) -> object:
        return self.progress(), [(row.label, row.detail) for row in self.rows()]

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN:
            return self._handle_key(event)
        if event.type == pygame.MOUSEWHEEL:
            self._move(-3 * event.y)
        elif event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            for index, place in self._places.items():
                if place.collidepoint(event.pos):
                    self._selected = index
                    if event.type == pygame.MOUSEBUTTONDOWN and event.button == 1:
                        self._choose()
        return False

    def _handle_key(self, event: pygame.Event) -> bool:
        rows = self.rows()
        if event.key in _MOVES:
            self._selected = (self._selected + _MOVES[event.key]) % len(rows)
        elif event.key in _ADJUSTMENTS:
            if adjust := rows[self._selected % len(rows)].adjust:
                adjust(_ADJUSTMENTS[event.key])
        elif event.key in ENTER_KEYS:
            self._choose()
        elif event.key in _JUMPS:
            self._move(_JUMPS[event.key])
        elif event.text and not self.pauses:  # typing is meant for the running machine
            self.close()
            return False
        elif event.text:
            order = [(self._selected + n) % len(rows) for n in range(1, len(rows) + 1)]
            found = (n for n in order if rows[n].label.lower().startswith(event.text.lower()))
            self._selected = next(found, self._selected)
        return True

    def _move(self, rows_down: int) -> None:
        self._selected = max(0, min(self._selected + rows_down, len(self.rows()) - 1))

    def _choose(self) -> None:
        rows = self.rows()
        row = rows[self._selected % len(rows)]
        if row.closes:
            self.close()
        row.choose()

    def draw(self, canvas: Canvas) -> None:
        rows = self.rows()
        self._selected = min(self._selected, len(rows) - 1)
        count = min(len(rows), _MOST_ROWS)
        first = max(min(self._first_shown, self._selected), self._selected - count + 1)
        self._first_shown = first = min(first, len(rows) - count)
        height = _HEAD_HEIGHT + count * _ROW_HEIGHT + _FOOT_HEIGHT
        top = (PAGE_HEIGHT - height) * 0.3
        draw_panel(canvas, (_LEFT, top, _WIDTH, height), self.title, self._hint)
        if len(rows) > count:
            position = f"{self._selected + 1} of {len(rows)}"
            canvas.text(position, _LEFT + _WIDTH - 24, top + 32, 22, FAINT, anchor="midright")
        if (progress := self.progress()) is not None:
            canvas.box((_LEFT + 24, top + 52, _WIDTH - 48, 5), SELECTED)
            canvas.box((_LEFT + 24, top + 52, (_WIDTH - 48) * progress, 5), ACCENT)
        self._places = {
            index: self._draw_row(canvas, rows[index], index, top + _HEAD_HEIGHT + n * _ROW_HEIGHT)
            for n, index in enumerate(range(first, first + count))
        }

    def _draw_row(self, canvas: Canvas, row: Row, index: int, top: float) -> pygame.Rect:
        colour = SELECTED if index == self._selected else PANEL
        place = canvas.box((_LEFT + 12, top, _WIDTH - 24, _ROW_HEIGHT), colour, 6)
        middle = top + _ROW_HEIGHT / 2
        canvas.text(row.label, _LEFT + 24, middle, 27, room=_WIDTH - 48 - 9 * len(row.detail))
        canvas.text(row.detail, _LEFT + _WIDTH - 24, middle, 22, FAINT, anchor="midright")
        return place


def draw_panel(canvas: Canvas, box: Box, title: str, hint: str) -> None:
    left, top, width, height = box
    canvas.box(box, PANEL, 12)
    canvas.box(box, SELECTED, 12, outline=1)
    canvas.text(title, left + 24, top + 32, 34, ACCENT, room=width - 160)
    canvas.text(hint, left + 24, top + height - _FOOT_HEIGHT / 2, 22, FAINT, room=width - 48)
