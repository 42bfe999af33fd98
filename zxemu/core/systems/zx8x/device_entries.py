"""What Python calls that needs no CPU."""

from zxemu.core.sound.mixing import mix_last_frame
from zxemu.core.sound.state import Sound
from zxemu.core.systems.zx8x.state import Zx8x


def make_sound(z: Zx8x, sound: Sound) -> None:
    tv, sound.clock_hz = z.television, z.clock_hz
    end = tv.frame_started_at
    mix_last_frame(z.sound, sound, end, tv.last_frame_tstates, tv.earlier_frame_tstates)


ENTRIES = {"devices": (make_sound,)}
