"""What Python calls."""

from zxemu.core.probe.state import Probe
from zxemu.core.systems.running import run_freely, run_with_probe
from zxemu.core.systems.spectrum.audio import make_sound
from zxemu.core.systems.spectrum.log import start_next_log
from zxemu.core.systems.spectrum.paging import apply_paging_ports
from zxemu.core.systems.spectrum.state import Spectrum
from zxemu.core.systems.spectrum.video import draw_picture


def run(z: Spectrum) -> None:
    run_freely(z)


def run_probed(z: Spectrum, probe: Probe) -> None:
    run_with_probe(z, probe)


def map_memory(z: Spectrum) -> None:
    apply_paging_ports(z)


def start_log(z: Spectrum) -> None:
    start_next_log(z)


ENTRIES = (run, run_probed, map_memory, start_log, draw_picture, make_sound)
