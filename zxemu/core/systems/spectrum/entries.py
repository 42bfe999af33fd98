"""What Python calls to run the CPU."""

from zxemu.core.probe.state import Probe
from zxemu.core.systems.running import run_freely, run_with_probe
from zxemu.core.systems.spectrum.state import Spectrum, Take
from zxemu.core.systems.spectrum.studio import run_and_take
from zxemu.core.z80.execution import execute
from zxemu.core.z80.operands import fetch_opcode


def run(z: Spectrum) -> None:
    run_freely(z)


def run_frame(z: Spectrum, take: Take) -> None:
    run_and_take(z, take)


def run_probed(z: Spectrum, probe: Probe) -> None:
    run_with_probe(z, probe)


def step(z: Spectrum, code: int) -> None:
    """One instruction, whose bytes are given with the first lowest. ROMs are translated to this."""
    z.known_code = code
    execute(z, fetch_opcode(z))


ENTRIES = {"plain": (run, run_frame, run_probed), "watched": (run_probed,), "step": (step,)}
