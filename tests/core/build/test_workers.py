import subprocess
import sys
import threading

import pytest

from zxemu.core.build import workers


def test_jobs_run_side_by_side(monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 2)
    both, met = threading.Barrier(2, timeout=30), []
    workers.run_jobs("", [(lambda report: met.append(both.wait()), 1)] * 2)
    assert sorted(met) == [0, 1]


def test_the_longest_job_goes_first_and_a_failure_stops_the_rest(monkeypatch):
    monkeypatch.setattr(workers, "_cores", lambda: 1)
    ran = []
    with pytest.raises(ZeroDivisionError):
        workers.run_jobs("", [(ran.append, 1), (lambda report: 1 / 0, 2)])
    assert ran == []


def test_progress_is_told_from_remarks(monkeypatch, tmp_path):
    (tmp_path / "job.py").write_text(
        "from zxemu.core.build.workers import *\ntell_progress(0.25)\nsys.exit('trouble')"
    )
    monkeypatch.syspath_prepend(tmp_path)
    told = []
    process = workers.start_worker("job", stderr=subprocess.PIPE)
    assert (workers.follow_worker(process, told.append), told) == ("trouble", [0.25])


def test_no_compiler_outlives_its_parent(tmp_path):
    """The compiler inherits the pipe that is read here, so the read ends only when it has."""
    script = f"""
import os, sys
from zxemu.core.build.workers import start_worker
arguments = "bare", "plain", {str(tmp_path / "out")!r}
process = start_worker("zxemu.core.build.compiler", *arguments, stdout=sys.stdout)
print("started", flush=True)
os._exit(0)
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True)
    assert (result.stdout.strip(), result.stderr, list(tmp_path.iterdir())) == (b"started", b"", [])
