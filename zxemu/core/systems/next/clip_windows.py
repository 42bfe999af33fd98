"""NextRegs 18 to 1B each take the four edges of a window in turn. 1C starts them again."""

from zxemu.core.build.jit import handler, inline, widen
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.next.video_state import Video

FIRST_WINDOW, WINDOW_CONTROL = 0x18, 0x1C


@inline
def _step(video: Video, window: int) -> int:
    return video.window_steps >> 2 * window & 3


@inline
def _set_step(video: Video, window: int, step: int) -> None:
    video.window_steps = video.window_steps & ~(3 << 2 * window) | (step & 3) << 2 * window


@handler
def write_edge(z: Next, video: Video, number: int, value: int) -> int:
    window = number & 3
    video.windows[4 * window + _step(video, window)] = value
    _set_step(video, window, _step(video, window) + 1)
    return value


@handler
def read_edge(z: Next, video: Video, number: int, value: int) -> int:
    return widen(video.windows[4 * (number & 3) + _step(video, number & 3)])


@handler
def restart(z: Next, video: Video, number: int, value: int) -> int:
    for window in range(4):
        if value >> window & 1:
            _set_step(video, window, 0)
    return value


@handler
def read_steps(z: Next, video: Video, number: int, value: int) -> int:
    return video.window_steps
