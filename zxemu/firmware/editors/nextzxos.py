"""NextZXOS's editor. It waits for every key in one routine, so what called that tells why."""

from zxemu.errors import Timeout
from zxemu.firmware.editors.editor import NO_ERROR, Waiting
from zxemu.firmware.editors.spectrum import EDIT, ENTER, Editor128, messages_in
from zxemu.firmware.landmarks import Landmark

_AT_REPORT, _WITH_CLICK = 0x0E77, 0x1241  # where that routine returns to
_IN_MENU, _IN_EDITOR, _IN_BROWSER = 0x0832, 0x007B, 0x2B1D  # and where the second then does
_MODE, _MENU_NUMBER = 0xD5B8, 0xD744  # in bank 7
_NEXT_BASIC = 0  # a mode
_NEXT_BASIC_KEY, _EXIT_KEY, _BACK = "n", "x", " "
# In the main menu, the editor's, the calculator's and the command line's.
_MENU_KEYS = {0: _NEXT_BASIC_KEY, 2: _NEXT_BASIC_KEY, 3: _EXIT_KEY, 4: _NEXT_BASIC_KEY}
_MOST_MENU_KEYS = 20
_FIRST_OWN_REPORT, _FIRST_UNLETTERED_REPORT, _DOT_COMMAND_REPORT = 0x1D, 0x2C, 0xFF
_SYNTAX_ROM, _MESSAGES, _MESSAGE_COUNT = 0x4000, 0x2705, 0x48


class NextEditor(Editor128):
    key_waits = (Landmark(0x11F7, "213b5ccb6e"),)
    line_taken = Landmark(0x06B7, "219c07226c5b")
    line_checked = Landmark(0x079C, "fdcb007ec8")
    line_running = Landmark(0x0822, "c3ed03")
    flags_address = 0xD5B7

    def waiting(self) -> Waiting:
        if self.word(self.board.z.sp) == _AT_REPORT:
            return Waiting.REPORT
        is_prompt = self._caller in (_IN_MENU, _IN_EDITOR, _IN_BROWSER)
        return Waiting.PROMPT if is_prompt else Waiting.PROGRAM

    @property
    def _caller(self) -> int | None:
        sp = self.board.z.sp
        return self.word(sp + 2) if self.word(sp) == _WITH_CLICK else None

    def report(self) -> tuple[str, str]:
        """A later report has no code, so its number serves."""
        number = (self.board.memory[self.areas.error_number] + 1) & 0xFF
        if number < _FIRST_OWN_REPORT:
            return super().report()
        code = self.dialect.report(number)[0] if number < _FIRST_UNLETTERED_REPORT else str(number)
        if number == _DOT_COMMAND_REPORT:
            return code, ""
        rom, index = self.board.rom[_SYNTAX_ROM:], min(number - _FIRST_OWN_REPORT, _MESSAGE_COUNT)
        start = int.from_bytes(rom[_MESSAGES + 2 * index :][:2], "little")
        return code, next(iter(messages_in(rom[start : start + 40])), "Unknown report")

    def can_read(self, text: str) -> bool:
        return text.isascii() and text.isprintable() and "\\" not in text  # which starts an escape

    def submit_text(self, text: str, is_direct: bool) -> bool:
        self._start_new_line()
        for code in text.encode():
            self._press(code)
        self._give_key(ENTER)
        self.run_to(self.line_checked)
        if self.board.memory[self.areas.error_number] != NO_ERROR:
            self.run_to(*self.key_waits)
            self.board.memory[self.areas.error_number] = NO_ERROR
            self._start_new_line()
            return False
        if is_direct:
            self.run_to(self.line_running)
        return True

    def _start_new_line(self) -> None:
        """Coming back from its menu, the editor drops whatever was being typed."""
        self._open_basic()
        self._press(EDIT)
        self._press(ord(_NEXT_BASIC_KEY))

    def _open_basic(self) -> None:
        memory = self.board.memory
        for _ in range(_MOST_MENU_KEYS):
            if self.waiting() is Waiting.REPORT:
                self._press(0)
            elif self._caller == _IN_MENU:
                self._press(ord(_MENU_KEYS.get(memory[_MENU_NUMBER], _BACK)))
            elif self._caller == _IN_BROWSER:
                self._press(ord(_BACK))
            elif memory[_MODE] != _NEXT_BASIC:
                self._press(EDIT)
            else:
                return
        raise Timeout("The menus do not lead to BASIC. Reset the machine.")
