"""`zxemu bench`. Nothing here depends on how fast the host is."""

import json
from dataclasses import replace

import pytest

from tests.basic.helpers import zxemu
from zxemu.bench.workloads import WORKLOADS


@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda workload: workload.name)
def test_each_workload_reaches_its_pinned_state(workload):
    result = zxemu("bench", "--json", "--repeat", 1, "--only", workload.name)
    if result.exit_code == 3:
        pytest.skip("the ROM is absent")
    assert result.exit_code == 0, result.stderr
    (row,) = json.loads(result.stdout)["workloads"]
    assert (row["name"], row["state_hash"]) == (workload.name, workload.state_hash)
    assert row["mhz"] == pytest.approx(row["tstates"] / row["run_seconds"][0] / 1e6, rel=0.01)


def test_a_wrong_state_gives_no_figure(monkeypatch):
    wrong = replace(WORKLOADS[0], frames=1)
    monkeypatch.setattr("zxemu.cli.bench.WORKLOADS", [wrong])
    result = zxemu("bench", "--json", "--repeat", 1)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "its speed does not count" in result.stderr


def test_a_file_is_timed_with_and_without_picture_and_sound():
    report = json.loads(zxemu("bench", "loop.bas", "--json", "--frames", 20, "--repeat", 2).stdout)
    plain, drawn = report["workloads"]
    assert plain["state_hash"] == drawn["state_hash"]
    assert (round(plain["tstates"] / 69_888), len(plain["run_seconds"])) == (20, 2)
