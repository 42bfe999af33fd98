"""Shift+F3: the save slots, each with a picture of what it holds."""

import os
import time
from dataclasses import dataclass

import pygame

from zxemu.errors import ZxError
from zxemu.player.menus.menu import ENTER_KEYS, draw_panel
from zxemu.player.output.canvas import ACCENT, BACKDROP, FAINT, SELECTED, Canvas
from zxemu.player.output.overlay import Overlay
from zxemu.player.output.picture import cropped_surface
from zxemu.player.session.session import Session
from zxemu.player.session.slots import QUICK_SLOT, SLOTS, picture_of

_COLUMNS = 3
_LEFT, _TOP, _CELL_WIDTH, _CELL_HEIGHT = 108, 68, 248, 198
_PICTURE_WIDTH, _PICTURE_HEIGHT = 208, 162
_MOVES = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -_COLUMNS, pygame.K_DOWN: _COLUMNS}


@dataclass(frozen=True)
class _Contents:
    remark: str
    picture: pygame.Surface | None = None


_EMPTY = _Contents("empty")


class SlotsPage(Overlay):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._contents = [self._look_in(slot) for slot in SLOTS]
        self._selected = 1
        self._is_confirming = False
        self._places: list[pygame.Rect] = []

    def _look_in(self, slot: int) -> _Contents:
        file = self._session.slot_file(slot)
        if not os.path.exists(file):
            return _EMPTY
        try:
            frame = picture_of(self._session.game, file)
            saved_at = time.strftime("%d %b %H:%M", time.localtime(file.stat().st_mtime))
        except (ZxError, OSError):
            return _Contents("unreadable")
        return _Contents(saved_at, cropped_surface(frame.image, frame.palette, "small"))

    def appearance(self) -> object:
        return None

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.KEYDOWN:
            self._handle_key(event)
        elif event.type == pygame.MOUSEBUTTONDOWN:
            for slot, place in enumerate(self._places):
                if place.collidepoint(event.pos):
                    self._click(slot, event.button)
        return event.type == pygame.KEYDOWN

    def _handle_key(self, event: pygame.Event) -> None:
        if event.key == pygame.K_s or event.scancode == pygame.KSCAN_S:
            self._save()
        elif event.key in ENTER_KEYS:
            self._load()
        elif event.text in map(str, SLOTS):
            self._select(int(event.text))
        else:
            self._select((self._selected + _MOVES.get(event.key, 0)) % len(SLOTS))

    def _click(self, slot: int, button: int) -> None:
        if slot != self._selected:
            self._select(slot)
        if button == pygame.BUTTON_LEFT:
            self._load()
        elif button == pygame.BUTTON_RIGHT:
            self._save()

    def _select(self, slot: int) -> None:
        self._selected, self._is_confirming = slot, False

    def _save(self) -> None:
        is_taken = self._session.slot_file(self._selected).exists()
        self._is_confirming = is_taken and not self._is_confirming
        if not self._is_confirming:
            self._session.save_slot(self._selected)
        self._contents[self._selected] = self._look_in(self._selected)

    def _load(self) -> None:
        if self._session.load_slot(self._selected):
            self.close()

    def draw(self, canvas: Canvas) -> None:
        hint = "Enter or a click loads. S or a right click saves. Esc closes."
        warning = "This slot is in use. Save again to replace it."
        title = warning if self._is_confirming else f"Saves of {self._session.caption}"
        draw_panel(canvas, (_LEFT - 24, 8, 792, 704), title, hint)
        self._places = [self._draw_slot(canvas, slot) for slot in SLOTS]

    def _draw_slot(self, canvas: Canvas, slot: int) -> pygame.Rect:
        left, top = _LEFT + slot % _COLUMNS * _CELL_WIDTH, _TOP + slot // _COLUMNS * _CELL_HEIGHT
        cell = (left, top, _CELL_WIDTH, _CELL_HEIGHT)
        if slot == self._selected:
            canvas.box(cell, SELECTED, 8)
        left += (_CELL_WIDTH - _PICTURE_WIDTH) // 2
        place = canvas.box((left, top + 8, _PICTURE_WIDTH, _PICTURE_HEIGHT), BACKDROP)
        contents, line = self._contents[slot], top + _PICTURE_HEIGHT + 22
        if contents.picture:
            picture = contents.picture.convert(32)
            canvas.surface.blit(pygame.transform.smoothscale(picture, place.size), place)
        canvas.text("Quick (F2)" if slot == QUICK_SLOT else f"Slot {slot}", left, line, 22, ACCENT)
        canvas.text(contents.remark, left + _PICTURE_WIDTH, line, 22, FAINT, anchor="midright")
        return canvas.pixels(cell)
