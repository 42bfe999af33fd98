import os
import sys

import platformdirs
import pytest

from tests.outside import MEDIA

CODE_CACHE = os.environ.get("ZXEMU_CACHE") or str(platformdirs.user_cache_path("zxemu") / "code")


@pytest.fixture(autouse=True)
def keep_the_process_intact(monkeypatch, tmp_path_factory):
    """pytester moves the home folder, and forgets every module that was imported during a run.

    numpy cannot be imported twice, and two copies of zxemu's classes do not match.
    """

    def forget_only_the_suite(_snapshot):
        for name, module in list(sys.modules.items()):
            file = vars(module).get("__file__") if isinstance(module, type(sys)) else None
            if file and file.startswith(str(tmp_path_factory.getbasetemp())):
                del sys.modules[name]

    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", forget_only_the_suite)
    monkeypatch.setenv("ZXEMU_CACHE", CODE_CACHE)
    monkeypatch.setenv("ZXEMU_MEDIA", str(MEDIA))
    monkeypatch.setenv("PYTHONIOENCODING", "utf-8")  # as pytester reads a subprocess


@pytest.fixture
def run_pytest(pytester):
    return lambda *arguments: pytester.runpytest_inprocess("-p", "no:hypothesispytest", *arguments)
