"""The pytest plugin. Every pytest run loads it, so it imports the emulator only on demand."""

import sys
import traceback
from collections.abc import Callable, Generator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from zxemu.errors import MissingRom, UsageError, ZxError
from zxemu.files import FilePath
from zxemu.testing import remote
from zxemu.testing.artefacts import DEFAULT_FOLDER, SCENARIO_SUFFIX, failure_report, file_name
from zxemu.testing.booting import DEFAULT_MODEL, booted, model_names, models_to_run, with_addons
from zxemu.testing.pictures import check_picture
from zxemu.testing.session import (
    CHOSEN_MODELS,
    LEFT_OUT,
    LcovWriter,
    artefact_folder,
    compile_in_view,
    cover,
)

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_MOST_MACHINES_REPORTED = 3


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("zxemu")
    group.addoption(
        "--zx-model",
        action="append",
        default=[],
        metavar="M",
        help="Run tests on this model. Repeat it, or give a list with commas, or 'all'.",
    )
    group.addoption(
        "--zx-addon",
        action="append",
        default=[],
        metavar="NAME",
        help="Plug in an add-on. Repeatable.",
    )
    group.addoption(
        "--zx-update", action="store_true", help="Store the pictures instead of comparing them."
    )
    group.addoption(
        "--zx-artefacts",
        metavar="DIR",
        help=f"Where failures leave screenshots and snapshots. Default: {DEFAULT_FOLDER}.",
    )
    group.addoption(
        "--zx-lcov", metavar="FILE", help="Write the line coverage of BASIC, assembler and C."
    )
    parser.addini(
        "zx_missing_rom", "What a test does without its ROM: fail or skip.", default="fail"
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line(
        "markers",
        "zx_models(*models, **options): run the test on each model, with zxemu.Machine's options.",
    )
    if file := config.getoption("--zx-lcov"):
        config.pluginmanager.register(LcovWriter(config.invocation_params.dir / file))
    remote.join_in(config)
    if config.getini("zx_missing_rom") not in ("fail", "skip"):
        raise pytest.UsageError("zx_missing_rom must be fail or skip.")
    try:
        names = config.getoption("--zx-model")
        config.stash[CHOSEN_MODELS] = model_names(names) if names else []
    except UsageError as error:
        raise pytest.UsageError(f"--zx-model: {error}") from None


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    marker = metafunc.definition.get_closest_marker("zx_models")
    chosen = metafunc.config.stash[CHOSEN_MODELS]
    names = metafunc.fixturenames
    # Before 9, pytest does not look through a fixture that overrides `zx` to what ours needs.
    is_hidden = pytest.version_tuple[0] == 8 and "zx" in names and "zx_model" not in names
    if is_hidden and (marker or chosen):
        names.append("zx_model")
    if "zx_model" not in names:
        if marker in metafunc.definition.own_markers:
            problem = "zx_models does nothing here. Give the test a zx or zx_model argument."
            metafunc.definition.warn(pytest.PytestWarning(problem))
        return
    if not chosen and not (marker and marker.args):
        return
    try:
        own = model_names(marker.args if marker else ())
    except UsageError as error:
        raise pytest.fail.Exception(f"{metafunc.definition.name}: {error}", False) from None
    cases: list[Any] = models_to_run(own, chosen) or [pytest.param(own[0], marks=LEFT_OUT)]
    metafunc.parametrize("zx_model", cases, indirect=True)


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith(SCENARIO_SUFFIX):
        return None
    from zxemu.testing.scenario_items import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path)


@pytest.fixture
def zx_model(request: pytest.FixtureRequest) -> str:
    """The name of the model that this test runs on."""
    return str(getattr(request, "param", DEFAULT_MODEL))


