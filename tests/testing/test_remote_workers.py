"""A suite that runs on an execnet socket worker, on loopback, in a folder of its own."""

import shutil
import subprocess
import sys

import pytest
from PIL import Image

import zxemu

pytest_plugins = ["pytester"]

SERVER = """
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("thread")
listener = socketserver.bind_and_listen(("127.0.0.1", 0), socketserver.execmodel)
print(listener.getsockname()[1], flush=True)
socketserver.startserver(listener)
"""

SUITE = """
from pathlib import Path
from zxemu.testing import assert_picture

HERE = Path(__file__).parent

def test_game(zx):
    assert "elsewhere" in HERE.parts
    zx.load(HERE / "game.bas")
    zx.basic.wait_for_report()

def test_routine(zx):
    zx.symbols.load(HERE / "code.sld")
    zx.memory[0x8000] = 0xC9
    zx.call(0x8000)

def test_wrong(zx):
    zx.memory[40000] = 123
    assert False

def test_picture(zx, zx_picture):
    zx_picture(zx)

def test_plain_picture(zx):
    assert_picture(zx, HERE / "plain.png")
"""


@pytest.fixture
def elsewhere(tmp_path):
    (tmp_path / "elsewhere").mkdir()
    return tmp_path / "elsewhere"


@pytest.fixture
def run_remotely(pytester, elsewhere):
    pytester.makeini("[pytest]")
    pytester.makepyfile(test_it=SUITE)
    (pytester.path / "game.bas").write_text("10 GO TO 30\n20 CLS\n30 STOP\n")
    (pytester.path / "code.asm").write_text(" ret\n nop\n")
    (pytester.path / "code.sld").write_text(
        "|SLD.data.version|1\ncode.asm|1||0|2|32768|T|\ncode.asm|2||0|2|32769|T|\n"
    )
    (pytester.path / "a.zx.toml").write_text(
        'steps = [{ load = "game.bas" }, { expect_report = 9 }]'
    )
    command = [sys.executable, "-c", SERVER]
    with subprocess.Popen(command, cwd=elsewhere, stdout=subprocess.PIPE, text=True) as server:
        try:
            worker = f"--tx=socket=127.0.0.1:{int(server.stdout.readline())}//chdir=work"

            def run(*arguments, is_checked_out=False):
                if is_checked_out:
                    shutil.copytree(pytester.path, elsewhere / "work")
                else:
                    arguments += (f"--rsyncdir={pytester.path}", str(pytester.path))
                return pytester.runpytest_subprocess("-d", worker, *arguments, timeout=300)

            yield run
        finally:
            server.kill()


@pytest.mark.parametrize("is_checked_out", [False, True])
def test_coverage_and_failure_files_come_back(pytester, run_remotely, is_checked_out):
    result = run_remotely("--zx-lcov=lcov.info", is_checked_out=is_checked_out)
    result.assert_outcomes(passed=3, failed=3)
    assert (pytester.path / "lcov.info").read_text().replace("\n", " ") == (
        "TN: SF:code.asm DA:1,1 DA:2,0 LF:2 LH:1 end_of_record "
        "TN: SF:game.bas DA:1,2 DA:2,0 DA:3,2 LF:3 LH:2 end_of_record "
    )
    folder = pytester.path / "zx-artefacts"
    assert zxemu.open(folder / "test_it.py-test_wrong.szx").memory[40000] == 123
    for name in ("test_it.py-test_wrong", "test_it.py-test_picture.actual", "plain.actual"):
        with Image.open(folder / f"{name}.png") as picture:
            assert picture.size == (352, 296)
        result.stdout.fnmatch_lines([f"*: zx-artefacts?{name}.png"])


def test_updated_pictures_come_back(pytester, run_remotely, run_pytest):
    run_remotely("--zx-update", "-k", "test_picture").assert_outcomes(passed=1)
    run_pytest("-k", "test_picture").assert_outcomes(passed=1)


def test_files_that_the_controller_cannot_write_are_reported(pytester, run_remotely):
    (pytester.path / ".taken").write_text("")
    (pytester.path / "pictures").write_text("")
    options = "--zx-artefacts=.taken/out", "--zx-update", "--rsyncignore=pictures"
    result = run_remotely(*options, "-k", "test_wrong or test_picture")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(["Not saved: *out: cannot be made*", "*test_it: cannot be made*"])
