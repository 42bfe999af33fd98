"""From the layers' lines to the picture.

Each dot that shows gets a rank above its colour, so the greatest number is the one that is seen.
One that does not show is 0.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.layers.spans import nine_bits, unsigned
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
_RANKS = np.array([[(3 - order.index(layer)) * _RANK for layer in "SLU"] for order in _ORDERS])


@inline
def _shown(dot: int) -> int:
    """At the lowest rank."""
    return 0 if dot & CLEAR else dot & COLOUR | _RANK


@inline
def _shown_unless(dot: int, clear_colour: int) -> int:
    return 0 if dot & (CLEAR | 0x1FE) == clear_colour << 1 else _shown(dot)


@inline
def _ranked(shown: int, rank: int) -> int:
    return shown & COLOUR | rank if shown else 0


@inline
def _ula_with_tiles(ula: int, tile: int, is_tile_below: bool, is_stencil: bool) -> int:
    stacked = ula if (tile == 0) | (is_tile_below & (ula != 0)) else tile
    return ula & tile if is_stencil else stacked


@inline
def _is_stencil(z: Next) -> bool:
    is_asked_for = register(z, ULA_CONTROL) & (_ULA_IS_OFF | _STENCIL) == _STENCIL
    return is_asked_for and register(z, TILEMAP_CONTROL) & TILEMAP_IS_ON != 0


@inline
def _stack(z: Next, video: Video, order: int, row_start: int, first: int, last: int) -> None:
    sprite_rank, layer2_rank = _RANKS[order, 0] & _TOP_RANK, _RANKS[order, 1] & _TOP_RANK
    ula_rank, fallback = _RANKS[order, 2] & _TOP_RANK, nine_bits(register(z, FALLBACK_COLOUR))
    ula_veil = CLEAR if register(z, ULA_CONTROL) & _ULA_IS_OFF else 0
    clear_colour, is_stencil = register(z, TRANSPARENT_COLOUR), _is_stencil(z)
    for place in range(2 * first, 2 * last):
        x = unsigned(place)
        ula_dot, tile_dot = widen(video.ula_line.dots[x]), widen(video.tilemap_line.dots[x])
        layer2_dot = widen(video.layer2_line.dots[x])
        sprite = _ranked(_shown(widen(video.sprite_line.dots[x])), sprite_rank)
        tile = _shown(tile_dot)
        ula = _shown_unless(ula_dot | ula_veil, clear_colour)
        ula = _ula_with_tiles(ula, tile, tile_dot & BELOW_ULA != 0, is_stencil)
        is_bare_border = (ula_dot & BORDER != 0) & (tile == 0)  # which never hides a sprite
        ula = 0 if is_bare_border & (sprite != 0) else _ranked(ula, ula_rank)
        rank = _TOP_RANK if layer2_dot & PRIORITY else layer2_rank
        layer2 = _ranked(_shown_unless(layer2_dot, clear_colour), rank)
        top = max(sprite, layer2, ula)
        video.pictures[unsigned(row_start + place)] = top & COLOUR if top else fallback


@inline
def _sum(one: int, other: int, shift: int, loss: int) -> int:
    """Of red, green or blue."""
    return min(max((one >> shift & 7) + (other >> shift & 7) - loss, 0), 7) << shift


@inline
def _blend(z: Next, video: Video, order: int, row_start: int, first: int, last: int) -> None:
    """Layer 2 is added to the ULA, the tilemap or both. What is left lies about the sprites."""
    source, darkening = register(z, ULA_CONTROL) >> 5 & 3, 5 if order == _ADDS_AND_DARKENS else 0
    is_ula_on, is_stencil = register(z, ULA_CONTROL) & _ULA_IS_OFF == 0, _is_stencil(z)
    clear_colour = register(z, TRANSPARENT_COLOUR)
    fallback = nine_bits(register(z, FALLBACK_COLOUR))
    leaves_ula = source in (_BLENDS_NOTHING, _BLENDS_TILEMAP)
    leaves_tiles = source in (_BLENDS_NOTHING, _BLENDS_ULA)
    for place in range(2 * first, 2 * last):
        x = unsigned(place)
        tile_dot, layer2_dot = widen(video.tilemap_line.dots[x]), widen(video.layer2_line.dots[x])
        tile, is_tile_below = _shown(tile_dot), tile_dot & BELOW_ULA != 0
        ula_even_if_off = _shown_unless(widen(video.ula_line.dots[x]), clear_colour)
        ula = ula_even_if_off if is_ula_on else 0
        added = ula_even_if_off if source == _BLENDS_ULA else 0
        added = tile if source == _BLENDS_TILEMAP else added
        both = _ula_with_tiles(ula, tile, is_tile_below, is_stencil)
        added = both if source == _BLENDS_BOTH else added

        layer2, loss = _shown_unless(layer2_dot, clear_colour), darkening if added else 0
        colour = _sum(layer2, added, 6, loss) | _sum(layer2, added, 3, loss)
        colour |= _sum(layer2, added, 0, loss)
        blended = colour | (_TOP_RANK if layer2_dot & PRIORITY else _RANK) if layer2 else 0
        ula = _ranked(ula if leaves_ula else 0, (4 if is_tile_below else 2) * _RANK)
        tile = _ranked(tile if leaves_tiles else 0, (2 if is_tile_below else 4) * _RANK)
        sprite = _ranked(_shown(widen(video.sprite_line.dots[x])), 3 * _RANK)
        top = max(blended, ula, tile, sprite)
        video.pictures[unsigned(row_start + place)] = top & COLOUR if top else fallback


@compiled
def mix(z: Next, video: Video, row: int, first: int, last: int) -> None:
    order = register(z, LAYER_CONTROL) >> 2 & 7
    row_start = (~video.shown_picture & 1) * PICTURE_DOTS + row * ROW_DOTS
    if order < _ADDS:
        _stack(z, video, order, row_start, first, last)
    else:
        _blend(z, video, order, row_start, first, last)
