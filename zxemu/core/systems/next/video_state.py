"""What the Next's picture is made from, beside memory and the NextRegs, and what it is drawn in.

A picture has rows, and columns a pixel wide. Each column has two dots, for the finest modes.
"""

import numpy as np

from zxemu.core.records import Array, Derived, Record, array, overlay, records

COLUMNS, ROWS = 352, 296
ROW_DOTS = 2 * COLUMNS
PICTURE_DOTS = ROWS * ROW_DOTS
PAPER_LEFT, PAPER_TOP, PAPER_COLUMNS, PAPER_ROWS = 48, 48, 256, 192
# The area of the sprites, the tilemap and the larger Layer 2s, which reaches into the border.
WIDE_LEFT, WIDE_TOP, WIDE_COLUMNS, WIDE_ROWS = 16, 16, 320, 256
PAPER_CELLS = PAPER_COLUMNS // 8

# A layer's dot is a palette's entry, RRRGGGBBB and two bits of priority, under some flags.
COLOUR, PRIORITY = 0x1FF, 0x400
BORDER = BELOW_ULA = 0x4000  # the ULA's, and the tilemap's
CLEAR = 0x8000
LINE_MASK = 0x3FF

# In the order of NextReg 43. Each layer's second palette comes four after its first.
ULA_PALETTE, LAYER2_PALETTE, SPRITE_PALETTE, TILEMAP_PALETTE = range(4)
# In the order of NextRegs 18 to 1B.
LAYER2_WINDOW, SPRITE_WINDOW, ULA_WINDOW, TILEMAP_WINDOW = range(4)

SPRITE_COUNT = 128
PATTERN_BYTES = 0x4000

TRANSPARENT_COLOUR, LAYER_CONTROL, FALLBACK_COLOUR = 0x14, 0x15, 0x4A
PALETTE_CONTROL, ULA_CONTROL, TILEMAP_CONTROL = 0x43, 0x68, 0x6B
ULA_PLUS_IS_ON = 0x08  # in NextReg 68
TILEMAP_IS_ON = 0x80  # in NextReg 6B


class Line(Record):
    dots: Array = array(np.uint16, LINE_MASK + 1)
    quads: Derived[Array] = overlay("dots", (LINE_MASK + 1) // 4)


class Sprite(Record):
    """Its attributes unpacked, and combined with its anchor's."""

    y: int
    height: int  # 0 if it is hidden
    x: int
    x_scale: int  # as a power of two
    y_scale: int
    turns: int  # the bits that mirror and rotate it
    pattern: int  # in halves of 256 bytes
    palette_offset: int
    is_4_bit: int
    is_unified: int  # an anchor whose relatives turn and grow with it
    anchor: int  # the last one's number, up to this sprite's own


class Sprites(Record):
    attributes: Array = array(np.uint8, 8 * SPRITE_COUNT)  # five bytes of each eight
    patterns: Array = array(np.uint8, PATTERN_BYTES)
    attribute_index: int
    pattern_index: int
    selection: int  # NextReg 34
    status: int

    # One row is shown while the next is prepared. They hold a palette index for each pixel.
    rows: list[Line] = records(Line, 2)
    next_number: int
    busy_ticks: int

    unpacked: Derived[list[Sprite]] = records(Sprite, SPRITE_COUNT)
    unpacked_count: Derived[int]


class Fetches(Record):
    """What the ULA has read for each cell of this row. Scrolled, a cell shows parts of two."""

    bits: Array = array(np.uint16, PAPER_CELLS)  # one for each dot
    attributes: Array = array(np.uint16, PAPER_CELLS)  # the left in the high byte
    scrolls: Array = array(np.uint8, PAPER_CELLS)  # in dots
    are_hi_res: Array = array(np.uint8, PAPER_CELLS)
    border_attribute: int


class Video(Record):
    palettes: Array = array(np.uint16, 8 * 256)
    colour_first_byte: int  # of the two that NextReg 44 takes
    awaits_second_byte: int
    ula_plus_group: int
    ula_plus_index: int

    windows: Array = array(np.uint8, 16)  # left, right, top and bottom of each
    window_steps: int  # which edge of each comes next, as NextReg 1C reads

    sprites: Sprites
    fetches: Fetches

    # All before this place has been drawn. Columns go on beyond the picture, to the line's end.
    row: int
    column: int
    shown_picture: int  # the last whole one; the other is being drawn
    is_60_hz: int
    was_60_hz: int
    pictures: Array = array(np.uint16, 2 * PICTURE_DOTS)

    ula_line: Derived[Line]
    tilemap_line: Derived[Line]
    tile_dots: Derived[Array] = array(np.uint16, 2 * 256)
    layer2_line: Derived[Line]
    sprite_line: Derived[Line]
