"""`zx.basic`: entering lines, and reading the program, its variables and its reports."""

import re
from typing import TYPE_CHECKING, NamedTuple

from zxemu.arguments import seconds_as_tstates, some_text
from zxemu.basic import DIALECTS, Dialect, Variables, list_program, read_variables, split_lines
from zxemu.basic.areas import AREAS, RAM_START, program_and_variables
from zxemu.basic.dialects import LAST_LINE_NUMBER
from zxemu.basic.escapes import TextError
from zxemu.basic.lines import LINE_NUMBER_LIMIT, without_hidden_numbers
from zxemu.basic.lister import list_line
from zxemu.basic.reports import NOT_ERRORS
from zxemu.basic.syntax import read_lines
from zxemu.board.spectrum import SpectrumHardware
from zxemu.errors import BasicError
from zxemu.firmware.editor import Editor, Waiting, run_to_landmark
from zxemu.firmware.spectrum_editors import (
    Editor48,
    Editor128,
    Editor2068,
    EditorPlus2,
    EditorPlus3,
)
from zxemu.firmware.zx8x_editors import EditorZx80, EditorZx81
from zxemu.machine.waiting import timeout_error

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_EDITORS: dict[str, tuple[type[Editor], ...]] = {
    "48k": (Editor48,),
    "128k": (Editor128, Editor48),
    "plus2": (EditorPlus2, Editor48),
    "plus2a": (EditorPlus3, Editor48),
    "plus3": (EditorPlus3, Editor48),
    "ts2068": (Editor2068,),
    "zx80": (EditorZx80,),
    "zx81": (EditorZx81,),
}
_NUMBERED = re.compile(r"\s*([0-9]*)(.*)", re.DOTALL)
_PROMPT_SECONDS = 60
_PICTURE_FRAMES, _MOST_SETTLING_FRAMES = 3, 25


class Report(NamedTuple):
    """How BASIC stopped. `line` is 0 for a direct command."""

    code: str
    message: str
    line: int


class RefusedLine(BasicError):
    """A line that was never stored or run, because of its syntax or its size."""

    def __str__(self) -> str:
        return (
            f"BASIC refuses {f'line {self.line}' if self.line else 'the command'}: {self.message}"
        )


def stored_program(zx: "Machine") -> tuple[bytes, bytes] | None:
    """The program and the variables; None unless BASIC is in charge of the memory."""
    ram = zx.memory[RAM_START:]
    if isinstance(zx._hardware, SpectrumHardware) and zx._spec.dialect == "128k":
        top = bytes(zx._hardware._bank(0))  # the editor pages its own bank in over BASIC's
        ram = ram[: -len(top)] + top
    return program_and_variables(ram, DIALECTS[zx._spec.dialect])


