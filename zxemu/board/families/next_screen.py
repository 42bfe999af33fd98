"""The Next's picture for Python: its colours, its frames and its character cells."""

import numpy as np

from zxemu.board.families.ula_screen import cells_of
from zxemu.board.glyphs import Cells, Font
from zxemu.core.records import Array
from zxemu.core.systems.next.latches import SHADOW_SCREEN
from zxemu.core.systems.next.layers import tilemap, ula_colours
from zxemu.core.systems.next.state import PAGE_BYTES, Next
from zxemu.core.systems.next.video_state import (
    COLOUR,
    PAPER_ROWS,
    PAPER_TOP,
    ROW_DOTS,
    ROWS,
    TILEMAP_CONTROL,
    TILEMAP_IS_ON,
    Video,
)

VIDEO_DEVICE = "next-video"

# Colours are numbered RRRGGGBBB.
PALETTE = ((np.arange(COLOUR + 1)[:, None] >> (6, 3, 0) & 7) * 255 / 7).round().astype(np.uint8)
PALETTE.flags.writeable = False

_SPECTRUM_COLOURS = bytes.fromhex("00 02 A0 A2 14 16 B4 B6 00 03 E0 E7 1C 1F FC FF")
_60_HZ_ROWS = slice(PAPER_TOP - 24, PAPER_TOP + PAPER_ROWS + 24)
_TILE_ROWS = 32
_WHITE_ON_BLACK = 0x07


def first_palettes() -> Array:
    """The ULA's repeat the Spectrum's colours. In the others, each index is its own colour."""
    colours = np.tile(np.arange(256), (8, 1))
    colours[::4] = list(_SPECTRUM_COLOURS * 16)
    return np.array(colours << 1 | (colours & 3 != 0), np.uint16).ravel()


def picture_of(video: Video) -> Array:
    """Each row twice, so that dots are square."""
    rows: Array = video.pictures.reshape(2, ROWS, ROW_DOTS)[video.shown_picture]
    return (rows[_60_HZ_ROWS] if video.was_60_hz else rows).repeat(2, axis=0)


def visible_cells(z: Next, video: Video, font: Font) -> Cells:
    """The tilemap's if it is in text mode, or else the ULA's."""
    shows_text = TILEMAP_IS_ON | tilemap.TEXT_MODE
    if z.registers[TILEMAP_CONTROL] & shows_text == shows_text:
        return _tilemap_cells(z, video, font)
    return _ula_cells(z, video)


def _ula_cells(z: Next, video: Video) -> Cells:
    page, mode = (14, 0) if z.port_7ffd & SHADOW_SCREEN else (10, z.port_ff & 0x3F)
    first, second = z.memory.reshape(-1, PAGE_BYTES)[page : page + 2]
    cells, style = cells_of(first, second, mode), ula_colours.colouring(z)
    start, contrasts = ula_colours.ula_palette_start(z), np.zeros(256, bool)
    for attribute in set(cells.attributes.tobytes()):
        indices = ula_colours.ink_and_paper(style, attribute, mode & 4)
        ink, paper = (ula_colours.colour_at(z, video, start, index) for index in indices)
        contrasts[attribute] = (ink ^ paper) & COLOUR
    return cells._replace(contrasts=contrasts[cells.attributes])


def _tilemap_cells(z: Next, video: Video, font: Font) -> Cells:
    """A tile that the font lacks is read by its number, as ASCII."""
    held = z.registers.tolist()
    control = held[TILEMAP_CONTROL]
    columns = 80 if control & tilemap.HAS_80_COLUMNS else 40
    scroll_x = held[tilemap.SCROLL_X_HIGH] << 8 | held[tilemap.SCROLL_X]
    entries = np.arange(_TILE_ROWS * columns).reshape(_TILE_ROWS, columns)
    entries = np.roll(entries, (-(held[tilemap.SCROLL_Y] >> 3), -(scroll_x >> 3)), (0, 1))

    def read(base: int, offsets: Array) -> Array:
        return z.memory[tilemap.locate(held[base], offsets)]  # type: ignore[arg-type,no-any-return]

    if control & tilemap.HAS_NO_ATTRIBUTES:
        tiles = read(tilemap.MAP_BASE, entries)
        attributes = np.full_like(entries, held[tilemap.DEFAULT_ATTRIBUTE])
    else:
        tiles = read(tilemap.MAP_BASE, 2 * entries)
        attributes = read(tilemap.MAP_BASE, 2 * entries + 1).astype(np.int64)
    if control & tilemap.HAS_512_TILES:
        tiles = tiles | (attributes & 1) << 8
    glyphs = read(tilemap.TILES_BASE, np.arange(512 * 8)).view(np.uint64)
    known = {character: glyph for glyph, character in font.items()}
    for number in range(ord(" "), ord("~") + 1):
        if int(glyphs[number]) not in font:
            glyphs[number] = known.get(chr(number), glyphs[number])
    colours = video.palettes[tilemap.tilemap_palette_start(z) :] & COLOUR
    contrasts = colours[attributes | 1] != colours[attributes & 0xFE]
    return Cells(glyphs[tiles], np.full(tiles.shape, _WHITE_ON_BLACK, np.uint8), contrasts)
