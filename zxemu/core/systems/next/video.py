"""Following the beam. Each row is drawn as it ends, and up to the beam before anything changes it.

Of writes to memory, only contended ones are watched, which is how a Spectrum's programs race the
beam. Otherwise a row shows memory as it is when it is drawn.
"""

from zxemu.core.build.jit import compiled, handler, inline
from zxemu.core.systems.next.beam import PAPER_COLUMN
from zxemu.core.systems.next.bus import slot_of
from zxemu.core.systems.next.layers.layer2 import draw_layer2
from zxemu.core.systems.next.layers.mixer import mix
from zxemu.core.systems.next.layers.sprites import draw_sprites, run_engine
from zxemu.core.systems.next.layers.tilemap import draw_tilemap
from zxemu.core.systems.next.layers.ula import draw_ula, line_locations
from zxemu.core.systems.next.state import TICKS_PER_PIXEL, Next
from zxemu.core.systems.next.video_state import (
    COLUMNS,
    PAPER_LEFT,
    PAPER_ROWS,
    PAPER_TOP,
    ROWS,
    SPRITE_COUNT,
    Video,
)


@inline
def _corner_tick(z: Next) -> int:
    paper_tick = z.first_line_tick + PAPER_COLUMN * TICKS_PER_PIXEL
    return paper_tick - PAPER_TOP * z.line_ticks - PAPER_LEFT * TICKS_PER_PIXEL


@compiled
def _draw_to(z: Next, video: Video, end_row: int, end_column: int) -> None:
    while video.row < ROWS and video.row <= end_row:
        row, first = video.row, video.column
        last = end_column if row == end_row else z.line_ticks // TICKS_PER_PIXEL
        if first < last:
            run_engine(z, video.sprites, row, first, last)
        right = min(last, COLUMNS)
        if first < right:
            draw_ula(z, video, row, first, right)
            draw_tilemap(z, video, row, first, right)
            draw_layer2(z, video, row, first, right)
            draw_sprites(z, video, row, first, right)
            mix(z, video, row, first, right)
        if row == end_row:
            video.column = max(first, last)
            return
        video.row, video.column = row + 1, 0


@inline
def _draw_until(z: Next, video: Video, tick: int) -> None:
    row, ticks = divmod(tick - _corner_tick(z), z.line_ticks)
    _draw_to(z, video, row, ticks // TICKS_PER_PIXEL)


@inline
def _row_end_tick(z: Next, video: Video) -> int:
    """Of the first that is unfinished, or else the frame's end."""
    row = video.row + (video.column >= COLUMNS)
    if row >= ROWS:
        return z.frame_ticks
    return _corner_tick(z) + row * z.line_ticks + COLUMNS * TICKS_PER_PIXEL


@inline
def finish_picture(z: Next, video: Video) -> None:
    _draw_to(z, video, ROWS, 0)
    video.shown_picture ^= 1
    video.was_60_hz, video.is_60_hz = video.is_60_hz, z.is_60_hz
    video.row = video.column = video.sprites.busy_ticks = 0
    video.sprites.next_number = SPRITE_COUNT


@handler
def catch_up(z: Next, video: Video, port: int, value: int) -> int:
    _draw_until(z, video, z.t - z.write_lag_ticks)
    return value


@handler
def catch_up_if_in_row(z: Next, video: Video, address: int, value: int) -> int:
    """Before a write to memory, which takes effect two T-states into its cycle."""
    tick = z.t + 2 * z.tstate_ticks
    line = (tick - _corner_tick(z)) // z.line_ticks - PAPER_TOP
    if 0 <= line < PAPER_ROWS:
        pixels, attributes = line_locations(z, line)
        if (z.write_offsets[slot_of(address)] + address) & ~31 in (pixels, attributes):
            _draw_until(z, video, tick)
    return value


@handler
def draw_ended_rows(z: Next, video: Video, _none: int, event_at: int) -> int:
    if z.t >= _row_end_tick(z, video):
        _draw_until(z, video, z.t)
    return min(event_at, z.epoch + _row_end_tick(z, video))


@handler
def start_picture(z: Next, video: Video, _none: int, value: int) -> int:
    finish_picture(z, video)
    return value
