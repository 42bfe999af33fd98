"""C functions, called with plain arguments. These tests need SDCC 4.2 or later."""

import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

SOURCE = Path(__file__).with_name("score.c")
OPTIONS = ["-mz80", "--debug", "--no-std-crt0", "--code-loc", "0x8000", "--data-loc", "0x9000"]


@pytest.fixture(scope="module")
def build():
    """A folder under the source's own: a .cdb names its sources without their folders."""
    if not shutil.which("sdcc"):
        pytest.skip("sdcc is not installed")
    with TemporaryDirectory(prefix=".build-", dir=SOURCE.parent) as folder:
        subprocess.run(["sdcc", *OPTIONS, SOURCE], cwd=folder, check=True)
        yield Path(folder)


@pytest.fixture
def zx(zx, build):
    """The plugin's machine, with the code and its symbols in it."""
    zx.load(build / "score.ihx", autorun=False)
    zx.symbols.load(build / "score.cdb")
    return zx


@pytest.mark.parametrize(("aliens", "points"), [(0, 0), (1, 10), (3, 70), (7, 630)])
def test_a_chain_doubles_up_to_a_limit(zx, aliens, points):
    assert zx.call_c("chain_points", aliens, takes="char") == points


def test_a_score_is_padded_with_zeros(zx):
    text = bytearray(6)
    zx.call_c("format_score", 1982, text, returns="void")
    assert text == b"01982\0"


def test_the_table_keeps_the_best_three(zx):
    ranks = [zx.call_c("enter_score", score, returns="char") for score in (50, 70, 60, 50, 65)]
    assert ranks == [1, 1, 2, 0, 2]
