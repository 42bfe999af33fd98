"""What Python calls."""

from zxemu.core.probe.state import Probe
from zxemu.core.sound.mixing import mix_last_frame
from zxemu.core.sound.state import Sound
from zxemu.core.systems.running import run_freely, run_with_probe
from zxemu.core.systems.zx8x.state import Zx8x


def run(z: Zx8x) -> None:
    run_freely(z)


def run_probed(z: Zx8x, probe: Probe) -> None:
    run_with_probe(z, probe)


def make_sound(z: Zx8x, sound: Sound) -> None:
    tv, sound.clock_hz = z.television, z.clock_hz
    end = tv.frame_started_at
    mix_last_frame(z.sound, sound, end, tv.last_frame_tstates, tv.earlier_frame_tstates)


ENTRIES = {"plain": (run, run_probed, make_sound), "watched": (run_probed,)}
DEVICE_PACKAGES = ("zxemu.core.chips", "zxemu.core.systems.zx8x")
