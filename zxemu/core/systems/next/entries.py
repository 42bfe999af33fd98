"""What Python calls to run the CPU."""

from zxemu.core.probe.state import Probe
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.running import run_freely, run_with_probe


def run(z: Next) -> None:
    run_freely(z)


def run_probed(z: Next, probe: Probe) -> None:
    run_with_probe(z, probe)


ENTRIES = {"plain": (run, run_probed), "watched": (run_probed,)}
