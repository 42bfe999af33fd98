"""From the layers' lines to the picture.

Each dot that shows gets a rank above its colour, so the greatest number is the one that is seen.
One that does not show is 0.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline
from zxemu.core.systems.next.layers.spans import narrow, nine_bits, unsigned
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.next.video_state import (
    BELOW_ULA,
    BORDER,
    CLEAR,
    COLOUR,
    FALLBACK_COLOUR,
    LAYER_CONTROL,
    PICTURE_DOTS,
    PRIORITY,
    ROW_DOTS,
    TILEMAP_CONTROL,
    TILEMAP_IS_ON,
    TRANSPARENT_COLOUR,
    ULA_CONTROL,
    Video,
)

_RANK = COLOUR + 1
_TOP_RANK = 7 * _RANK
_ULA_IS_OFF, _STENCIL = 0x80, 0x01  # in NextReg 68
_BLENDS_ULA, _BLENDS_NOTHING, _BLENDS_BOTH, _BLENDS_TILEMAP = range(4)  # in its bits 6 and 5
_ADDS, _ADDS_AND_DARKENS = 6, 7  # orders

# Of the sprites, Layer 2 and the ULA, in each order of NextReg 15. These name the top one first.
_ORDERS = ("SLU", "LSU", "SUL", "LUS", "USL", "ULS")
_RANKS = np.array(
    [[(3 - order.index(layer)) * _RANK for layer in "SLU"] for order in _ORDERS], np.uint16
)


@inline
def _if(condition: int, one: int, other: int) -> int:
    """Both are worked out, as they are in a vector."""
    return narrow(one) if condition else narrow(other)


@inline
def _shown(dot: int) -> int:
    """At the lowest rank."""
    return _if(dot & CLEAR, 0, dot & COLOUR | _RANK)


@inline
def _shown_unless(dot: int, clear_colour: int) -> int:
    """Blue's last bit makes no difference."""
    return _if(narrow(dot & COLOUR | 1) == clear_colour, 0, _shown(dot))


@inline
def _ranked(shown: int, rank: int) -> int:
    return _if(shown, shown & COLOUR | rank, 0)


@inline
def _ula_with_tiles(ula: int, tile: int, is_tile_below: bool, is_stencil: bool) -> int:
    return _if(is_stencil, ula & tile, _if((tile == 0) | (is_tile_below & (ula != 0)), ula, tile))


@inline
def _is_stencil(z: Next) -> bool:
    is_asked_for = register(z, ULA_CONTROL) & (_ULA_IS_OFF | _STENCIL) == _STENCIL
    return is_asked_for and register(z, TILEMAP_CONTROL) & TILEMAP_IS_ON != 0


@inline
def _clear_and_fallback(z: Next) -> tuple[int, int]:
    fallback = nine_bits(register(z, FALLBACK_COLOUR))
    return narrow(register(z, TRANSPARENT_COLOUR) << 1 | 1), narrow(fallback)


@inline
def _stack(z: Next, video: Video, order: int, row_start: int, first: int, last: int) -> None:
    sprite_rank, layer2_rank, ula_rank = _RANKS[order, 0], _RANKS[order, 1], _RANKS[order, 2]
    is_ula_on, is_stencil = register(z, ULA_CONTROL) & _ULA_IS_OFF == 0, _is_stencil(z)
    clear_colour, fallback = _clear_and_fallback(z)
    for place in range(2 * first, 2 * last):
        x = unsigned(place)
        ula_dot, tile_dot = video.ula_line.dots[x], video.tilemap_line.dots[x]
        sprite, tile = _ranked(_shown(video.sprite_line.dots[x]), sprite_rank), _shown(tile_dot)
        ula = _if(is_ula_on, _shown_unless(ula_dot, clear_colour), 0)
        ula = _ula_with_tiles(ula, tile, tile_dot & BELOW_ULA != 0, is_stencil)
        is_bare_border = (ula_dot & BORDER != 0) & (tile == 0)  # which never hides a sprite
        ula = _if(is_bare_border & (sprite != 0), 0, _ranked(ula, ula_rank))
        layer2_dot = video.layer2_line.dots[x]
        rank = _if(layer2_dot & PRIORITY, _TOP_RANK, layer2_rank)
        top = max(sprite, ula, _ranked(_shown_unless(layer2_dot, clear_colour), rank))
        video.pictures[unsigned(row_start + place)] = _if(top, top & COLOUR, fallback)


@inline
def _sum(one: int, other: int, shift: int, loss: int) -> int:
    """Of red, green or blue."""
    total = max(narrow((one >> shift & 7) + (other >> shift & 7)), loss)
    return narrow(min(narrow(total - loss), narrow(7)) << shift)


@inline
def _blend(z: Next, video: Video, order: int, row_start: int, first: int, last: int) -> None:
    """Layer 2 is added to the ULA, the tilemap or both. What is left lies about the sprites."""
    source, darkening = register(z, ULA_CONTROL) >> 5 & 3, _if(order == _ADDS_AND_DARKENS, 5, 0)
    is_ula_on, is_stencil = register(z, ULA_CONTROL) & _ULA_IS_OFF == 0, _is_stencil(z)
    clear_colour, fallback = _clear_and_fallback(z)
    leaves_ula = source in (_BLENDS_NOTHING, _BLENDS_TILEMAP)
    leaves_tiles = source in (_BLENDS_NOTHING, _BLENDS_ULA)
    for place in range(2 * first, 2 * last):
        x = unsigned(place)
        tile_dot, layer2_dot = video.tilemap_line.dots[x], video.layer2_line.dots[x]
        tile, is_tile_below = _shown(tile_dot), tile_dot & BELOW_ULA != 0
        ula_even_if_off = _shown_unless(video.ula_line.dots[x], clear_colour)
        ula = _if(is_ula_on, ula_even_if_off, 0)
        both = _ula_with_tiles(ula, tile, is_tile_below, is_stencil)
        added = _if(source == _BLENDS_ULA, ula_even_if_off, _if(source == _BLENDS_BOTH, both, 0))
        added = _if(source == _BLENDS_TILEMAP, tile, added)

        layer2, loss = _shown_unless(layer2_dot, clear_colour), _if(added, darkening, 0)
        red, green = _sum(layer2, added, 6, loss), _sum(layer2, added, 3, loss)
        rank = _if(layer2_dot & PRIORITY, _TOP_RANK, _RANK)
        blended = _if(layer2, rank | red | green | _sum(layer2, added, 0, loss), 0)
        ula = _ranked(_if(leaves_ula, ula, 0), _if(is_tile_below, 4 * _RANK, 2 * _RANK))
        tile = _ranked(_if(leaves_tiles, tile, 0), _if(is_tile_below, 2 * _RANK, 4 * _RANK))
        top = max(blended, ula, tile, _ranked(_shown(video.sprite_line.dots[x]), 3 * _RANK))
        video.pictures[unsigned(row_start + place)] = _if(top, top & COLOUR, fallback)


@compiled
def mix(z: Next, video: Video, row: int, first: int, last: int) -> None:
    order = register(z, LAYER_CONTROL) >> 2 & 7
    row_start = (~video.shown_picture & 1) * PICTURE_DOTS + row * ROW_DOTS
    if order < _ADDS:
        _stack(z, video, order, row_start, first, last)
    else:
        _blend(z, video, order, row_start, first, last)
