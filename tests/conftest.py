import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["ZXEMU_OFFLINE"] = "1"
# So that no test depends on what an earlier one left in the cache. Those that want it ask for it.
os.environ.setdefault("ZXEMU_TRANSLATE", "0")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="Fail a test that would skip for want of a ROM, file or program.",
    )


@pytest.fixture(autouse=True)
def own_options_only(monkeypatch):
    """A pytest that a test starts does not know this suite's options."""
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    report = yield
    # A skip by a marker is for another system, and nothing could be installed to mend it.
    is_marked = report.when == "setup" and item.get_closest_marker("skipif")
    if report.skipped and not is_marked and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"With --no-skips: {report.longrepr[2]}"
    return report
