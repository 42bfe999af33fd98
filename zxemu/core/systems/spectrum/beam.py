"""Where the beam is, and what the video mode has it show there."""

from zxemu.core.build.jit import inline
from zxemu.core.systems.spectrum.state import (
    BORDER_CELLS,
    LINE_CELLS,
    PAPER_CELLS,
    PAPER_LINES,
    SNOW,
    Spectrum,
)

CELL_TSTATES = 4
# A phase is the T-states since the beam was at the picture's left edge.
PAPER_PHASE = BORDER_CELLS * CELL_TSTATES
RIGHT_BORDER_PHASE = PAPER_PHASE + PAPER_CELLS * CELL_TSTATES
END_PHASE = LINE_CELLS * CELL_TSTATES
NO_LINE = -1

FLASH, BRIGHT = 0x80, 0x40
EVERY_BYTE = 0x0101010101010101
_FLASH_FRAMES = 16


@inline
def beam(z: Spectrum, tstates: int, lines: int, line_tstates: int) -> tuple[int, int]:
    """Its line in an area, and the T-states of that which are past, this long after the corner."""
    line, phase = divmod(max(tstates, 0), z.line_tstates)
    return (line, min(phase, line_tstates)) if line < lines else (lines, 0)


@inline
def corner_tstate(z: Spectrum) -> int:
    return z.first_paper_tstate - z.top_border_lines * z.line_tstates - PAPER_PHASE


@inline
def mode_change_tstate(z: Spectrum, tstate: int) -> int:
    """When a new mode shows. The second cell of a pair is fetched 2 T after the first, not 4."""
    is_after_pair = (tstate - z.first_paper_tstate) % z.line_tstates & 6 == 6
    return tstate + 2 if is_after_pair else tstate


@inline
def fetched_cell(z: Spectrum, tstate: int) -> tuple[int, int]:
    """The paper's line, or NO_LINE, and the column whose bytes the ULA fetches at this time."""
    line, phase = divmod(tstate - z.first_fetch_tstate, z.line_tstates)
    is_fetching = 0 <= line < PAPER_LINES and phase < PAPER_CELLS * CELL_TSTATES
    return line if is_fetching else NO_LINE, phase >> 3 << 1 | phase >> 1 & 1


@inline
def disturbed_offset(line_offset: int, column: int, target: int, r: int) -> int:
    """Where a fetch goes when a refresh spoils it."""
    return line_offset & ~0x7F | r if target == SNOW else line_offset + column - 1


@inline
def hi_res_attribute(video_mode: int) -> int:
    ink = video_mode >> 3 & 7
    return BRIGHT | (7 - ink) << 3 | ink


@inline
def was_flash_swapped(z: Spectrum) -> bool:
    """In the last frame."""
    return max(z.frame_count - 1, 0) & _FLASH_FRAMES != 0
