"""The sound log, which is kept only while a sound board is plugged in."""

from zxemu.core.build.jit import handler
from zxemu.core.chips.ay import Ay
from zxemu.core.sound.log import start_sound_log
from zxemu.core.systems.zx8x.state import Zx8x


@handler
def start_sound_frame(z: Zx8x, ay: Ay, port: int, value: int) -> int:
    z.frame_origin = z.television.frame_started_at
    start_sound_log(z.sound)
    return value
