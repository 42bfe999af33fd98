"""Running a frame and making its picture and sound, in one call from Python.

Those two are compiled in another part, so they are reached by their addresses.
"""

from zxemu.core.build.jit import call_handler, inline
from zxemu.core.systems.running import run_freely
from zxemu.core.systems.spectrum.log import frame_log
from zxemu.core.systems.spectrum.state import Spectrum, Take
from zxemu.core.z80.state import NEVER


@inline
def run_and_take(z: Spectrum, take: Take) -> None:
    z.deadline, z.frame_deadline = NEVER, z.frame_count + 1
    run_freely(z)
    if z.stop or frame_log(z, 1).has_hi_res:
        take.is_complete = False
    else:
        call_handler(take.draw_picture, z, take.picture, 0, 0)
        call_handler(take.make_sound, z, take.sound, 0, 0)
        take.is_complete = True
