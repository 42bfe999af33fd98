"""The window on the desktop, and what is drawn in it."""

from dataclasses import replace

import pygame

from zxemu.player.messages import Message
from zxemu.player.output.canvas import ACCENT, BACKDROP, PANEL, SELECTED, TROUBLE, Canvas, printable
from zxemu.player.output.desktop import no_display
from zxemu.player.output.overlay import Overlay
from zxemu.player.output.picture import Pixels, draw_picture, picture_scale, visible_area
from zxemu.player.settings import Settings

_SMALLEST_SIZE = (256, 192)
_MOST_OF_DESKTOP = 0.92
_MARGIN_PIXELS = 8
_MESSAGE_COLOURS = {"action": PANEL, "news": SELECTED, "hint": SELECTED, "trouble": TROUBLE}
_STRIPES = ((216, 0, 0), (255, 216, 0), (0, 200, 0), (0, 200, 230))


class Window:
    def __init__(self, settings: Settings, image: Pixels) -> None:
        self._settings = settings
        self._is_fullscreen = False
        self._caption = ""
        self._drawn: object = None
        self._natural_size = _natural_size(image, settings)
        try:
            self._window = pygame.Window("zxemu", self._natural_size, resizable=True)
        except pygame.error as error:
            raise no_display(str(error)) from error
        self._window.minimum_size = _SMALLEST_SIZE
        self._window.set_icon(_icon())
        pygame.key.start_text_input()

    def set_caption(self, caption: str) -> None:
        if caption != self._caption:
            self._caption = caption
            self._window.title = f"{printable(caption)} - zxemu"

    def picture_scale(self, image: Pixels) -> float:
        return picture_scale(pygame.Rect((0, 0), self._window.size), image, self._settings)

    def invalidate(self) -> None:
        self._drawn = None

    def draw(
        self,
        image: Pixels,
        palette: Pixels,
        overlay: Overlay | None,
        messages: list[Message],
        status: str,
        progress: float | None,
        badge: str,
        earlier: tuple[Pixels, Pixels] | None,
    ) -> None:
        """Do nothing if it would look the same, which saves most of an idle window's time."""
        self._follow_fullscreen_setting()
        self._follow_picture_size(image)
        surface = self._window.get_surface()
        scene = (
            image.tobytes(),
            palette.tobytes(),
            [pixels.tobytes() for pixels in earlier or ()],
            overlay and (overlay, overlay.appearance()),
            (tuple(messages), status, progress, badge, surface.get_size()),
            tuple(vars(self._settings).values()),
        )
        if scene == self._drawn:
            return
        self._drawn = scene
        canvas = Canvas(surface)
        if overlay and overlay.picture_box:
            surface.fill(BACKDROP)
            small = replace(self._settings, scaling="fit", scanlines=False)
            draw_picture(
                surface, canvas.pixels(overlay.picture_box), image, palette, small, earlier
            )
        else:
            if surface.get_size() != _natural_size(image, self._settings):
                surface.fill("black")
            draw_picture(surface, surface.get_rect(), image, palette, self._settings, earlier)
        if overlay:
            overlay.draw(canvas)
        elif badge:
            canvas.banner(badge, PANEL, "topright", (surface.get_width() - 2, 2), size=18)
        _draw_notices(canvas, messages, status, progress)
        pygame.mouse.set_visible(bool(overlay) or not self._is_fullscreen)
        self._window.flip()

    def _follow_fullscreen_setting(self) -> None:
        if self._settings.fullscreen != self._is_fullscreen:
            self._is_fullscreen = self._settings.fullscreen
            if self._is_fullscreen:
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()

    def _follow_picture_size(self, image: Pixels) -> None:
        """Another border or model needs another size, unless the user has chosen one."""
        size = _natural_size(image, self._settings)
        if size != self._natural_size and self._window.size == self._natural_size:
            self._window.size = self._natural_size = size

    def close(self) -> None:
        self._window.destroy()


def _natural_size(image: Pixels, settings: Settings) -> tuple[int, int]:
    area = visible_area(image, settings.border)
    width, height = (pygame.display.get_desktop_sizes() or [area.size])[0]
    fitting = int(_MOST_OF_DESKTOP * min(width / area.width, height / area.height))
    scale = max(1, min(settings.window_scale, fitting))
    return area.width * scale, area.height * scale


def _draw_notices(
    canvas: Canvas, messages: list[Message], status: str, progress: float | None
) -> None:
    room = canvas.surface.get_rect().inflate(-2 * _MARGIN_PIXELS, -2 * _MARGIN_PIXELS)
    if status:
        plate = canvas.banner(status, PANEL, "topleft", room.topleft)
        if progress is not None:
            bar = (plate.left, plate.bottom - 4, round(plate.width * progress), 4)
            canvas.surface.fill(ACCENT, bar)
    bottom = room.bottom
    for message in reversed(messages):
        colour = _MESSAGE_COLOURS[message.kind]
        bottom = canvas.banner(message.text, colour, "midbottom", (room.centerx, bottom)).top - 4


def _icon() -> pygame.Surface:
    icon = pygame.Surface((64, 64))
    for number, colour in enumerate(_STRIPES):
        x = 4 + 10 * number
        pygame.draw.polygon(icon, colour, [(x, 64), (x + 10, 64), (x + 34, 0), (x + 24, 0)])
    return icon
