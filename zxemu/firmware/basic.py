"""`zx.basic`: entering lines, and reading the program, its variables and its reports."""

import re
from typing import NamedTuple

from zxemu.arguments import seconds_as_tstates, some_text
from zxemu.basic import DIALECTS, Dialect, Variables, read_variables, split_lines
from zxemu.basic.areas import AREAS, RAM_START, program_and_variables
from zxemu.basic.dialects import LAST_LINE_NUMBER
from zxemu.basic.lines import LINE_NUMBER_LIMIT, without_hidden_numbers
from zxemu.basic.reports import NOT_ERRORS
from zxemu.board.board import Board
from zxemu.errors import BasicError, Timeout
from zxemu.firmware.editors.editor import Editor, Waiting
from zxemu.firmware.known import firmware_of
from zxemu.firmware.landmarks import run_to_landmark
from zxemu.firmware.screen_text import screen_text, timeout_error
from zxemu.firmware.typist import key_reader
from zxemu.models import NEXT

_NUMBERED = re.compile(r"\s*([0-9]*)(.*)", re.DOTALL)
_PROMPT_SECONDS, _GLANCE_SECONDS = 60, 0.1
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


def stored_program(board: Board) -> tuple[bytes, bytes] | None:
    """The program and the variables; None unless BASIC is in charge of the memory."""
    ram = board.memory[RAM_START:]
    if board.model.family == NEXT:  # whose editor and browser page over any of it
        ram = b"".join(bytes(board.bank(bank)) for bank in (5, 2, 0))
    elif firmware_of(board).editor_hides_bank_0:
        top = bytes(board.bank(0))
        ram = ram[: -len(top)] + top
    return program_and_variables(ram, DIALECTS[board.model.dialect])


def program_lines(board: Board) -> dict[int, str]:
    """The text of each line in memory, by its number."""
    from zxemu.basic.lister import list_line

    dialect = DIALECTS[board.model.dialect]
    if board.model.family == NEXT:
        from zxemu.basic.next_basic import NEXT_BASIC

        dialect = NEXT_BASIC
    program, _ = stored_program(board) or (b"", b"")
    return {line.number: list_line(line.body, dialect) for line in split_lines(program, dialect)}


def run_to_prompt(board: Board, timeout: float) -> Report | None:
    """Take the report if one shows there. NEW gives none."""
    editor, state = _wait(board, timeout, "give its report")
    return _report(editor) if state is Waiting.REPORT else None


def editor_at_prompt(board: Board) -> Editor | None:
    """Run for a moment, to see whether an editor is waiting for a command."""
    try:
        return _wait(board, _GLANCE_SECONDS, "come to its prompt")[0]
    except Timeout:
        return None


