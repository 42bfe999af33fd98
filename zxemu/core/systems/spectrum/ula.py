"""The ULA's own use of the bus: what it delays, what it leaves floating, and snow.

It fetches in groups of 8 T: bitmap, attribute, next bitmap, next attribute, then four idle.
"""

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.systems.spectrum.log import log_event
from zxemu.core.systems.spectrum.state import (
    DELAY_TABLE_TSTATES,
    DOUBLED_CELL,
    FIRST_SCREEN_PAGE,
    MEMORY_BYTES,
    PAGE_BYTES,
    PAPER_LINES,
    SECOND_SCREEN,
    SNOW,
    Spectrum,
)

NOT_FETCHING = -1
_PAPER_TSTATES = 128


@inline
def bitmap_offset(line: int) -> int:
    return (line & 0xC0) << 5 | (line & 7) << 8 | (line & 0x38) << 2


@inline
def attribute_offset(line: int) -> int:
    return 0x1800 | (line & 0xF8) << 2


@inline
def contend(z: Spectrum) -> None:
    z.t += widen(z.delays[z.t & (DELAY_TABLE_TSTATES - 1)])


@inline
def contend_each_tstate(z: Spectrum, tstates: int) -> None:
    for _ in range(tstates):
        contend(z)
        z.t += 1


@inline
def _fetch_position(z: Spectrum, tstate: int) -> tuple[int, int]:
    """The paper line, and the T-state within its fetches or NOT_FETCHING."""
    line, phase = divmod(tstate - z.first_fetch_tstate, z.line_tstates)
    is_fetching = 0 <= line < PAPER_LINES and phase < _PAPER_TSTATES and not phase & 4
    return line, phase if is_fetching else NOT_FETCHING


@inline
def fetched_byte(z: Spectrum) -> int:
    """The byte that the ULA is reading now, or NOT_FETCHING."""
    line, phase = _fetch_position(z, z.t)
    if phase == NOT_FETCHING:
        return NOT_FETCHING
    column = phase >> 3 << 1 | phase >> 1 & 1
    offset = (attribute_offset(line) if phase & 1 else bitmap_offset(line)) + column
    page = z.second_screen_page if z.video_mode & SECOND_SCREEN else FIRST_SCREEN_PAGE
    return widen(z.memory[(page * PAGE_BYTES + offset) & (MEMORY_BYTES - 1)])


@compiled
def disturb_fetch(z: Spectrum) -> None:
    """At the end of an M1, whose refresh spoils a bitmap fetch that comes then."""
    _, phase = _fetch_position(z, z.t)
    if phase != NOT_FETCHING and not phase & 1:
        # The bus carries R as it was before this M1's increment.
        log_event(z, DOUBLED_CELL if phase & 2 else SNOW, z.refresh & 0x7F)
