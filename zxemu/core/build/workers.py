"""The processes that compile, and running several side by side.

Each ends as soon as its standard input closes, which it does however its parent dies.
"""

import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zxemu.core.build.versions import check_versions
from zxemu.progress import ProgressBar

if TYPE_CHECKING:
    from subprocess import Popen

Report = Callable[[float], None]  # is told what fraction of a job is done
Job = Callable[[Report], object]

_PROGRESS_MARK = "zxemu-progress "
_MOST_AT_ONCE = 4  # each takes some hundreds of MiB


def start_worker(module: str, *arguments: str, **options: Any) -> "Popen[bytes]":
    import subprocess

    check_versions()
    environment = {name: value for name, value in os.environ.items() if name[:6] != "NUMBA_"}
    environment["NUMBA_OPT"] = "0"
    folders = [*sys.path, str(Path(__file__).parents[3])]
    environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    command = [sys.executable, "-P", "-m", module, *arguments]
    return subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, bufsize=0, **options)


def follow_worker(process: "Popen[bytes]", report: Report) -> str:
    """Wait for its end, passing on its progress. Returns whatever else it wrote to its stderr."""
    remarks = []
    with process:
        assert process.stderr
        for data in process.stderr:
            line = data.decode(errors="replace").rstrip()
            if line.startswith(_PROGRESS_MARK):
                report(float(line.removeprefix(_PROGRESS_MARK)))
            else:
                remarks.append(line)
        process.wait()  # before its standard input is closed
    return "\n".join(remarks).strip()


def run_jobs(label: str, jobs: Sequence[tuple[Job, float]]) -> None:
    """Run jobs on the cores that there are, under one bar. Each comes with its relative cost."""
    waiting = sorted(range(len(jobs)), key=lambda number: -jobs[number][1])
    done = [0.0] * len(jobs)
    failures: list[Exception] = []
    lock = threading.Lock()

    def report(number: int, fraction: float) -> None:
        done[number] = fraction * jobs[number][1]
        bar.update(sum(done) / sum(cost for _, cost in jobs))

    def work() -> None:
        while True:
            with lock:
                if failures or not waiting:
                    return
                number = waiting.pop(0)
            try:
                jobs[number][0](partial(report, number))
            except Exception as failure:
                failures.append(failure)
            report(number, 1)

    # An executor's threads would hold up Ctrl-C until their jobs were done.
    threads = [threading.Thread(target=work, daemon=True) for _ in jobs[: _cores()]]
    with ProgressBar(label) as bar:
        for thread in threads:
            thread.start()
        for thread in threads:
            while thread.is_alive():
                thread.join(0.2)  # on Windows, Ctrl-C cannot end an untimed wait
    if failures:
        raise failures[0]


def _cores() -> int:
    usable = os.cpu_count()
    if sys.platform == "linux":
        usable = len(os.sched_getaffinity(0))
    return min(usable or 1, _MOST_AT_ONCE)


# The worker's side


def tell_progress(fraction: float) -> None:
    os.write(sys.stderr.fileno(), f"{_PROGRESS_MARK}{fraction:.3f}\n".encode())


def end_with_parent() -> None:
    """A worker that calls this must leave by `os._exit`, since a thread holds standard input."""
    threading.Thread(target=_wait_for_parent, daemon=True).start()


def _wait_for_parent() -> None:
    try:
        if sys.platform == "win32":  # where a read that is waiting would stop DLLs from loading
            import _winapi
            import msvcrt

            while True:
                _winapi.PeekNamedPipe(msvcrt.get_osfhandle(sys.stdin.fileno()))
                time.sleep(0.1)
        else:
            while os.read(sys.stdin.fileno(), 1):
                pass
    finally:
        os._exit(1)