class Basic:
    """It holds nothing itself: all is read from the machine's memory."""

    def __init__(self, machine: "Machine") -> None:
        self._zx = machine
        self._dialect = DIALECTS[machine._spec.dialect]

    @property
    def variables(self) -> Variables:
        """The variables as they are now, by name: "h", "w$", "m()"."""
        return read_variables(self._stored()[1], self._dialect)

    @property
    def line(self) -> int:
        """The line that is being run, or was last; 0 for a direct command."""
        number = self._zx._hardware.read_word(AREAS[self._dialect.name].line_number)
        return number if number < LINE_NUMBER_LIMIT else 0

    def listing(self, exact: bool = False) -> str:
        """The program as text. `exact` is as for `zxemu list`."""
        return list_program(self._stored()[0], self._dialect, exact)

    def enter(self, line: str, timeout: float = _PROMPT_SECONDS) -> None:
        """Wait for the prompt, and enter a line or several. A direct command is left running."""
        for text in some_text(line, "A line of BASIC").splitlines():
            if text.strip():
                self._enter_line(text, timeout)

    def execute(self, line: str, timeout: float = 60) -> Report:
        """Enter a line, and run to the report. An error report raises BasicError."""
        seconds_as_tstates(timeout, "timeout", self._zx.clock_hz)  # refused before anything runs
        report = Report(*self._dialect.report(0), 0)
        for text in some_text(line, "A line of BASIC").splitlines():
            if text.strip() and self._enter_line(text, max(timeout, _PROMPT_SECONDS)):
                report = self._finish(timeout) or report
        return report

    def wait_for_prompt(self, timeout: float = _PROMPT_SECONDS) -> None:
        """Run until the ROM waits for a command, or shows a 128K menu."""
        self._wait(timeout, "come to its prompt")

    def wait_for_report(self, timeout: float = 60) -> Report:
        """Run until a report shows, if none does yet. An error report raises BasicError."""
        return self._report(self._wait(timeout, "give its report", (Waiting.REPORT,))[0])

    def _finish(self, timeout: float) -> Report | None:
        """Run to the prompt, and take the report if one shows. NEW gives none."""
        editor, state = self._wait(timeout, "give its report")
        return self._report(editor) if state is Waiting.REPORT else None

    def _stored(self) -> tuple[bytes, bytes]:
        return stored_program(self._zx) or (b"", b"")

    def _wait(
        self,
        timeout: float,
        goal: str,
        wanted: tuple[Waiting, ...] = (Waiting.PROMPT, Waiting.REPORT),
    ) -> tuple[Editor, Waiting]:
        zx = self._zx
        is_128k = self._dialect.name == "128k"  # whose ROMs differ from model to model
        editors = [editor(zx) for editor in _EDITORS[zx.model if is_128k else self._dialect.name]]
        owners = {landmark: editor for editor in editors for landmark in editor.key_waits}
        start, is_settled = zx.tstates, False
        deadline = start + seconds_as_tstates(timeout, "timeout", zx.clock_hz)
        while landmark := run_to_landmark(zx, owners, deadline):
            state = owners[landmark].waiting()
            if state in wanted:
                if is_settled or zx.tstates == start or any(zx._hardware.z.keys):
                    return owners[landmark], state
                self._settle()
                is_settled, deadline = True, max(deadline, zx.tstates + zx.clock_hz)
            elif zx.tstates >= deadline:
                break
            elif state:
                zx.run(frames=1)
            else:
                zx.step()
        raise timeout_error(zx, f"BASIC did not {goal}", timeout)

    def _settle(self) -> None:
        """Let the television show the screen, and the ROM become ready for a real key."""
        self._zx.run(frames=_PICTURE_FRAMES)
        for _ in range(_MOST_SETTLING_FRAMES):
            if self._zx.ready_for_key:
                break
            self._zx.run(frames=1)

    def _report(self, editor: Editor) -> Report:
        code, message = editor.report()
        if code in NOT_ERRORS:
            return Report(code, message, self.line)
        raise BasicError(code, message, self.line)

    def _enter_line(self, text: str, timeout: float) -> bool:
        """Returns whether it was a direct command."""
        editor, _ = self._wait(timeout, "come to its prompt")
        dialect = editor.dialect
        parts = _NUMBERED.fullmatch(text)
        assert parts
        number = int(parts[1].lstrip("0")[:9] or 0)
        if parts[1] and not 1 <= number <= LAST_LINE_NUMBER:
            raise RefusedLine("C", f"line numbers go from 1 to {LAST_LINE_NUMBER}.", number)
        try:
            body = self._tokenised(parts[2], dialect)
        except TextError as error:
            column = parts.start(2) + error.offset + 1
            raise RefusedLine("C", f"at column {column}, {error.message}", number) from None
        digits = bytes(dialect.codes[digit] for digit in str(number or ""))
        # A numbered line is in memory twice for a moment.
        if (len(digits) + len(body)) * (2 if number else 1) > editor.room_bytes():
            raise RefusedLine(
                "G" if dialect.is_spectrum else "4", "there is no room for it.", number
            )
        typed = digits + without_hidden_numbers(body, dialect)
        if harmful := editor.harmful_codes(typed):
            problem = f"byte {min(harmful):02X} (hex) would crash the editor"
            raise RefusedLine("C", f"{problem}. Load the line from a listing instead.", number)
        is_accepted = editor.submit(typed, not number)
        if number or not is_accepted:
            self.wait_for_prompt()
        if not is_accepted:
            raise RefusedLine("C", f"the ROM's syntax check rejects {text.strip()[:200]}", number)
        return not number

    def _tokenised(self, text: str, dialect: Dialect) -> bytes:
        (reading,) = read_lines([text], dialect)
        if reading.had_doubts:  # is COST a variable, or COS T?
            lines = split_lines(self._stored()[0], dialect)
            program = [list_line(line.body, dialect) for line in lines]
            known = [name.rstrip("$()") for name in self.variables]
            reading = read_lines([*program, text], dialect, known)[-1]
        if reading.error:
            raise reading.error
        return reading.body
