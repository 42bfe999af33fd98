"""Drawing text and boxes on a page of fixed size that is scaled to fit the window."""

import functools

import pygame

Colour = tuple[int, int, int]
Box = tuple[float, float, float, float]  # left, top, width, height

PAGE_WIDTH, PAGE_HEIGHT = 960, 720

BACKDROP = (16, 17, 22)
PANEL = (30, 32, 41)
SELECTED = (48, 78, 140)
TEXT = (238, 238, 242)
FAINT = (160, 165, 180)
ACCENT = (255, 214, 80)
TROUBLE = (140, 30, 34)


@functools.lru_cache(maxsize=64)
def _font(size_pixels: int) -> pygame.font.Font:
    return pygame.font.Font(None, max(size_pixels, 4))


@functools.lru_cache(maxsize=1024)
def _rendered(text: str, size_pixels: int, colour: Colour, wrap_pixels: int) -> pygame.Surface:
    return _font(size_pixels).render(printable(text) or " ", True, colour, wraplength=wrap_pixels)


def printable(text: str) -> str:
    """A file name may hold characters that SDL refuses, such as lone surrogates."""
    return "".join(c if c.isprintable() or c == "\n" else "?" for c in text)


def forget_fonts() -> None:
    """Fonts do not outlive `pygame.quit`."""
    _font.cache_clear()
    _rendered.cache_clear()


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.scale = min(surface.get_width() / PAGE_WIDTH, surface.get_height() / PAGE_HEIGHT)
        self._left = (surface.get_width() - PAGE_WIDTH * self.scale) / 2
        self._top = (surface.get_height() - PAGE_HEIGHT * self.scale) / 2

    def pixels(self, box: Box) -> pygame.Rect:
        """Where a box on the page is in the window."""
        x, y, width, height = (length * self.scale for length in box)
        left, top = round(self._left + x), round(self._top + y)
        right, bottom = round(self._left + x + width), round(self._top + y + height)
        return pygame.Rect(left, top, right - left, bottom - top)

    def box(self, box: Box, colour: Colour, radius: float = 0, outline: int = 0) -> pygame.Rect:
        place = self.pixels(box)
        pygame.draw.rect(self.surface, colour, place, outline, round(radius * self.scale))
        return place

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float,
        colour: Colour = TEXT,
        *,
        anchor: str = "midleft",
        room: float = PAGE_WIDTH,
    ) -> None:
        """One line, with its `anchor` (a name of `pygame.Rect`) at x, y, cut short to `room`."""
        size_pixels = round(size * self.scale)
        line = _rendered(text, size_pixels, colour, 0)
        while line.get_width() > room * self.scale and len(text) > 1:
            text = text[: min(len(text) - 1, int(len(text) * room * self.scale / line.get_width()))]
            line = _rendered(f"{text}…", size_pixels, colour, 0)
        self.surface.blit(line, line.get_rect(**{anchor: self.pixels((x, y, 0, 0)).topleft}))

    def banner(
        self, text: str, colour: Colour, anchor: str, at: tuple[int, int], size: int = 25
    ) -> pygame.Rect:
        """Wrapped text on a plate, placed in window pixels and legible in the smallest window."""
        size_pixels = max(round(size * self.scale), 16)
        padding = size_pixels // 3
        lines = _rendered(text, size_pixels, TEXT, self.surface.get_width() - 6 * padding)
        plate = lines.get_rect().inflate(2 * padding, 2 * padding)
        setattr(plate, anchor, at)
        pygame.draw.rect(self.surface, colour, plate, border_radius=padding)
        self.surface.blit(lines, lines.get_rect(center=plate.center))
        return plate
