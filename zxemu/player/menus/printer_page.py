"""The printer's paper, to scroll through and save."""

import pygame

from zxemu.player.menus.menu import draw_panel
from zxemu.player.output.canvas import FAINT, PAGE_WIDTH, Canvas
from zxemu.player.output.overlay import Overlay
from zxemu.player.output.picture import indexed_surface
from zxemu.player.session.session import Session

_PAPER = (222, 224, 226)
_DOTS_ACROSS = 256
_LINES_SHOWN = 264
_SCROLL_LINES = 24
_LEFT, _TOP = PAGE_WIDTH / 2 - _DOTS_ACROSS, 96


class PrinterPage(Overlay):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._printer = session.machine.printer
        self._lines_back = 0

    def appearance(self) -> object:
        return self._lines_back

    def handle(self, event: pygame.Event) -> bool:
        if event.type == pygame.MOUSEWHEEL:
            self._scroll(event.y)
        elif event.type == pygame.KEYDOWN:
            self._scroll((event.key == pygame.K_UP) - (event.key == pygame.K_DOWN))
            if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER) and len(self._printer.image):
                self._session.keepsakes.save_new("Printout", ".printout.png", self._printer.save)
                self._session.keepsakes.save_new("Its text", ".printout.txt", self._printer.save)
            elif event.key in (pygame.K_DELETE, pygame.K_BACKSPACE):
                self._printer.clear()
                self._lines_back = 0
        return True

    def _scroll(self, steps: int) -> None:
        hidden_lines = max(len(self._printer.image) - _LINES_SHOWN, 0)
        self._lines_back = max(0, min(self._lines_back + steps * _SCROLL_LINES, hidden_lines))

    def _why_empty(self) -> str:
        model = self._session.model
        if not model.takes_printer:
            return f"The {model.title} cannot work a ZX Printer."
        place = " in 48 BASIC" if model.dialect == "128k" else ""
        return f"No paper yet. Try LPRINT, LLIST or COPY{place}."

    def draw(self, canvas: Canvas) -> None:
        hint = "Arrows scroll. Enter saves. Delete tears it off. Esc closes."
        draw_panel(canvas, (_LEFT - 44, 20, 600, 664), "Printer", hint)
        dots = self._printer.image
        end = len(dots) - self._lines_back
        shown = dots[max(end - _LINES_SHOWN, 0) : end]
        if not len(shown):
            return canvas.text(self._why_empty(), PAGE_WIDTH / 2, 340, 26, FAINT, anchor="center")
        canvas.box((_LEFT - 20, _TOP - 12, 2 * _DOTS_ACROSS + 40, 2 * len(shown) + 24), _PAPER)
        place = canvas.pixels((_LEFT, _TOP, 2 * _DOTS_ACROSS, 2 * len(shown)))
        inked = indexed_surface(shown.astype("uint8"), [_PAPER, (0, 0, 0)])
        canvas.surface.blit(pygame.transform.scale(inked, place.size), place)
