"""The command as a process: its streams, its locale, its imports and Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from zxemu.core.build.cache import cache_folder
from zxemu.core.build.native import library

COMMAND = [sys.executable, "-m", "zxemu"]
ASCII_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX pipes and signals")


@pytest.fixture(scope="module", autouse=True)
def compiled_core():
    """Or whichever command came first would say that it is compiling."""
    library("spectrum")


def run(*arguments, stdout=subprocess.PIPE, **environment):
    return subprocess.run(
        [*COMMAND, *arguments],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=os.environ | environment,
        check=False,
    )


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    result = run(*arguments, PYTHONPROFILEIMPORTTIME="1")
    imported = {line.split()[-1] for line in result.stderr.decode().splitlines()}
    assert result.stdout.startswith(b"Usage:")
    assert "click" in imported
    assert not imported & {"numba", "numpy", "pygame"}


@posix_only
def test_text_is_utf_8_in_an_ascii_locale():
    result = run("echo.bas", "--headless", "--type", r"£\n", "--text", **ASCII_LOCALE)
    assert "££" in result.stdout.decode()


def test_a_name_with_brackets_is_no_pattern():
    Path("game [a].bas").write_text("10 REM wanted\n")
    Path("game a.bas").write_text("10 REM other\n")
    assert b"wanted" in run("list", "game [a].bas").stdout


@pytest.mark.skipif(os.name != "nt", reason="elsewhere it is the shell's work")
def test_a_tilde_is_the_home_folder(folder):
    assert b"6*7" in run("list", r"~\answer.bas", USERPROFILE=str(folder)).stdout


def test_a_table_survives_an_ascii_locale():
    result = run("bench", "answer.bas", "--frames", "1", "--repeat", "1", **ASCII_LOCALE)
    assert (result.returncode, b"MHz" in result.stdout) == (0, True)


@posix_only
def test_a_closed_pipe_is_quiet_and_costs_no_file():
    reader, writer = os.pipe()
    os.close(reader)
    result = run("--headless", "--text", "--save", "a.szx", stdout=writer)
    os.close(writer)
    assert (result.stderr, Path("a.szx").exists()) == (b"", True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/full")
@pytest.mark.parametrize(
    "arguments", [["--help"], ["list", "answer.bas"], ["--headless", "--text"]]
)
def test_a_full_disk_is_explained(arguments):
    with Path("/dev/full").open("wb") as full:
        result = run(*arguments, stdout=full)
    assert (result.returncode, result.stderr) == (2, b"zxemu: output: No space left on device.\n")


@posix_only
def test_ctrl_c_stops_a_run_and_keeps_its_outputs():
    Path("busy.bas").write_text("10 OUT 199,10\n20 GO TO 20\n")
    arguments = ["busy.bas", "--headless", "--host-port", "--seconds", "1e6", "--save", "a.szx"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate()
    assert (process.returncode, errors.split()[-1]) == (1, b"Aborted!")
    assert b"Traceback" not in errors
    assert Path("a.szx").exists()


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_to_end_keeps_the_outputs(name):
    number = getattr(signal, name)
    Path("busy.bas").write_text("10 OUT 199,10\n20 GO TO 20\n")
    arguments = ["busy.bas", "--headless", "--host-port", "--seconds", "1e6", "--save", "a.szx"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
    assert process.returncode == 128 + number
    assert run("list", "a.szx").stdout == Path("busy.bas").read_bytes()


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_closes_a_window_and_keeps_the_outputs(name, folder):
    number = getattr(signal, name)
    Path("save.bas").write_text('10 SAVE "a"\n')
    drivers = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
    homes = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(folder))
    with subprocess.Popen(
        [*COMMAND, "save.bas", "--type", r"\n", "--save", "a.szx"],
        stderr=subprocess.PIPE,
        env=os.environ | drivers | homes | {"ZXEMU_CACHE": str(cache_folder())},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        assert any(b"SAVE went to" in line for line in process.stderr)
        process.send_signal(number)
        process.communicate()
    assert (process.returncode, Path("a.szx").exists()) == (int(name == "SIGINT"), True)


@posix_only
@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-", "<&- >&- 2>&-", "2</dev/null"])
@pytest.mark.parametrize(
    "arguments",
    [["debug", "answer.bas", "-c", "save a.szx"], ["answer.bas", "--headless", "--save", "a.szx"]],
)
def test_a_closed_stream_costs_nothing(arguments, closing):
    result = subprocess.run(
        ["sh", "-c", f'"$@" {closing}', "sh", *COMMAND, *arguments], input=b"", capture_output=True
    )
    assert (result.returncode, Path("a.szx").exists()) == (0, True)
    assert b"zxemu:" not in result.stdout
