"""The suite cannot pass by skipping."""

import os
import subprocess
import sys

import pytest

from tests.outside import REPOSITORY

NEEDS = {
    "a tape": "tests/core/systems/spectrum/test_conformance.py",
    "a ROM": "tests/core/systems/zx8x/test_roms.py",
    "vectors": "tests/core/z80/test_fuse.py",
}


@pytest.mark.parametrize("file", NEEDS.values(), ids=NEEDS)
def test_a_missing_file_fails_in_strict_mode(file, tmp_path):
    def run(*options):
        environment = os.environ | dict.fromkeys(("ZXEMU_MEDIA", "ZXEMU_VECTORS"), str(tmp_path))
        command = [sys.executable, "-m", "pytest", "-qx", "-pno:cacheprovider", file, *options]
        environment.pop("PYTEST_ADDOPTS", None)
        return subprocess.run(command, cwd=REPOSITORY, env=environment, capture_output=True)

    assert run().returncode == 0
    strict = run("--no-skips")
    assert strict.returncode == 1
    assert b"With --no-skips" in strict.stdout
