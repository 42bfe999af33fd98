"""An assembler routine: its results, its time and its coverage. These tests need pasmo."""

import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("multiply.asm")
BUDGET_TSTATES = 360


@pytest.fixture
def zx(zx, tmp_path):
    """The plugin's machine, with the routine and its symbols in it."""
    if not shutil.which("pasmo"):
        pytest.skip("pasmo is not installed")
    code, symbols = tmp_path / "multiply.bin", tmp_path / "multiply.sym"
    subprocess.run(["pasmo", SOURCE, code, symbols], check=True)
    zx.symbols.load(symbols)
    zx.memory[zx.symbols["multiply"] : zx.symbols["multiply_end"]] = code.read_bytes()
    return zx


@pytest.mark.parametrize(("h", "e"), [(0, 0), (1, 255), (12, 34), (255, 255)])
def test_it_multiplies_within_its_budget(zx, h, e):
    tstates = zx.call("multiply", h=h, e=e, iff1=0)  # with no interrupt to add its time
    assert zx.cpu.hl == h * e
    assert tstates <= BUDGET_TSTATES


def test_every_instruction_runs(zx):
    with zx.debug.profile() as profile:
        zx.call("multiply", h=5, e=3)
    assert profile.missed("multiply", "multiply_end") == []
