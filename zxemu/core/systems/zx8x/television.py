"""A television. Its two oscillators run by themselves, and sync pulses pull them into step.

The thresholds are tuning values, most of them near EightyOne's.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.deck import stop_if_unheard
from zxemu.core.systems.zx8x.state import (
    BLACK,
    COLOURED_INK,
    COLOURED_PAPER,
    LINE_TSTATES,
    RASTER_LINES,
    RASTER_TSTATES,
    WHITE,
    Television,
    Zx8x,
)
from zxemu.core.wiring import Phase, signal
from zxemu.core.z80.clock import leave_inner_loop

_LINE_WINDOW_TSTATES = 20  # either side of when a horizontal sync is due
_SHORTEST_VSYNC_TSTATES = 150
_EARLY_VSYNC_LINES = 20
_LATE_VSYNC_LINES = 30
FEWEST_HELD_LINES, MOST_HELD_LINES = 240, 380  # the reach of the vertical hold control
_STEADY_WITHIN_LINES = 4
_OVERSCAN_LINES = 16
_LINES_OF_ERROR_PER_LINE_OF_BOUNCE = 16
_LOCKED_LINES_OF_A_PICTURE = 192

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8))
_PIXEL_PAIRS = np.where(_BITS, BLACK, WHITE).astype(np.uint8).view(np.uint16)  # four to a byte
_BOTH_BLACK = BLACK * 0x101


@inline
def line_overdue_at(tv: Television) -> int:
    return tv.line_started_at + LINE_TSTATES + _LINE_WINDOW_TSTATES


@inline
def _row_start(tv: Television, row: int) -> int:
    return ((tv.raster_number & 1) * RASTER_LINES + row) * RASTER_TSTATES & 0x1FFFF


@inline
def _fill_row(tv: Television, first_column: int, end_column: int, pixels: int) -> None:
    row = tv.line - tv.first_shown_line
    if 0 <= row < tv.shown_lines:
        start = _row_start(tv, row)
        for column in range(max(first_column, 0), min(end_column, RASTER_TSTATES)):
            tv.rasters[start + column] = pixels


@inline
def _column(tv: Television, time: int) -> int:
    return time - tv.line_started_at - tv.first_shown_tstate


@compiled
def _fly_back(z: Zx8x, time: int, is_locked: bool, bounce_lines: int) -> None:
    tv = z.television
    has_picture = tv.frame_is_locked != 0 and tv.locked_lines >= _LOCKED_LINES_OF_A_PICTURE
    # Overscan hides a VSYNC that comes a little early. Otherwise what the beam missed is dark.
    vsync_lines = (time - tv.sync_started_at) // LINE_TSTATES + 1
    is_hidden = has_picture and is_locked and vsync_lines <= _OVERSCAN_LINES
    first_line = tv.line - vsync_lines if is_hidden else tv.line + 1
    for line in range(first_line, tv.first_shown_line + tv.shown_lines):
        tv.line = line
        _fill_row(tv, 0, RASTER_TSTATES, tv.border_pixels if is_hidden else _BOTH_BLACK)
    tv.last_frame_had_picture = has_picture
    tv.last_bounce_lines = tv.bounce_lines
    tv.earlier_frame_tstates = tv.last_frame_tstates
    tv.last_frame_tstates = time - tv.frame_started_at
    z.frame_count += 1

    tv.raster_number ^= 1
    tv.frame_started_at, tv.frame_is_locked, tv.locked_lines = time, is_locked, 0
    for line in range(bounce_lines + 1):
        tv.line = line
        _fill_row(tv, 0, RASTER_TSTATES, _BOTH_BLACK)
    tv.bounce_lines = bounce_lines
    stop_if_unheard(z)
    signal(z, Phase.FRAME.value, 0, 0)
    leave_inner_loop(z)


@compiled
def _start_line(z: Zx8x, time: int, is_locked: bool) -> None:
    tv = z.television
    tv.line += 1
    tv.line_started_at, tv.line_is_locked = time, is_locked
    tv.locked_lines += is_locked
    if tv.line >= tv.frame_lines + tv.hold_lines + _LATE_VSYNC_LINES:
        tv.hold_lines = 0
        _fly_back(z, time, False, 0)
    _fill_row(tv, 0, RASTER_TSTATES, tv.border_pixels)


@inline
def scan_until(z: Zx8x, time: int) -> None:
    tv = z.television
    while time >= line_overdue_at(tv):
        if tv.sync:
            _fill_row(tv, _column(tv, tv.sync_started_at), RASTER_TSTATES, _BOTH_BLACK)
        _start_line(z, tv.line_started_at + LINE_TSTATES, False)


@compiled
def receive_sync(z: Zx8x, time: int, sync: int) -> None:
    tv = z.television
    if sync == tv.sync:
        return
    scan_until(z, time)
    tv.sync = sync
    if sync:
        tv.sync_started_at = time
        _lock_line(z, time)
    else:
        _fill_row(tv, _column(tv, tv.sync_started_at), _column(tv, time), _BOTH_BLACK)
        if time - tv.sync_started_at > _SHORTEST_VSYNC_TSTATES:
            _adjust_hold(tv, time)
            _lock_frame(z, time)


@inline
def _lock_line(z: Zx8x, time: int) -> None:
    """A set that is in step ignores a pulse that is not due. One that is not takes any."""
    tv = z.television
    elapsed_tstates = time - tv.line_started_at
    if elapsed_tstates >= LINE_TSTATES - _LINE_WINDOW_TSTATES:
        _start_line(z, time, True)
    elif not tv.line_is_locked:
        if elapsed_tstates > LINE_TSTATES // 2:
            _start_line(z, time, True)
        else:
            tv.line_started_at, tv.line_is_locked = time, 1


@inline
def _adjust_hold(tv: Television, time: int) -> None:
    """What a viewer does when a picture rolls because its frames are steady, but long or short."""
    lines = (time - tv.vsync_ended_at) // LINE_TSTATES
    is_steady = abs(lines - tv.vsync_interval_lines) <= _STEADY_WITHIN_LINES
    tv.vsync_ended_at, tv.vsync_interval_lines = time, lines
    if is_steady and FEWEST_HELD_LINES <= lines <= MOST_HELD_LINES:
        surplus_lines = lines - tv.frame_lines
        is_held = -_EARLY_VSYNC_LINES < surplus_lines < _LATE_VSYNC_LINES - 1
        tv.hold_lines = 0 if is_held else surplus_lines


@inline
def _lock_frame(z: Zx8x, time: int) -> None:
    """Likewise; but a flyback from mid-screen falls short of the top, and the picture jumps."""
    tv = z.television
    early_lines = tv.frame_lines + min(tv.hold_lines, 0) - _EARLY_VSYNC_LINES - tv.line
    if early_lines <= 0 or not tv.frame_is_locked:
        _fly_back(z, time, True, max(early_lines, 0) // _LINES_OF_ERROR_PER_LINE_OF_BOUNCE)


@inline
def receive_pixels(z: Zx8x, time: int, pixels: int) -> None:
    """Eight pixels, of which set bits are black."""
    tv = z.television
    scan_until(z, time)
    row, first_column = tv.line - tv.first_shown_line, _column(tv, time)
    if pixels and 0 <= row < tv.shown_lines:
        start = _row_start(tv, row)
        if 0 <= first_column <= RASTER_TSTATES - 4:
            for pair in range(4):
                tv.rasters[start + first_column + pair] = _PIXEL_PAIRS[4 * (pixels & 0xFF) + pair]
        else:
            for column in range(max(first_column, 0), min(first_column + 4, RASTER_TSTATES)):
                pair = column - first_column
                tv.rasters[start + column] = _PIXEL_PAIRS[4 * (pixels & 0xFF) + pair]


@inline
def receive_coloured_pixels(z: Zx8x, time: int, pixels: int, colours: int) -> None:
    """Set bits have the colour in the low four bits of `colours`, and the rest that in the high."""
    tv = z.television
    scan_until(z, time)
    ink, paper = COLOURED_INK | colours & 15, COLOURED_PAPER | colours >> 4
    for pair in range(4):
        left = ink if pixels << 2 * pair & 0x80 else paper
        right = ink if pixels << 2 * pair & 0x40 else paper
        column = _column(tv, time) + pair
        _fill_row(tv, column, column + 1, right << 8 | left)


@inline
def receive_border(z: Zx8x, time: int, pixel: int) -> None:
    tv = z.television
    scan_until(z, time)
    tv.border_pixels = pixel * 0x101
    _fill_row(tv, _column(tv, time), RASTER_TSTATES, tv.border_pixels)
