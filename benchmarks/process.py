"""Measure launch times, memory, and how two machines share two threads.

    python benchmarks/process.py

Launches are ratios to `python -c "import numba"` in the same run. Memory figures need Linux.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import zxemu
from zxemu.bench.timing import warmed_up
from zxemu.bench.workloads import WORKLOADS

ROUNDS = 25
FIRST_FRAME = ["-m", "zxemu", "run", "--headless", "--frames", "1", "--text"]
FURTHER_MACHINES = 100
FRAMES_IN_TEN_MINUTES = 30_000


def launch_seconds(arguments, **environment):
    began = time.perf_counter()
    command, environment = [sys.executable, *arguments], os.environ | environment
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def measure_launches():
    launch_seconds(FIRST_FRAME)
    rounds = [
        [
            launch_seconds(each)
            for each in (["-c", "import numba"], FIRST_FRAME, [*FIRST_FRAME, "demo"])
        ]
        for _ in range(ROUNDS)
    ]
    numba, bare, with_tape = map(statistics.median, zip(*rounds, strict=True))
    print(f"import numba: {numba:.2f} s")
    print(f"Launch to first frame: {bare:.2f} s, {bare / numba:.2f}× (goal: 0.7× at most)")
    print(f"The same with a tape: {with_tape:.2f} s, {with_tape / numba:.1f}×")
    for model in ("48k", "zx81"):
        with tempfile.TemporaryDirectory() as cache:
            cold = launch_seconds([*FIRST_FRAME, "--model", model], ZXEMU_CACHE=cache)
        print(f"First launch, {model}: {cold:.1f} s, {cold / numba:.0f}× (goal: 80× at most)")


def measure_threads():
    start = warmed_up(WORKLOADS[0])

    def seconds_for(machines):
        began = time.perf_counter()
        with ThreadPoolExecutor(len(machines)) as pool:
            list(pool.map(lambda zx: zx.run(frames=3000), machines))
        return time.perf_counter() - began

    gains = [
        2 * seconds_for([start.fork()]) / seconds_for([start.fork(), start.fork()])
        for _ in range(ROUNDS)
    ]
    print(f"Two machines on two threads: {statistics.median(gains):.2f}× one (goal: 1.7×)")


def resident_mib():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


def measure_memory():
    zx, sizes = zxemu.open("demo"), []
    warmed_up(WORKLOADS[0])  # so that a translation is loaded, and counts
    for _ in range(6):
        deque(zx.frames(FRAMES_IN_TEN_MINUTES), maxlen=0)
        sizes.append(resident_mib())
    print(f"The process: {sizes[-1]:.0f} MiB (goal: 250 at most)")
    print(f"Growth from 10 to 60 emulated minutes: {sizes[-1] - sizes[0]:.2f} MiB (goal: none)")
    forks = [zx.fork() for _ in range(FURTHER_MACHINES)]
    for fork in forks:
        deque(fork.frames(2), maxlen=0)
    each = (resident_mib() - sizes[-1]) / FURTHER_MACHINES
    print(f"A further machine: {each:.2f} MiB (goal: 2 at most)")


if __name__ == "__main__":
    if sys.platform == "linux":
        measure_memory()
    measure_threads()
    measure_launches()