class Basic:
    """It holds nothing itself: all is read from the machine's memory."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._dialect = DIALECTS[board.model.dialect]

    @property
    def variables(self) -> Variables:
        """The variables as they are now, by name: "h", "w$", "m()"."""
        return read_variables(self._stored()[1], self._dialect)

    @property
    def line(self) -> int:
        """The line that is being run, or was last; 0 for a direct command."""
        number = self._board.read_word(AREAS[self._dialect.name].line_number)
        return number if number < LINE_NUMBER_LIMIT else 0

    def listing(self, exact: bool = False) -> str:
        """The program as text. `exact` is as for `zxemu list`."""
        from zxemu.basic.lister import list_program

        if self._board.model.family == NEXT and not exact:
            from zxemu.basic.next_basic import list_next_program

            return list_next_program(self._stored()[0])
        return list_program(self._stored()[0], self._dialect, exact)

    def enter(self, line: str, timeout: float = _PROMPT_SECONDS) -> None:
        """Wait for the prompt, and enter a line or several. A direct command is left running."""
        for text in some_text(line, "A line of BASIC").splitlines():
            if text.strip():
                self._enter_line(text, timeout)

    def execute(self, line: str, timeout: float = 60) -> Report:
        """Enter a line, and run to the report. An error report raises BasicError."""
        seconds_as_tstates(
            timeout, "timeout", self._board.z.clock_hz
        )  # refused before anything runs
        report = Report(*self._dialect.report(0), 0)
        for text in some_text(line, "A line of BASIC").splitlines():
            if text.strip() and self._enter_line(text, max(timeout, _PROMPT_SECONDS)):
                report = run_to_prompt(self._board, timeout) or report
        return report

    def wait_for_prompt(self, timeout: float = _PROMPT_SECONDS) -> None:
        """Run until the ROM waits for a command, or shows a 128K menu."""
        _wait(self._board, timeout, "come to its prompt")

    def wait_for_report(self, timeout: float = 60) -> Report:
        """Run until a report shows, if none does yet. An error report raises BasicError."""
        return _report(_wait(self._board, timeout, "give its report", (Waiting.REPORT,))[0])

    def _stored(self) -> tuple[bytes, bytes]:
        return stored_program(self._board) or (b"", b"")

    def _enter_line(self, text: str, timeout: float) -> bool:
        """Returns whether it was a direct command."""
        from zxemu.basic.escapes import TextError

        editor, _ = _wait(self._board, timeout, "come to its prompt")
        dialect = editor.dialect
        parts = _NUMBERED.fullmatch(text)
        assert parts
        number = int(parts[1].lstrip("0")[:9] or 0)
        if parts[1] and not 1 <= number <= LAST_LINE_NUMBER:
            raise RefusedLine("C", f"line numbers go from 1 to {LAST_LINE_NUMBER}.", number)
        try:
            body = self._tokenised(parts[2], dialect)
        except TextError as error:
            if editor.can_read(text):
                return self._see_through(editor.submit_text(text.strip(), not number), text, number)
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
        return self._see_through(editor.submit(typed, not number), text, number)

    def _see_through(self, is_accepted: bool, text: str, number: int) -> bool:
        if number or not is_accepted:
            self.wait_for_prompt()
        if not is_accepted:
            raise RefusedLine("C", f"the ROM's syntax check rejects {text.strip()[:200]}", number)
        return not number

    def _tokenised(self, text: str, dialect: Dialect) -> bytes:
        from zxemu.basic.lister import list_line
        from zxemu.basic.syntax import read_lines

        (reading,) = read_lines([text], dialect)
        if reading.had_doubts:  # is COST a variable, or COS T?
            lines = split_lines(self._stored()[0], dialect)
            program = [list_line(line.body, dialect) for line in lines]
            known = [name.rstrip("$()") for name in self.variables]
            reading = read_lines([*program, text], dialect, known)[-1]
        if reading.error:
            raise reading.error
        return reading.body


def _wait(
    board: Board,
    timeout: float,
    goal: str,
    wanted: tuple[Waiting, ...] = (Waiting.PROMPT, Waiting.REPORT),
) -> tuple[Editor, Waiting]:
    editors = [editor(board) for editor in firmware_of(board).editors]
    owners = {landmark: editor for editor in editors for landmark in editor.key_waits}
    start, is_settled, clock_hz = board.tstates, False, board.z.clock_hz
    deadline = start + seconds_as_tstates(timeout, "timeout", clock_hz)
    while landmark := run_to_landmark(board, owners, deadline):
        state = owners[landmark].waiting()
        if state in wanted:
            if is_settled or board.tstates == start or any(board.z.keys):
                return owners[landmark], state
            _settle(board)
            is_settled, deadline = True, max(deadline, board.tstates + clock_hz)
        elif board.tstates >= deadline:
            break
        elif state:
            board.run_frames()
        else:
            board.step()
    raise timeout_error(board, f"BASIC did not {goal}", timeout)


def _settle(board: Board) -> None:
    """Let the television show the screen, and the ROM become ready for a real key."""
    board.run_frames(_PICTURE_FRAMES)
    for _ in range(_MOST_SETTLING_FRAMES):
        if key_reader(board).is_ready:
            break
        board.run_frames()


def _report(editor: Editor) -> Report:
    (code, message), line = editor.report(), Basic(editor.board).line
    if code in NOT_ERRORS:
        return Report(code, message, line)
    raise BasicError(code, message or _message_on_screen(editor.board), line)


def _message_on_screen(board: Board) -> str:
    last_rows = "".join(screen_text(board).split("\n")[-2:])  # a report can take two
    found = re.search(r"(\S.*), \d+:\d+", last_rows)
    return found[1] if found else "Unknown report"
