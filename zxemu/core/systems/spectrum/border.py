"""Drawing the border, on the lines that do not show its colour already."""

from zxemu.core.build.jit import compiled, inline, rarely, widen
from zxemu.core.systems.spectrum.beam import (
    END_PHASE,
    EVERY_BYTE,
    PAPER_PHASE,
    RIGHT_BORDER_PHASE,
    beam,
    corner_tstate,
    hi_res_attribute,
)
from zxemu.core.systems.spectrum.state import HI_RES, PAPER_LINES, Picture, Spectrum

_MIXED = -1  # the colour of a line's border, if it changed on the way


@inline
def _fill(picture: Picture, line: int, first_phase: int, end_phase: int, colour: int) -> None:
    """It fills to the end of a word. If that is too far, the rest is drawn next."""
    if first_phase < end_phase:
        first_pixel = 2 * (line * END_PHASE + first_phase) << picture.is_wide
        pixels = (first_pixel & 7) + (2 * (end_phase - first_phase) << picture.is_wide)
        first_word, kept = first_pixel >> 3 & 0xFFFF, (1 << 8 * (first_pixel & 7)) - 1
        head = widen(picture.words[first_word]) & kept | colour * EVERY_BYTE & ~kept
        for word in range((pixels + 7) >> 3):
            picture.words[first_word + word] = colour * EVERY_BYTE
        picture.words[first_word] = head


@inline
def _draw_line(z: Spectrum, picture: Picture, line: int, first: int, end: int, colour: int) -> None:
    if rarely(picture.shown_borders[line & 0x1FF] != colour):
        picture.shown_borders[line & 0x1FF] = colour if end - first == END_PHASE else _MIXED
        if 0 <= line - z.top_border_lines < PAPER_LINES:
            _fill(picture, line, first, min(end, PAPER_PHASE), colour)
            _fill(picture, line, max(first, RIGHT_BORDER_PHASE), end, colour)
        else:
            _fill(picture, line, first, end, colour)


@compiled
def draw_border_until(z: Spectrum, picture: Picture, tstate: int) -> None:
    end_line, end_phase = beam(z, tstate - corner_tstate(z), z.picture_lines, END_PHASE)
    end_phase &= -z.border_step_tstates
    mode = picture.video_mode
    colour = hi_res_attribute(mode) >> 3 if mode & HI_RES else picture.border
    line, phase = picture.border_line, picture.border_phase
    while line < end_line:
        _draw_line(z, picture, line, phase, END_PHASE, colour)
        line, phase = line + 1, 0
    if line == end_line and phase < end_phase:
        _draw_line(z, picture, line, phase, end_phase, colour)
        phase = end_phase
    picture.border_line, picture.border_phase = line, phase
