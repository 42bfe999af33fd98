"""Doing a scenario's steps."""

import math
import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import zxemu
from zxemu.errors import (
    BasicError,
    Crash,
    FormatError,
    MissingRom,
    OutOfStep,
    Timeout,
    ZxError,
    ZxWarning,
)
from zxemu.testing.artefacts import make_folder
from zxemu.testing.booting import DEFAULT_MODEL, PATH_OPTIONS, booted, with_addons
from zxemu.testing.pictures import check_picture
from zxemu.testing.scenario_file import Scenario, Step, as_list

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_WAIT_SECONDS, _EXPECT_SECONDS = 60, 5
_BASIC_PRECISION = 1e-8  # of its 32-bit mantissas, after a few operations


class StepFailed(ZxError):
    """The program did not do what a step expects."""

    exit_code = 1


@dataclass(frozen=True)
class Pictures:
    """What to do about pictures, and where those of a failure go."""

    update: bool
    folder: Path
    name: str


def start_machine(scenario: Scenario, model: str | None, addons: Sequence[str] = ()) -> "Machine":
    """With no model, the first file that the scenario loads chooses one."""
    from zxemu.machine.machine import board_of

    options = with_addons(scenario.options, addons)
    options |= {name: beside(scenario, options[name]) for name in PATH_OPTIONS if name in options}
    load = next((step for step in scenario.steps if step.action in ("load", "play")), None)
    place = str(scenario.file)
    try:
        if model is None and load:
            place = load.place
            with warnings.catch_warnings(action="ignore", category=ZxWarning):  # the step warns
                usr0 = load.modifiers.get("usr0", False)
                chosen = zxemu.open(_program(scenario, load.value), usr0=usr0, **options)
            model = chosen.model
            options |= {"addons": chosen.addons, "ram": board_of(chosen).ram_k}
        return booted(model or DEFAULT_MODEL, **options)
    except MissingRom:
        raise
    except ZxError as error:
        raise FormatError(f"{place}: {error}") from None


def follow(scenario: Scenario, zx: "Machine", pictures: Pictures) -> None:
    """Raises StepFailed if the program is wrong, and FormatError if the scenario is."""
    with ExitStack() as recording:  # that of a failure is written too
        actions = _Actions(scenario, zx, pictures, recording)
        for step in scenario.steps:
            with _blaming(step):
                getattr(actions, step.action)(step.value, **step.modifiers)
        if last := [step for step in scenario.steps if step.action == "record"][-1:]:
            with _blaming(last[0]):
                recording.close()


@contextmanager
def _blaming(step: Step) -> Iterator[None]:
    try:
        yield
    except (AssertionError, BasicError, Crash, OutOfStep, Timeout) as error:
        raise StepFailed(f"{step.place}: {error}") from None
    except ZxError as error:
        raise FormatError(f"{step.place}: {error}") from None


def beside(scenario: Scenario, name: str) -> Path:
    return scenario.file.parent / name.replace("\\", "/")


def _program(scenario: Scenario, name: str) -> str | Path:
    """A file beside the scenario, or else a catalogue program."""
    from zxemu.media import PROGRAMS

    path = beside(scenario, name)
    is_in_catalogue = any(name.lower() == program.name for program in PROGRAMS)
    return (
        name
        if is_in_catalogue and (os.path.isdir(path) or not os.path.exists(path))
        else path.absolute()
    )


