import os

import platformdirs
import pytest

import zxemu.debug
import zxemu.testing.scenario_items
from tests.outside import MEDIA
from zxemu.testing import booted

CODE_CACHE = os.environ.get("ZXEMU_CACHE") or str(platformdirs.user_cache_path("zxemu") / "code")


@pytest.fixture(autouse=True)
def usual_folders(monkeypatch):
    """pytester moves the home folder, and these would move with it."""
    monkeypatch.setenv("ZXEMU_CACHE", CODE_CACHE)
    monkeypatch.setenv("ZXEMU_MEDIA", str(MEDIA))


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
