"""What Python calls that needs no CPU."""

from zxemu.core.sound.mixing import mix_last_frame
from zxemu.core.sound.state import Sound
from zxemu.core.systems.spectrum.paging import apply_paging_ports
from zxemu.core.systems.spectrum.state import Spectrum
from zxemu.core.systems.spectrum.timeline import start_frame
from zxemu.core.systems.spectrum.ulaplus import reset_ulaplus
from zxemu.core.systems.spectrum.ulaplus_video import draw_ulaplus_picture
from zxemu.core.systems.spectrum.video import draw_picture


def map_memory(z: Spectrum) -> None:
    apply_paging_ports(z)


def start_logs(z: Spectrum) -> None:
    start_frame(z)


def make_sound(z: Spectrum, sound: Sound) -> None:
    sound.clock_hz = z.clock_hz
    last_tstates = z.frame_tstates + z.pace.last_overrun_tstates
    earlier_tstates = z.frame_tstates + z.pace.earlier_overrun_tstates
    mix_last_frame(z.sound, sound, z.epoch, last_tstates, earlier_tstates)


ENTRIES = {
    "devices": (
        map_memory,
        start_logs,
        draw_picture,
        make_sound,
        reset_ulaplus,
        draw_ulaplus_picture,
    )
}
