"""A sprite's four or five bytes. A relative sprite takes much from the last anchor before it."""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.next.layers.turning import (
    MIRROR_X,
    MIRROR_Y,
    ROTATE,
    TURNS,
    runs_backwards,
)
from zxemu.core.systems.next.video_state import SPRITE_COUNT, Sprite, Sprites

SPRITE_SIZE = 16
HAS_FIFTH_BYTE, _VISIBLE = 0x40, 0x80  # in the fourth byte
_KIND, _RELATIVE = 0xC0, 0x40  # in the fifth
_NO_ANCHOR = -1


@inline
def _byte(sprites: Sprites, number: int, index: int) -> int:
    return widen(sprites.attributes[(8 * number + index) & (8 * SPRITE_COUNT - 1)])


@inline
def _signed(byte: int) -> int:
    return (byte + 0x80 & 0xFF) - 0x80


@inline
def _turned(turns: int, anchor_turns: int) -> int:
    if anchor_turns & ROTATE:
        mirrors = turns >> 1 & MIRROR_Y | turns << 1 & MIRROR_X
        turns = mirrors ^ (TURNS if turns & ROTATE else 0)
    return turns ^ anchor_turns


@inline
def _follow_anchor(sprite: Sprite, anchor: Sprite, third: int, fifth: int) -> None:
    """Bit 0 of the third byte adds the anchor's palette offset, and of the fifth its pattern."""
    x, y = sprite.x, sprite.y
    if anchor.is_unified:
        x, y = (y, x) if anchor.turns & ROTATE else (x, y)
        x = _signed(-x if runs_backwards(anchor.turns) else x) << anchor.x_scale
        y = _signed(-y if anchor.turns & MIRROR_Y else y) << anchor.y_scale
        sprite.turns = _turned(sprite.turns, anchor.turns)
        sprite.x_scale, sprite.y_scale = anchor.x_scale, anchor.y_scale
    else:
        x, y = _signed(x), _signed(y)
    sprite.x, sprite.y = (anchor.x + x) & 0x1FF, (anchor.y + y) & 0x1FF
    sprite.palette_offset += anchor.palette_offset * (third & 1)
    sprite.is_4_bit = anchor.is_4_bit
    half = fifth >> 5 & anchor.is_4_bit
    sprite.pattern = (sprite.pattern + half + anchor.pattern * (fifth & 1)) & 0x7F


@compiled
def unpack_next(sprites: Sprites) -> None:
    """In order, since each may depend on those before it."""
    number = sprites.unpacked_count & (SPRITE_COUNT - 1)
    sprite = sprites.unpacked[number]
    third, fourth = _byte(sprites, number, 2), _byte(sprites, number, 3)
    fifth = _byte(sprites, number, 4) if fourth & HAS_FIFTH_BYTE else 0
    sprite.x, sprite.y = _byte(sprites, number, 0), _byte(sprites, number, 1)
    sprite.palette_offset, sprite.turns = third & 0xF0, third & TURNS
    sprite.x_scale, sprite.y_scale = fifth >> 3 & 3, fifth >> 1 & 3
    sprite.pattern = (fourth & 0x3F) << 1
    is_visible = fourth & _VISIBLE != 0
    if fifth & _KIND == _RELATIVE:
        sprite.anchor = sprites.unpacked[number - 1].anchor if number else _NO_ANCHOR
        anchor = sprites.unpacked[sprite.anchor & (SPRITE_COUNT - 1)]
        is_visible = is_visible and sprite.anchor != _NO_ANCHOR and anchor.height != 0
        _follow_anchor(sprite, anchor, third, fifth)
    else:
        sprite.anchor, sprite.is_4_bit, sprite.is_unified = number, fifth >> 7, fifth >> 5 & 1
        sprite.x, sprite.y = sprite.x | (third & 1) << 8, sprite.y | (fifth & 1) << 8
        sprite.pattern |= fifth >> 6 & 1
    sprite.height = SPRITE_SIZE << sprite.y_scale if is_visible else 0
    sprites.unpacked_count = number + 1
