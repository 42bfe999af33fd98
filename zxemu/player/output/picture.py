"""Cropping and scaling a frame onto the window."""

import functools
import io
import math
from collections.abc import Sequence

import numpy as np
import pygame
from numpy.typing import NDArray

from zxemu.files import FilePath, write_file
from zxemu.player.settings import Settings

Pixels = NDArray[np.uint8]

_FRAME_WIDTH = 352
_PAPER_WIDTH, _PAPER_HEIGHT = 256, 192
_PAPER_LEFT = 48
_PAPER_TOP = {296: 48, 240: 24}  # by the height of a 50 Hz and of a 60 Hz frame
_BORDER_PIXELS = {"none": 0, "small": 16, "medium": 32, "full": 56}
_GAMMA = 2.2
_SCANLINE_SHADE = (150, 150, 150)


def visible_area(image: Pixels, border: str) -> pygame.Rect:
    """The part of a frame that is shown, in standard pixels."""
    height = image.shape[0] // _density(image)
    paper = pygame.Rect(_PAPER_LEFT, _PAPER_TOP[height], _PAPER_WIDTH, _PAPER_HEIGHT)
    margins = 2 * _BORDER_PIXELS[border]
    return paper.inflate(margins, margins).clip(0, 0, _FRAME_WIDTH, height)


def picture_scale(room: pygame.Rect, image: Pixels, settings: Settings) -> float:
    """How many of the window's pixels a standard pixel spans."""
    area = visible_area(image, settings.border)
    scale = min(room.width / area.width, room.height / area.height)
    return int(scale) if settings.scaling == "whole" and scale >= 1 else scale


def draw_picture(
    target: pygame.Surface,
    room: pygame.Rect,
    image: Pixels,
    palette: Pixels,
    settings: Settings,
    earlier: tuple[Pixels, Pixels] | None = None,
) -> None:
    """Draw the frame as large as it goes in the middle of `room`, blended with any `earlier`."""
    area = visible_area(image, settings.border)
    scale = picture_scale(room, image, settings)
    place = pygame.Rect(0, 0, round(area.width * scale), round(area.height * scale))
    place.center = room.center
    source = cropped_surface(image, palette, settings.border, earlier).convert(target)
    _scale_sharply(source, target.subsurface(place.clip(target.get_rect())))
    if settings.scanlines and scale >= 2:
        shade = _scanlines(place.size, area.height)
        target.blit(shade, place, special_flags=pygame.BLEND_RGB_MULT)


def cropped_surface(
    image: Pixels, palette: Pixels, border: str, earlier: tuple[Pixels, Pixels] | None = None
) -> pygame.Surface:
    if earlier and earlier[0].shape == image.shape:
        mixtures = _mixtures(palette.tobytes(), earlier[1].tobytes())
        pairs = image.astype(np.uint32) * len(earlier[1]) + earlier[0]
        whole = pygame.image.frombuffer(mixtures.take(pairs, 0).tobytes(), image.shape[::-1], "RGB")
    else:
        whole = indexed_surface(image, palette.tolist())
    return whole.subsurface([edge * _density(image) for edge in visible_area(image, border)])


@functools.lru_cache(maxsize=2)
def _mixtures(*palettes: bytes) -> Pixels:
    """A row for each pair of colours. The eye averages light, which is not linear in RGB."""
    first, second = (np.frombuffer(p, np.uint8).reshape(-1, 3) ** _GAMMA for p in palettes)
    light = (first[:, None] + second[None, :]) / 2
    mixtures: Pixels = np.rint(light ** (1 / _GAMMA)).astype(np.uint8).reshape(-1, 3)
    return mixtures


def indexed_surface(image: Pixels, colours: Sequence[Sequence[int]]) -> pygame.Surface:
    if image.itemsize > 1:  # a Next has more colours than a surface's palette
        words = np.pad(np.array(colours, np.uint8), ((0, 0), (0, 1))).view(np.uint32)
        return pygame.image.frombuffer(words.take(image).tobytes(), image.shape[::-1], "RGBX")
    surface = pygame.image.frombuffer(image.tobytes(), image.shape[::-1], "P")
    surface.set_palette(colours)
    return surface


def save_picture(file: FilePath, image: Pixels, palette: Pixels) -> None:
    """The whole frame, unscaled, as a PNG."""
    stream = io.BytesIO()
    pygame.image.save(indexed_surface(image, palette.tolist()), stream, "png")
    write_file(file, stream.getvalue())


def _density(image: Pixels) -> int:
    """2 in a Next's frame or a Timex 512-pixel one, else 1."""
    return int(image.shape[1]) // _FRAME_WIDTH


def _scale_sharply(source: pygame.Surface, target: pygame.Surface) -> None:
    """Repeat whole pixels, then blend only their edges, so that all look the same size."""
    multiple = math.ceil(target.get_width() / source.get_width())
    size = (source.get_width() * multiple, source.get_height() * multiple)
    if size == target.get_size() or target.get_bitsize() < 24:
        pygame.transform.scale(source, target.get_size(), target)
    else:
        repeated = pygame.transform.scale(source, size)
        target.blit(pygame.transform.smoothscale(repeated, target.get_size()))


@functools.lru_cache(maxsize=1)
def _scanlines(size: tuple[int, int], lines: int) -> pygame.Surface:
    width, height = size
    shade = pygame.Surface(size)
    shade.fill("white")
    thickness = max(1, height // lines // 3)
    for line in range(1, lines + 1):
        shade.fill(_SCANLINE_SHADE, (0, line * height // lines - thickness, width, thickness))
    return shade
