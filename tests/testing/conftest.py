import pytest

import zxemu.debug
import zxemu.testing.scenario_items
from zxemu.testing import booted


@pytest.fixture
def run_pytest(pytester):
    """pytest within this process, which then forgets the modules that it has imported.

    numpy and Pillow cannot be imported twice, so whatever a suite needs is imported first.
    """
    zx = booted()
    zx.save(pytester.path / "warm.szx")
    zx.screen.save(pytester.path / "warm.png")
    zxemu.open(pytester.path / "warm.szx")
    return lambda *arguments: pytester.runpytest_inprocess("-p", "no:hypothesispytest", *arguments)