class _Actions:
    """A method for each kind of step, which takes the step's value and its modifiers."""

    def __init__(
        self, scenario: Scenario, zx: "Machine", pictures: Pictures, recording: ExitStack
    ) -> None:
        self._scenario, self._zx, self._pictures = scenario, zx, pictures
        self._recording = recording
        if any(step.action in ("expect_output", "expect_exit") for step in scenario.steps):
            from zxemu.machine.machine import monitor_of

            monitor_of(zx).open_host_port(stops_machine=False)  # whichever step it exits in

    def load(self, name: str, **modifiers: Any) -> None:
        self._zx.load(_program(self._scenario, name), **modifiers)

    def play(self, name: str, frames: int | None = None) -> None:
        self.load(name)
        if not (replay := self._zx.replay):
            raise FormatError(f"{name} is not an RZX recording. Use load.")
        if frames is None:
            replay.finish()
        else:
            replay.seek(frames)
        replay.take_over()

    def type(self, text: str) -> None:
        self._zx.type(text)

    def press(self, keys: Any, frames: int | None = None, times: int = 1) -> None:
        for _ in range(times):
            self._zx.press(*map(str, as_list(keys)), frames=frames)

    def hold(self, keys: Any) -> None:
        self._zx.release_keys()
        self._zx.key_down(*map(str, as_list(keys)))

    def joystick(self, directions: Any, stick: int = 1) -> None:
        self._zx.joystick(stick).set(*as_list(directions))

    def enter(self, lines: str, timeout: float = _WAIT_SECONDS) -> None:
        self._zx.basic.enter(lines, timeout)

    def execute(self, lines: str, timeout: float = _WAIT_SECONDS) -> None:
        self._zx.basic.execute(lines, timeout)

    def poke(self, values: Any, address: int | str) -> None:
        self._zx.memory[self._span(address, values)] = as_list(values)

    def symbols(self, names: Any) -> None:
        for name in as_list(names):
            self._zx.symbols.load(beside(self._scenario, name))

    def call(
        self,
        address: int | str,
        registers: dict[str, Any] | None = None,
        stack: Any = None,
        max_tstates: int | None = None,
        timeout: float = _WAIT_SECONDS,
    ) -> None:
        pushed = b"" if stack is None else bytes(as_list(stack))
        tstates = self._zx.call(address, timeout, stack=pushed, **(registers or {}))
        if max_tstates is not None and tstates > max_tstates:
            excess = tstates - max_tstates
            raise AssertionError(f"it took {tstates} T-states, {excess} over its budget.")

    def record(self, names: Any) -> None:
        self._recording.close()
        files = [self._model_file(name) for name in as_list(names)]
        for file in files:
            make_folder(file.parent)
        if files:
            self._recording.enter_context(self._zx.record(*files))

    def wait(self, text_or_seconds: str | float, timeout: float = _WAIT_SECONDS) -> None:
        if isinstance(text_or_seconds, str):
            self._zx.run_until(text=text_or_seconds, timeout=timeout)
        else:
            self._zx.run(seconds=text_or_seconds)

    def wait_frames(self, frames: int) -> None:
        self._zx.run(frames=frames)

    def screenshot(self, name: str) -> None:
        file = self._picture_file(name)
        make_folder(file.parent)
        self._zx.screen.save(file)

    def expect_picture(self, name: str, border: bool = True) -> None:
        file, pictures = self._picture_file(name), self._pictures
        artefact_name = f"{pictures.name}-{file.stem}"
        check_picture(self._zx, file, border, pictures.update, pictures.folder, artefact_name)

    def expect(
        self,
        text: str,
        row: int | None = None,
        column: int | None = None,
        timeout: float = _EXPECT_SECONDS,
    ) -> None:
        def problem() -> str | None:
            screen = self._zx.screen.text()
            rows = screen.split("\n") if row is None else [screen.split("\n")[row]]
            if column is None and text in "\n".join(rows):
                return None
            if column is not None and any(each.startswith(text, column) for each in rows):
                return None
            if row is not None:
                return f"row {row} is {rows[0].rstrip()!r}"
            return f"{text!r} is not " + ("on the screen" if column is None else "in that column")

        self._retry(problem, timeout)

    def expect_absent(self, text: str, timeout: float = _EXPECT_SECONDS) -> None:
        problem = f"{text!r} is still on the screen"
        self._retry(lambda: problem if text in self._zx.screen.text() else None, timeout)

    def expect_pattern(self, pattern: str, timeout: float = _EXPECT_SECONDS) -> None:
        search, problem = re.compile(pattern, re.MULTILINE).search, "nothing on the screen matches"
        self._retry(lambda: None if search(self._zx.screen.text()) else problem, timeout)

    def expect_variables(self, wanted: dict[str, Any], timeout: float = _EXPECT_SECONDS) -> None:
        def problem() -> str | None:
            found = self._zx.basic.variables
            return " and ".join(
                f"{name} is {found[name]!r}, not {value!r}"
                if name in found
                else f"there is no variable {name}"
                for name, value in wanted.items()
                if not _are_equal(found.get(name), value)
            )

        self._retry(problem, timeout)

    def expect_memory(
        self, values: Any, address: int | str, timeout: float = _EXPECT_SECONDS
    ) -> None:
        def problem() -> str | None:
            found = list(self._zx.memory[self._span(address, values)])
            return None if found == as_list(values) else f"the memory holds {found}"

        self._retry(problem, timeout)

    def expect_registers(self, wanted: dict[str, Any]) -> None:
        pairs = {
            name: (getattr(self._zx.cpu, name), self._zx.symbols.value(value))
            for name, value in wanted.items()
        }
        wrong = [
            f"{name} is {_shown(found)}, not {_shown(value)}"
            for name, (found, value) in pairs.items()
            if found != value
        ]
        if wrong:
            raise AssertionError(" and ".join(wrong) + ".")

    def expect_report(self, code: str | int, timeout: float = _WAIT_SECONDS) -> None:
        report: Any
        try:
            report = self._zx.basic.wait_for_report(timeout)
        except BasicError as error:
            report = error
        if report.code != str(code):
            raise AssertionError(str(BasicError(report.code, report.message, report.line)) + ".")

    def expect_printer(self, text: str, timeout: float = _EXPECT_SECONDS) -> None:
        self._expect_within(text, "the paper", self._zx.printer.text, timeout)

    def expect_output(self, text: str, timeout: float = _EXPECT_SECONDS) -> None:
        self._expect_within(text, "the output", lambda: self._zx.open_host_port().text, timeout)

    def expect_exit(self, code: int, timeout: float = _WAIT_SECONDS) -> None:
        host = self._zx.open_host_port()
        self._retry(lambda: "it has not exited" if host.exit_code is None else None, timeout)
        if host.exit_code != code:
            raise AssertionError(f"it exited with code {host.exit_code}.\n{host.text}".rstrip())

    def _span(self, address: int | str, values: Any) -> slice:
        """It starts with the symbol itself, which knows its bank."""
        return slice(address, self._zx.symbols.address(address) + len(as_list(values)))

    def _expect_within(self, text: str, what: str, read: Callable[[], str], timeout: float) -> None:
        self._retry(lambda: None if text in read() else f"{what} is {read()[-500:]!r}", timeout)

    def _retry(self, problem: Callable[[], str | None], timeout: float) -> None:
        try:
            self._zx.run_until(lambda: not problem(), timeout=timeout)
        except Timeout:
            raise AssertionError(f"after {timeout:g} emulated seconds, {problem()}.") from None

    def _picture_file(self, name: str) -> Path:
        self._zx.run(frames=2)  # so that the last whole frame shows what the steps have done
        return self._model_file(name)

    def _model_file(self, name: str) -> Path:
        return beside(self._scenario, name.replace("{model}", self._zx.model))


def _shown(value: int) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value} (0x{value:02X})"


def _are_equal(found: Any, wanted: Any) -> bool:
    if isinstance(found, list) and isinstance(wanted, list):
        return len(found) == len(wanted) and all(map(_are_equal, found, wanted))
    if isinstance(found, int | float) and isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=_BASIC_PRECISION)
    return bool(found == wanted)
