"""Which entries of the ULA's palette an attribute chooses: classically, with ULANext or ULAplus."""

import numpy as np

from zxemu.core.build.jit import inline, widen
from zxemu.core.systems.next.layers.spans import look_up, nine_bits, palette_start
from zxemu.core.systems.next.registers import register
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.next.video_state import (
    FALLBACK_COLOUR,
    PALETTE_CONTROL,
    ULA_CONTROL,
    ULA_PALETTE,
    ULA_PLUS_IS_ON,
    Video,
)

CLASSIC, ULA_PLUS = 256, 257  # any other colouring is ULANext's mask for the ink
ULA_PLUS_ENTRIES = 0xC0
_INK_MASK = 0x42
_ULA_NEXT_IS_ON, _SECOND_PALETTE = 0x01, 0x02  # in NextReg 43
_CLASSIC_PAPERS, _ULA_NEXT_PAPERS = 16, 128
_FALLBACK = -1  # in place of an index

# By mask. One that is not from one to seven low bits leaves none for the paper.
_INK_BITS = np.zeros(256, np.uint8)
_INK_BITS[(1 << np.arange(8)) - 1] = range(8)


@inline
def colouring(z: Next) -> int:
    if register(z, PALETTE_CONTROL) & _ULA_NEXT_IS_ON:
        return register(z, _INK_MASK)
    return ULA_PLUS if register(z, ULA_CONTROL) & ULA_PLUS_IS_ON else CLASSIC


@inline
def ula_palette_start(z: Next) -> int:
    return palette_start(ULA_PALETTE, register(z, PALETTE_CONTROL) & _SECOND_PALETTE)


@inline
def ink_and_paper(style: int, attribute: int, is_hi_res: int) -> tuple[int, int]:
    ink, paper = attribute & 7, attribute >> 3 & 7
    if style == CLASSIC:
        bright = attribute >> 3 & 8
        return bright | ink, _CLASSIC_PAPERS | bright | paper
    if style == ULA_PLUS:
        group = ULA_PLUS_ENTRIES | attribute >> 2 & 0x30
        return group | (8 if is_hi_res else 0) | ink, group | 8 | paper
    ink_bits = widen(_INK_BITS[style & 0xFF])
    return attribute & style, _ULA_NEXT_PAPERS | attribute >> ink_bits if ink_bits else _FALLBACK


@inline
def border_index(style: int, attribute: int) -> int:
    if style >= CLASSIC:
        return ink_and_paper(style, attribute, 0)[1]
    return _FALLBACK if style == 0xFF else _ULA_NEXT_PAPERS | attribute >> 3 & 7


@inline
def colour_at(z: Next, video: Video, start: int, index: int) -> int:
    if index == _FALLBACK:
        return nine_bits(register(z, FALLBACK_COLOUR))
    return look_up(video, start, index)
