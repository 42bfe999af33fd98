"""What the plugin's fixtures and its scenario items share, within one run of pytest."""

from collections.abc import Generator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from zxemu.errors import ZxError
from zxemu.testing.artefacts import DEFAULT_FOLDER
from zxemu.testing.coverage import Coverage

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

ARTEFACT_FOLDER = pytest.StashKey[Path]()  # where it is not the one asked for
CHOSEN_MODELS = pytest.StashKey[list[str]]()
LEFT_OUT = pytest.mark.skip(reason="--zx-model names none of this test's models")

_COVERAGE = pytest.StashKey[Coverage]()


def artefact_folder(config: pytest.Config) -> Path:
    if ARTEFACT_FOLDER in config.stash:
        return config.stash[ARTEFACT_FOLDER]
    chosen = config.getoption("--zx-artefacts")
    return config.invocation_params.dir / chosen if chosen else config.rootpath / DEFAULT_FOLDER


def compile_in_view(config: pytest.Config, model: str) -> None:
    """The first launch takes a while and says why, which pytest's capture would hide."""
    from zxemu.core.build.native import library
    from zxemu.models import find_model

    capture = config.pluginmanager.get_plugin("capturemanager")
    with capture.global_and_fixture_disabled() if capture else nullcontext():
        library(find_model(model).family.name)


def cover(item: pytest.Item, zx: "Machine") -> None:
    """Count the lines that the machine runs until the test ends, if --zx-lcov asks for that."""
    if item.config.getoption("--zx-lcov"):
        item.addfinalizer(item.stash.setdefault(_COVERAGE, Coverage()).follow(zx))


class LcovWriter:
    """Each test's counts travel in its last report, so they arrive from xdist's workers too."""

    def __init__(self, file: Path) -> None:
        self._file, self._coverage = file, Coverage()

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if report.when == "teardown" and _COVERAGE in item.stash:
            vars(report)["zx_coverage"] = item.stash[_COVERAGE].records
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._coverage.records += getattr(report, "zx_coverage", [])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if not hasattr(session.config, "workerinput"):
            try:
                self._coverage.save(self._file)
            except ZxError as error:
                pytest.exit(str(error), pytest.ExitCode.USAGE_ERROR)

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        terminalreporter.write_line(self._coverage.summary())
