"""Timing a workload, and checking where it ended."""

import copy
import hashlib
import os
import platform
import statistics
import time
from collections import deque
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from zxemu import Z80, Machine, ZxError
from zxemu.bench.workloads import FRAME_TSTATES, Workload
from zxemu.board.devices.translator import Translator
from zxemu.board.registers import REGISTER_NAMES
from zxemu.machine.machine import board_of

_BARE_CLOCK_HZ = 3_500_000  # what "real time" means for a CPU on its own


class WrongResult(ZxError):
    exit_code = 1


@dataclass(frozen=True)
class Result:
    """Rates are medians. The spread is the range of the runs' speeds, as a share of the median."""

    name: str
    description: str
    mhz: float
    times_real_time: float
    frames_per_second: float
    spread_percent: float
    run_seconds: list[float]
    tstates: int
    state_hash: str


def state_hash(machine: Machine | Z80) -> str:
    cpu = machine.cpu if isinstance(machine, Machine) else machine
    numbers = [machine.tstates, *(int(getattr(cpu, name)) for name in REGISTER_NAMES)]
    digest = hashlib.sha256(repr(numbers).encode() + machine.memory[:])
    if isinstance(machine, Machine):
        digest.update(board_of(machine).picture().tobytes())
    return digest.hexdigest()[:16]


def warmed_up(workload: Workload) -> Machine | Z80:
    """Its start, with the translations that a long run would come to have."""
    start = workload.start()
    if isinstance(start, Machine) and (translator := board_of(start).find(Translator)):
        translator.wait_for_busy_roms()
    return start


def run_once(workload: Workload, machine: Machine | Z80) -> float:
    """Returns the host seconds that it took."""
    began = time.perf_counter()
    if isinstance(machine, Z80):
        machine.run(tstates=workload.frames * FRAME_TSTATES)
    elif workload.takes_frames:
        deque(machine.frames(workload.frames), maxlen=0)
    else:
        machine.run(frames=workload.frames)
    return time.perf_counter() - began


def measure(workload: Workload, repeats: int) -> Result:
    start, expected, run_seconds = warmed_up(workload), workload.state_hash, []
    for _ in range(repeats):
        machine = copy.copy(start)
        run_seconds.append(run_once(workload, machine))
        reached = state_hash(machine)
        if reached != (expected := expected or reached):
            raise WrongResult(
                f"The workload {workload.name} ended in the state {reached}, not {expected}. "
                "The emulation has changed or is faulty, so its speed does not count."
            )
    tstates, seconds = machine.tstates - start.tstates, statistics.median(run_seconds)
    clock_hz = start.clock_hz if isinstance(start, Machine) else _BARE_CLOCK_HZ
    return Result(
        workload.name,
        workload.description,
        mhz=tstates / seconds / 1e6,
        times_real_time=tstates / seconds / clock_hz,
        frames_per_second=workload.frames / seconds,
        spread_percent=100 * (seconds / min(run_seconds) - seconds / max(run_seconds)),
        run_seconds=run_seconds,
        tstates=tstates,
        state_hash=reached,
    )


def describe_host() -> dict[str, str | int]:
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text().splitlines() if cpu_info.is_file() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return {
        "cpu": next(names, platform.processor() or platform.machine()),
        "cores": os.cpu_count() or 1,
        "system": f"{platform.system()} {platform.machine()}",
    }


def describe_versions() -> dict[str, str]:
    packages = ("zxemu", "numba", "llvmlite", "numpy")
    return {"python": platform.python_version()} | {name: version(name) for name in packages}
