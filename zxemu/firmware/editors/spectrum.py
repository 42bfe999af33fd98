"""The 48K's keyword editor and the 128K's full-screen one. Later ROMs moved their landmarks."""

import re

from zxemu.basic import DIALECTS
from zxemu.basic.numbers import NUMBER_BYTES
from zxemu.errors import Timeout
from zxemu.firmware.editors.editor import NO_ERROR, Editor, Waiting
from zxemu.firmware.landmarks import Landmark

_LAST_K, _FLAGS, _TV_FLAG, _ERR_SP, _NSPPC = 0x5C08, 0x5C3B, 0x5C3C, 0x5C3D, 0x5C44
_K_CUR, _WORKSP, _STKBOT, _STKEND, _RAMTOP = 0x5C5B, 0x5C61, 0x5C63, 0x5C65, 0x5CB2
_SPECTRUM_REPORT = 0x0013
_NEW_KEY = 0x20  # in FLAGS
_MESSAGE_SHOWING = 0x20  # in TV_FLAG
EDIT, _DOWN, ENTER = 0x07, 0x0A, 0x0D
_STACK_BYTES = 120  # and the margin that the ROM keeps below it


class _SpectrumEditor(Editor):
    line_taken: Landmark  # ENTER has ended the editing
    line_checked: Landmark
    line_running: Landmark

    def room_bytes(self) -> int:
        return self.word(_RAMTOP) - self.word(self.areas.edit_line_pointer) - _STACK_BYTES

    def submit(self, line: bytes, is_direct: bool) -> bool:
        self._give_key(ENTER)
        self.run_to(self.line_taken)
        self._replace_edit_line(line)
        self.run_to(self.line_checked)
        if self.board.memory[self.areas.error_number] != NO_ERROR:
            self.board.memory[self.areas.error_number] = NO_ERROR
            self._replace_edit_line(b"")
            return False
        if is_direct:
            self.run_to(self.line_running)
        return True

    def _give_key(self, code: int) -> None:
        """As the keyboard interrupt does. With no key really down, none reaches the program."""
        self.board.memory[_LAST_K] = code
        self.board.memory[_FLAGS] |= _NEW_KEY

    def _replace_edit_line(self, line: bytes) -> None:
        end = self.write_edit_line(line + b"\x0d\x80")
        self.set_words(end, _WORKSP, _STKBOT, _STKEND)
        self.set_words(end - 2, _K_CUR)


class Editor48(_SpectrumEditor):
    """Also in the 16K and the TC2048, and in 48 BASIC on the 128K family."""

    dialect = DIALECTS["48k"]
    key_waits = (Landmark(0x10B0, "fdcb016ec8"),)
    line_taken = Landmark(0x12B4, "cd171b")
    line_checked = Landmark(0x12B7, "fdcb007e")
    line_running = Landmark(0x1300, "cd8a1b")
    editor_error_address = 0x107F

    def waiting(self) -> Waiting:
        # While the editor runs, ERR_SP points to its error handler, then the old ERR_SP, then
        # its caller: the main loop, or INPUT.
        frame = self.word(_ERR_SP)
        handler, caller = self.word(frame), self.word(frame + 4)
        if (handler, caller) != (self.editor_error_address, self.line_taken.address):
            return Waiting.PROGRAM
        # The copyright message shows as a report does, but only a report sets NSPPC.
        memory = self.board.memory
        has_report = memory[_TV_FLAG] & _MESSAGE_SHOWING and memory[_NSPPC] == 0xFF
        return Waiting.REPORT if has_report else Waiting.PROMPT

    def harmful_codes(self, line: bytes) -> set[int]:
        """The lister would take a late number marker's five bytes from beyond the line's end."""
        return {code for code in line[-NUMBER_BYTES:] if code == self.dialect.number_marker}

    def report(self) -> tuple[str, str]:
        # SPECTRUM takes its report from a ROM byte that means OK, except in the +3's ROM.
        if self.board.memory[self.areas.error_number] == self.board.memory[_SPECTRUM_REPORT]:
            return self.dialect.report(0)
        return super().report()


KEY_LOOP = "cb6e28fc"
_EDITOR_FLAGS, _MENU_INDEX, EDITOR_MODE, _MENU_TEXT = 0xEC0D, 0xEC0C, 0xEC0E, 0xF6EC  # in bank 7
_IN_MENU, _LINE_ALTERED = 0x02, 0x08
_CALCULATOR = 4  # a mode
_EDITOR_SP = 0x5BFB  # while its main loop waits for a key
_MOST_MENU_KEYS = 20


class Editor128(_SpectrumEditor):
    dialect = DIALECTS["128k"]
    # At a report, and while editing.
    key_waits: tuple[Landmark, ...] = (Landmark(0x25E3, KEY_LOOP), Landmark(0x3683, KEY_LOOP))
    line_taken = Landmark(0x026B, "21665bcbc6")
    line_checked = Landmark(0x02BA, "fdcb007e")
    line_running = Landmark(0x031E, "c3")
    flags_address = _EDITOR_FLAGS

    @property
    def is_line_altered(self) -> bool:
        return bool(self.board.bank(7)[self.flags_address & 0x3FFF] & _LINE_ALTERED)

    def waiting(self) -> Waiting:
        if self.key_waits[0].is_reached(self.board):
            return Waiting.REPORT
        # The +3 asks "Retry, Ignore or Cancel?" with the same routine.
        return Waiting.PROMPT if self.board.cpu.sp == _EDITOR_SP else Waiting.PROGRAM

    def harmful_codes(self, line: bytes) -> set[int]:
        return set(line) & {0x16, 0x17}  # listing an AT or TAB control can reset the machine

    def submit(self, line: bytes, is_direct: bool) -> bool:
        self._open_basic()
        # ENTER acts only on a line that was altered. The editor then lists the program afresh.
        self._press(ord(" "))
        return super().submit(line, is_direct)

    def _open_basic(self) -> None:
        """Go from a report, a menu or the calculator to the BASIC editor."""
        memory = self.board.memory
        for _ in range(_MOST_MENU_KEYS):
            if self.waiting() is Waiting.REPORT:
                self._press(0)  # a code that the editor ignores
            elif memory[_EDITOR_FLAGS] & _IN_MENU:
                self._press(ENTER if memory[_MENU_INDEX] == self._way_to_basic() else _DOWN)
            elif memory[EDITOR_MODE] == _CALCULATOR:
                self._press(EDIT)
            else:
                return
        raise Timeout("The menus do not lead to BASIC. Reset the machine.")

    def _way_to_basic(self) -> int:
        """The menu's first BASIC item; in the calculator's menu, Exit."""
        text = self.read(self.word(_MENU_TEXT), 100)
        items = messages_in(text[1:])[1 : text[0]]  # after their count and the title
        return next((index for index, item in enumerate(items) if "BASIC" in item), len(items) - 1)

    def _press(self, code: int) -> None:
        self._give_key(code)
        while self.board.memory[_FLAGS] & _NEW_KEY:
            self.board.step()
            self.run_to(self.key_waits[-1])


def messages_in(data: bytes) -> list[str]:
    """The ROMs end each message by setting bit 7 of its last character."""
    found = re.findall(rb"[^\x80-\xff]*[\x80-\xff]", data)
    return [bytes(code & 0x7F for code in message).decode() for message in found]
