"""What Python calls to run the CPU."""

from zxemu.core.probe.state import Probe
from zxemu.core.systems.running import run_freely, run_with_probe
from zxemu.core.systems.zx8x.state import Zx8x


def run(z: Zx8x) -> None:
    run_freely(z)


def run_probed(z: Zx8x, probe: Probe) -> None:
    run_with_probe(z, probe)


ENTRIES = {"plain": (run, run_probed), "watched": (run_probed,)}