@pytest.fixture
def zx(request: pytest.FixtureRequest, zx_model: str) -> "Machine":
    """A machine of its own for this test, at the ROM's prompt."""
    marker = request.node.get_closest_marker("zx_models")
    compile_in_view(request.config, zx_model)
    options = with_addons(marker.kwargs if marker else {}, request.config.getoption("--zx-addon"))
    machine = booted(zx_model, **options)
    cover(request.node, machine)
    return machine


@pytest.fixture
def zx_picture(request: pytest.FixtureRequest) -> Callable[..., None]:
    """`zx_picture(zx)` compares the screen with a stored PNG, which --zx-update writes."""
    unnamed_count = 0

    def check(zx: "Machine", file: FilePath | None = None, *, border: bool = True) -> None:
        nonlocal unnamed_count
        __tracebackhide__ = True
        name = file_name(request.node.nodeid)
        if file is None:
            unnamed_count += 1
            suffix = f"-{unnamed_count}" if unnamed_count > 1 else ""
            test_name = file_name(request.node.nodeid.partition("::")[2])
            file = Path("pictures", request.path.stem, f"{test_name}{suffix}.png")
        else:
            suffix = "-" + Path(file).stem
        update, folder = request.config.getoption("--zx-update"), artefact_folder(request.config)
        check_picture(zx, request.path.parent / file, border, update, folder, name + suffix)

    return check


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    if call.excinfo and call.excinfo.errisinstance(ZxError):
        _hide_own_frames(call.excinfo.value)
    report = yield
    if not report.failed or call.excinfo is None:
        return report
    error = call.excinfo.value
    if not isinstance(error, MissingRom):
        _add_machines(item, error, report)
    elif item.config.getini("zx_missing_rom") == "skip":
        report.outcome = "skipped"
        reason = str(error).partition(", which")[0]  # without the list of places
        report.longrepr = (str(item.path), (item.location[1] or 0) + 1, f"Skipped: {reason}")
    else:
        report.longrepr = (
            f"MissingRom: {error}\n"
            'To skip such tests instead, set zx_missing_rom = "skip" in pytest\'s configuration.'
        )
    return report


def _hide_own_frames(error: BaseException) -> None:
    """An error that is raised on purpose is about the caller's line. --full-trace shows all."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__", "").startswith("zxemu."):
            frame.f_globals["__tracebackhide__"] = _is_on_purpose


def _is_on_purpose(excinfo: pytest.ExceptionInfo[BaseException] | None) -> bool:
    return excinfo is not None and excinfo.errisinstance(ZxError)


def _add_machines(item: pytest.Item, error: BaseException, report: pytest.TestReport) -> None:
    machines = _machines_involved(item, error)[:_MOST_MACHINES_REPORTED]
    for index, (variable, machine) in enumerate(machines):
        name = file_name(item.nodeid) + (f"-{index + 1}" if index else "")
        try:
            text = failure_report(machine, artefact_folder(item.config), name, str(error))
        except Exception as trouble:  # which must not hide the test's own failure
            text = f"It cannot be described: {trouble!r}"
        if add_section := getattr(report.longrepr, "addsection", None):
            add_section(f"zxemu: {variable}", text)
        else:
            report.longrepr = f"{report.longrepr}\n{text}"


def _machines_involved(item: pytest.Item, error: BaseException) -> list[tuple[str, "Machine"]]:
    """Those in the variables of the functions that failed, and among the test's fixtures."""
    kind = getattr(sys.modules.get("zxemu.machine.machine"), "Machine", None)
    if kind is None:
        return []
    scopes = [frame.f_locals for frame, _ in traceback.walk_tb(error.__traceback__)]
    found: dict[int, tuple[str, Machine]] = {}
    for scope in (*scopes, getattr(item, "funcargs", None) or {}):
        for variable, value in scope.items():
            if issubclass(type(value), kind) and hasattr(value, "tape"):
                is_named = variable.isidentifier() and variable != "self"
                found.setdefault(id(value), (variable if is_named else "machine", value))
    return list(found.values())
