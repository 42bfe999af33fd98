"""`zxemu test`."""

import os
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import click

from zxemu.cli.outputs import check_are_distinct
from zxemu.errors import FormatError, MissingRom, ZxError
from zxemu.files import check_is_no_input, check_writable, is_regular_file, protecting, write_file
from zxemu.models import MODELS
from zxemu.terminal import harmless
from zxemu.testing.artefacts import (
    DEFAULT_FOLDER,
    SCENARIO_SUFFIX,
    failure_report,
    file_name,
    make_folder,
)
from zxemu.testing.booting import model_names, models_to_run
from zxemu.testing.coverage import Coverage
from zxemu.testing.junit import Result, junit_xml
from zxemu.testing.scenario import Pictures, StepFailed, beside, follow, start_machine
from zxemu.testing.scenario_file import Scenario, read_scenario

_PATH = click.Path(path_type=Path)
_WORDS = {"passed": "passed", "failure": "failed", "error": "not run", "skipped": "skipped"}
_COLOURS = {"passed": "green", "failure": "red", "error": "red", "skipped": "yellow"}


@click.command("test")
@click.argument("paths", nargs=-1, type=_PATH)
@click.option("--model", "-m", multiple=True, metavar="M", help="Run on these models, or 'all'.")
@click.option(
    "--addon", "addons", multiple=True, metavar="NAME", help="Plug in an add-on. Repeatable."
)
@click.option("--junit", type=_PATH, metavar="F", help="Write the results as JUnit XML.")
@click.option("--lcov", type=_PATH, metavar="F", help="Write the line coverage, for lcov.")
@click.option("--update", is_flag=True, help="Store the pictures instead of comparing them.")
@click.option(
    "--artefacts",
    type=_PATH,
    default=DEFAULT_FOLDER,
    metavar="DIR",
    help=f"Where failures leave screenshots and snapshots: {DEFAULT_FOLDER}.",
)
@click.option("--skip-missing-roms", is_flag=True, help="Skip a model whose ROM is absent.")
def command(
    paths: tuple[Path, ...],
    model: tuple[str, ...],
    addons: tuple[str, ...],
    junit: Path | None,
    lcov: Path | None,
    update: bool,
    artefacts: Path,
    skip_missing_roms: bool,
) -> None:
    """Run scenario files, and every *.zx.toml in the folders named or in the current one.

    \b
    A scenario is TOML, such as:
      steps = [
        { load = "game.tap" },
        { wait = "Press a key" },
        { press = "SPACE" },
        { expect = "Score 0" },
      ]
    """
    coverage = Coverage() if lcov else None
    runner = _Runner(model_names(model), addons, update, artefacts, skip_missing_roms, coverage)
    files = _scenario_files(paths or (Path(),))
    reports = {option: file for option, file in (("--junit", junit), ("--lcov", lcov)) if file}
    _check_reports(reports, files)
    results = []
    for file in files:
        for result in runner.run_file(file):
            results.append(result)
            word = click.style(f"{_WORDS[result.outcome]:8}", fg=_COLOURS[result.outcome])
            click.echo(word + harmless(f"{result.file}: {result.name}"))
            if result.details:
                click.echo(harmless(result.details) + "\n", err=bool(result.exit_code))
    counts = Counter(_WORDS[result.outcome] for result in results)
    click.echo(", ".join(f"{count} {word}" for word, count in counts.items()) + ".")
    if junit:
        write_file(junit, junit_xml(results))
    if lcov and coverage:
        coverage.save(lcov)
        click.echo(harmless(coverage.summary()))
    raise click.exceptions.Exit(max(result.exit_code for result in results))


def _check_reports(reports: dict[str, Path], scenario_files: list[Path]) -> None:
    inputs = list(scenario_files)
    for file in filter(is_regular_file, scenario_files if reports else ()):
        with suppress(ZxError):  # running it says what is wrong
            scenario = read_scenario(file, str(file))
            inputs += _sources(scenario) + _expected_pictures(scenario)
    check_are_distinct(reports)
    for report in reports.values():
        check_is_no_input(report, inputs)
        make_folder(report.parent)
        check_writable(report)


def _sources(scenario: Scenario) -> list[Path]:
    names = [step.value for step in scenario.steps if step.action == "load"]
    names += [scenario.options["rom"]] if "rom" in scenario.options else []
    return [scenario.file, *(beside(scenario, name) for name in names)]


def _expected_pictures(scenario: Scenario) -> list[Path]:
    names = [step.value for step in scenario.steps if step.action == "expect_picture"]
    return [beside(scenario, name.replace("{model}", model)) for name in names for model in MODELS]


def _scenario_files(paths: tuple[Path, ...]) -> list[Path]:
    files = []
    for path in paths:
        found = sorted(_scenarios_under(path)) if os.path.isdir(path) else [path]
        if not found:
            raise FormatError(f"{path}: holds no scenario. Their names end in {SCENARIO_SUFFIX}.")
        files += found
    return list(dict.fromkeys(files))


def _scenarios_under(path: Path) -> Iterator[Path]:
    for folder, subfolders, names in os.walk(path):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for name in names:
            if name.lower().endswith(SCENARIO_SUFFIX) and not name.startswith("."):
                yield Path(folder, name)


@dataclass(frozen=True)
class _Runner:
    models: list[str]
    addons: tuple[str, ...]
    update: bool
    artefacts: Path
    skip_missing_roms: bool
    coverage: Coverage | None

    def run_file(self, file: Path) -> Iterator[Result]:
        try:
            scenario = read_scenario(file, str(file))
        except ZxError as error:
            yield Result(str(file), "scenario", "error", str(error), exit_code=error.exit_code)
            return
        models = models_to_run(scenario.models, self.models)
        if scenario.models and not models:
            yield Result(str(file), scenario.name, "skipped", "--model names none of its models.")
        else:
            yield from (self._run(scenario, model) for model in models or (None,))

    def _run(self, scenario: Scenario, model: str | None) -> Result:
        file, title, start = str(scenario.file), scenario.title(model), time.monotonic()
        name = file_name(scenario.file.as_posix() + (f"-{model}" if model else ""))
        outcome, details, exit_code = "passed", "", 0
        try:
            zx = start_machine(scenario, model, self.addons)
            finish_coverage = self.coverage.follow(zx) if self.coverage else lambda: None
            try:
                with protecting(_sources(scenario)):
                    follow(scenario, zx, Pictures(self.update, self.artefacts, name))
            finally:
                finish_coverage()
        except StepFailed as failure:
            outcome, exit_code = "failure", failure.exit_code
            details = f"{failure}\n{failure_report(zx, self.artefacts, name, str(failure))}"
        except ZxError as error:
            is_skipped = self.skip_missing_roms and isinstance(error, MissingRom)
            outcome, exit_code = ("skipped", 0) if is_skipped else ("error", error.exit_code)
            details = str(error)
        return Result(file, title, outcome, details, time.monotonic() - start, exit_code)
