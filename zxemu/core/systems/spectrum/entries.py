"""What Python calls."""

from zxemu.core.probe.state import Probe
from zxemu.core.sound.mixing import mix_last_frame
from zxemu.core.sound.state import Sound
from zxemu.core.systems.running import run_freely, run_with_probe
from zxemu.core.systems.spectrum.paging import apply_paging_ports
from zxemu.core.systems.spectrum.state import Spectrum, Take
from zxemu.core.systems.spectrum.studio import run_and_take
from zxemu.core.systems.spectrum.timeline import start_frame
from zxemu.core.systems.spectrum.video import draw_picture
from zxemu.core.z80.execution import execute
from zxemu.core.z80.operands import fetch_opcode


def run(z: Spectrum) -> None:
    run_freely(z)


def run_frame(z: Spectrum, take: Take) -> None:
    run_and_take(z, take)


def run_probed(z: Spectrum, probe: Probe) -> None:
    run_with_probe(z, probe)


def map_memory(z: Spectrum) -> None:
    apply_paging_ports(z)


def start_logs(z: Spectrum) -> None:
    start_frame(z)


def make_sound(z: Spectrum, sound: Sound) -> None:
    sound.clock_hz = z.clock_hz
    mix_last_frame(z.sound, sound, z.epoch, z.frame_tstates, z.frame_tstates)


def step(z: Spectrum, code: int) -> None:
    """One instruction, whose bytes are given with the first lowest. ROMs are translated to this."""
    z.known_code = code
    execute(z, fetch_opcode(z))


ENTRIES = {
    "plain": (run, run_frame, run_probed, map_memory, start_logs, draw_picture, make_sound),
    "watched": (run_probed,),
    "step": (step,),
}
DEVICE_PACKAGES = ("zxemu.core.chips", "zxemu.core.systems.spectrum")
