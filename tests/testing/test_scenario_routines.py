"""Scenario steps for machine code and for recordings."""

import shutil
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.basic.helpers import machine, zxemu
from tests.player.session.test_disks import disk_with

# double: ADD HL,HL; RET, which is 11 + 10 T-states. take: POP DE; POP HL; PUSH DE; RET
CODE = """
  { symbols = ["a.sym"] },
  { poke = [0x29, 0xC9, 0xD1, 0xE1, 0xD5, 0xC9], address = "double" },
"""
BANKED = """\
|SLD.data.version|1
a.asm|1||0|-1|-1|Z|pages.size:16384,pages.count:8,slots.count:4,slots.adr:0,16384,32768,49152
a.asm|2||0|1|49152|L|,music,
a.asm|3||0|3|49152|L|,level,
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("suite").mkdir()
    Path("suite/a.sym").write_text("double EQU 8000H\ntake EQU 8002H\nhalf EQU 4000H\n")


def run(steps, heading=""):
    Path("suite/a.zx.toml").write_text(f"{heading}\nsteps = [{steps}]")
    return zxemu("test")


def test_a_stored_version_1_scenario_runs():
    machine("128k")
    shutil.copy(Path(__file__).parent / "stored/scenario-v1.toml", "a.zx.toml")
    assert "2 passed" in zxemu("test").stdout


def test_calls():
    steps = """
      { call = "double", registers = { hl = "half", iff1 = false }, max_tstates = 21 },
      { expect_registers = { hl = "double", h = 0x80, carry = false, iff1 = false } },
      { call = 0x8002, stack = [0x34, 0x12] },
      { expect_registers = { hl = 0x1234 } },
      { expect_memory = [0xD1, 0xE1], address = "take" },
    """
    assert run(CODE + steps).exit_code == 0


def test_a_raw_binary():
    Path("suite/a.bin").write_bytes(b"\x29\xc9")
    steps = """
      { load = "a.bin@32768", autorun = false },
      { call = 32768, registers = { hl = 21 } }, { expect_registers = { hl = 42 } },
    """
    assert run(steps).exit_code == 0


def test_symbols_mean_their_own_banks():
    machine("128k")
    Path("suite/a.sld").write_text(BANKED)
    steps = """
      { symbols = "a.sld" },
      { poke = [0x3E, 1, 0xC9], address = "music" }, { poke = [0x3E, 3, 0xC9], address = "level" },
      { expect_memory = [0x3E, 1], address = "music" },
      { call = "music", registers = { iff1 = false } }, { expect_registers = { a = 1 } },
      { call = "level" }, { expect_registers = { a = 3 } },
    """
    assert run(steps, 'model = "128k"').exit_code == 0


@pytest.mark.parametrize(
    ("steps", "exit_code", "complaint"),
    [
        ('{ call = "double", max_tstates = 20 }', 1, "took 21 T-states, 1 over"),
        (
            '{ call = "double", registers = { hl = 8 } }, { expect_registers = { hl = 17 } }',
            1,
            "hl is 16 (0x10), not 17 (0x11).",
        ),
        ('{ poke = 0xC7, address = "take" }, { call = "take" }', 1, "reset the machine"),
        ('{ poke = [0x18, 0xFE], address = "take" }, { call = "take", timeout = 1 }', 1, "return"),
        ('{ call = "duoble" }', 2, "Did you mean 'double'?"),
        ('{ call = "double", registers = { timeout = 1 } }', 2, "no register 'timeout'"),
        ('{ call = "double", registers = { a = 256 } }', 2, "256"),
        ("{ expect_registers = { HL = 1 } }", 2, "Did you mean 'hl'?"),
        ("{ expect_registers = {} }", 2, "must be a table"),
        ('{ symbols = "b.sym" }', 2, "b.sym: cannot be read"),
        ('{ record = "a.mp4" }', 2, ".gif or .wav"),
        ('{ record = "a.gif" }', 2, "no frame was run"),
    ],
)
def test_faults(steps, exit_code, complaint):
    result = run(CODE + steps)
    assert result.exit_code == exit_code
    assert "a.zx.toml: step " in result.stderr
    assert complaint in result.stderr


def test_recordings_span_their_steps_and_outlast_a_failure():
    steps = """
      { enter = "BEEP 5,9" }, { wait = 0.5 },
      { record = ["out/{model}.gif", "out/a.wav"] }, { wait = 1 }, { record = [] }, { wait = 1 },
      { record = "failure.gif" }, { expect = "never", timeout = 2 },
    """
    assert run(steps).exit_code == 1
    with wave.open("suite/out/a.wav") as sound:
        assert sound.getnframes() / sound.getframerate() == pytest.approx(1, abs=0.03)
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
    assert np.abs(np.fft.rfft(samples - samples.mean())).argmax() == pytest.approx(440, abs=10)
    for file, milliseconds in (("out/48k.gif", 1000), ("failure.gif", 2000)):
        with Image.open(f"suite/{file}") as film:
            lengths = [still.info["duration"] for still in ImageSequence.Iterator(film)]
        assert sum(lengths) == pytest.approx(milliseconds, abs=30)


def test_a_disks_program_can_be_named():
    machine("plus3")
    disk_with(Path("suite/a.dsk"), "one", "two")
    steps = '{ load = "a.dsk", program = "two" }, { expect = "this is two" }'
    assert "1 passed" in run(steps).stdout
