"""A picture of the model's keyboard with every legend, as a guide and to click on."""

from collections.abc import Collection
from dataclasses import dataclass

import pygame

from zxemu.basic.keyboards import KEYBOARDS, Key
from zxemu.player.output.canvas import ACCENT, PAGE_WIDTH, Canvas, Colour

HEIGHT = 336
_PITCH_X, _PITCH_Y = 89, 81
_KEY_WIDTH, _KEY_HEIGHT = 82, 47
_ROW_INDENTS = (0, 30, 50, 8)
_LEGEND_SIZE = 16


@dataclass(frozen=True)
class _Look:
    case: Colour
    cap: Colour
    letter: Colour
    keyword: Colour
    shifted: Colour
    enter: str = "NEWLINE"
    symbol: Colour = (255, 125, 115)
    extended: Colour = (110, 225, 130)


_WHITE = (240, 240, 240)
_SPECTRUM_LOOK = _Look((8, 8, 10), (62, 72, 84), _WHITE, _WHITE, _WHITE, "ENTER")
_LOOKS = {
    "zx80": _Look((8, 8, 10), (28, 84, 160), _WHITE, _WHITE, (255, 226, 100)),
    "zx81": _Look((8, 8, 10), (222, 222, 216), (0, 0, 0), _WHITE, (190, 20, 20), extended=_WHITE),
}

# The font has no block graphics or arrows, so they are drawn. Quarters run from top left to bottom
# right: # is ink, + is grey.
_QUARTERS = {
    " ": "....", "▘": "#...", "▝": ".#..", "▀": "##..", "▖": "..#.", "▌": "#.#.", "▞": ".##.",
    "▛": "###.", "▗": "...#", "▚": "#..#", "▐": ".#.#", "▜": "##.#", "▄": "..##", "▙": "#.##",
    "▟": ".###", "▒": "++++", "\U0001fb8e": "++..", "\U0001fb8f": "..++", "\U0001fb90": "++++",
    "\U0001fb91": "##++", "\U0001fb92": "++##",
}  # fmt: skip
_SHADES = {"#": (0, 0, 0), "+": (140, 140, 140), ".": (255, 255, 255)}
_ARROWS = {"LEFT": (-1, 0), "RIGHT": (1, 0), "UP": (0, -1), "DOWN": (0, 1), "↑": (0, -1)}
_CAP_NAMES = {"CAPS": "CAPS SHIFT", "SYM": "SYM SHIFT"}


def draw_keyboard(
    canvas: Canvas, top: float, dialect: str, held: Collection[str]
) -> dict[str, pygame.Rect]:
    """Draw it with the held keys outlined. Returns where each key is in the window."""
    look = _LOOKS.get(dialect, _SPECTRUM_LOOK)
    draw_legends = _draw_zx8x_legends if dialect in _LOOKS else _draw_spectrum_legends
    canvas.box((4, top, PAGE_WIDTH - 8, HEIGHT), look.case, 10)
    places = {}
    for row_number, row in enumerate(KEYBOARDS[dialect].rows):
        for column, key in enumerate(row):
            x = 13 + _ROW_INDENTS[row_number] + column * _PITCH_X
            y = top + 23 + row_number * _PITCH_Y
            places[key.name] = canvas.box((x, y, _KEY_WIDTH, _KEY_HEIGHT), look.cap, 6)
            if key.name in held:
                canvas.box((x - 2, y - 2, _KEY_WIDTH + 4, _KEY_HEIGHT + 4), ACCENT, 8, outline=3)
            _draw_name(canvas, key, x, y, look)
            draw_legends(canvas, key, x, y, look)
    return places


def _draw_name(canvas: Canvas, key: Key, x: float, y: float, look: _Look) -> None:
    if len(key.name) == 1:
        canvas.text(key.name, x + 6, y + 17, 34, look.letter)
    else:
        colour = look.symbol if key.name == "SYM" else look.letter
        name = {**_CAP_NAMES, "ENTER": look.enter}.get(key.name, key.name)
        canvas.text(name, x + _KEY_WIDTH / 2, y + 35, 16, colour, anchor="center")


def _draw_spectrum_legends(canvas: Canvas, key: Key, x: float, y: float, look: _Look) -> None:
    right = x + _KEY_WIDTH - 5
    _draw_legend(canvas, key.extended, x + 2, y - 7, look.extended)
    _draw_legend(canvas, key.shifted, x + 2, y - 7, look.shifted)
    _draw_legend(canvas, key.symbol, right, y + 14, look.symbol, "midright")
    _draw_legend(canvas, key.keyword or key.graphic, right, y + 37, look.keyword, "midright")
    _draw_legend(canvas, key.extended_symbol, x + 2, y + _KEY_HEIGHT + 8, look.symbol)


def _draw_zx8x_legends(canvas: Canvas, key: Key, x: float, y: float, look: _Look) -> None:
    right = x + _KEY_WIDTH - 5
    _draw_legend(canvas, key.keyword, x + 2, y - 7, look.keyword)
    shifted_y = y + 37 if key.shifted == "GRAPHICS" else y + 13  # too wide to go beside the 9
    _draw_legend(canvas, key.shifted, right, shifted_y, look.shifted, "midright")
    _draw_legend(canvas, key.graphic, right, y + 35, look.letter, "midright")
    if key.extended:
        _draw_legend(canvas, key.extended, right, y + _KEY_HEIGHT + 8, look.extended, "midright")


def _draw_legend(
    canvas: Canvas, legend: str, x: float, y: float, colour: Colour, anchor: str = "midleft"
) -> None:
    centre_x = x + 7 if anchor == "midleft" else x - 7
    if legend in _QUARTERS:
        for index, shade in enumerate(_QUARTERS[legend]):
            quarter = (centre_x - 6 + 6 * (index % 2), y - 6 + 6 * (index // 2), 6, 6)
            canvas.box(quarter, _SHADES[shade])
        canvas.box((centre_x - 7, y - 7, 14, 14), _SHADES["+"], outline=1)
    elif legend in _ARROWS:
        dx, dy = _ARROWS[legend]
        outline = ((6, 0), (0, 5), (0, 1.2), (-6, 1.2), (-6, -1.2), (0, -1.2), (0, -5))
        corners = [(centre_x + a * dx - b * dy, y + a * dy + b * dx, 0, 0) for a, b in outline]
        pygame.draw.polygon(canvas.surface, colour, [canvas.pixels(c).topleft for c in corners])
    elif legend:
        size = _LEGEND_SIZE if legend[0].isalpha() else _LEGEND_SIZE + 8
        canvas.text(legend, x, y, size, colour, anchor=anchor)
