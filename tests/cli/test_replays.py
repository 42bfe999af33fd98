"""RZX recordings on the command line and in scenario files, and `--save-disk`."""

from importlib.resources import files
from pathlib import Path

import pytest
from click.testing import CliRunner

import zxemu
from tests.machine.test_replay import stretch
from zxemu.board.devices.drive import DiskDrive
from zxemu.cli import main
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import System
from zxemu.formats.disk.dsk import read_dsk, write_dsk
from zxemu.formats.replay.contents import Replay
from zxemu.formats.replay.rzx import write_rzx

SOURCE = "loop: IN A,(254) | LD (HL),A | INC HL | JR {loop}"


@pytest.fixture(autouse=True)
def _recordings(folder):
    (folder / "own.rom").write_bytes((files("skoolkit") / "resources" / "48.rom").read_bytes())
    (folder / "plus3.rom").write_bytes(bytes(0x10000))
    for name, last in (("good", b"c"), ("bad", b"")):
        frames = [(4, b"a"), (4, b"b"), (4, last)]
        (folder / f"{name}.rzx").write_bytes(
            write_rzx(Replay("48k", "", (stretch(SOURCE, frames, iff1=0),)))
        )


def run(arguments, rom="own.rom"):
    return CliRunner().invoke(main, ["run", "--headless", "--rom", rom, *arguments.split()])


def test_a_headless_run_plays_to_the_end_and_can_record():
    assert run("good.rzx --record again.rzx").exit_code == 0
    assert run("again.rzx --save end.z80").exit_code == 0
    assert zxemu.open("end.z80", rom="own.rom").memory[0x9000:0x9004] == b"abc\0"


def test_falling_out_of_step_exits_with_1():
    result = run("bad.rzx")
    assert result.exit_code == 1
    assert "bad.rzx: fell out of step in frame 2 of 3" in result.stderr


@pytest.mark.parametrize(
    ("step", "memory", "exit_code", "message"),
    [
        ('play = "good.rzx"', [97, 98, 99], 0, ""),
        ('play = "bad.rzx", frames = 2', [97, 98, 0], 0, ""),
        ('play = "bad.rzx"', [97], 1, "out of step in frame 2"),
    ],
)
def test_a_scenario_plays_a_recording(step, memory, exit_code, message):
    expectation = f"expect_memory = {memory}, address = 0x9000, timeout = 0"
    steps = f"steps = [{{ {step} }}, {{ {expectation} }}]"
    Path("a.toml").write_text(f'machine = {{ rom = "own.rom" }}\n{steps}')
    result = CliRunner().invoke(main, ["test", "a.toml"])
    assert (result.exit_code, message in result.output) == (exit_code, True)


def test_a_disk_is_written_only_where_it_is_asked_for(monkeypatch):
    Path("in.dsk").write_bytes(data := write_dsk(blank_disk(System.PLUS_3)))
    arguments = "in.dsk --no-autorun --frames 1"
    assert "not kept" not in run(arguments, "plus3.rom").stderr
    monkeypatch.setattr(DiskDrive, "is_written", True)
    assert "not kept" in run(arguments, "plus3.rom").stderr
    for name in ("out.dsk", "in.dsk"):
        result = run(f"{arguments} --save-disk {name}", "plus3.rom")
        assert (result.exit_code, "not kept" in result.stderr) == (0, False), result.stderr
        assert read_dsk(Path(name).read_bytes()) == read_dsk(data)


@pytest.mark.parametrize(("name", "message"), [("a.tap", "End it with"), ("a.dsk", "no disk")])
def test_a_disk_that_could_not_be_saved_is_refused_before_the_run(name, message):
    result = run(f"--frames 1 --save-disk {name}")
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
