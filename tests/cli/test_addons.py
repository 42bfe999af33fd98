"""`--addon`, in each command that runs a machine."""

import json

import pytest

from tests.basic.helpers import zxemu

# The mouse's X counter starts at 0. With no mouse, the port reads the floating bus.
STEPS = 'steps = [{ execute = "PRINT 1000+IN 64479" }, { expect = "1000" }]\n'


@pytest.mark.parametrize("command", [("run", "--headless"), ("debug",), ("bench",)])
def test_an_addon_that_the_model_cannot_take_is_refused(command):
    result = zxemu(*command, "answer.bas", "--addon", "teapot")
    assert result.exit_code and "no add-on called 'teapot'" in result.stderr


def test_bench_times_a_machine_with_the_addon():
    report = zxemu("bench", "--addon", "mouse", "--json", "--frames", 2, "--repeat", 1)
    assert [row["name"] for row in json.loads(report.stdout)["workloads"]] == [
        "file",
        "file-frames",
    ]


@pytest.mark.parametrize(
    ("own", "arguments", "exit_code"),
    [
        ("[]", (), 1),
        ('["mouse"]', (), 0),
        ('"mouse"', ("--addon", "ay"), 0),
        ('["ay"]', ("--addon", "mouse"), 0),
        ('["mouse"]', ("--addon", "mouse"), 0),
    ],
)
def test_a_scenario_gets_its_own_addons_and_the_commands(folder, own, arguments, exit_code):
    (folder / "a.zx.toml").write_text(f"machine = {{ addons = {own} }}\n{STEPS}")
    result = zxemu("test", *arguments)
    assert result.exit_code == exit_code, result.output
