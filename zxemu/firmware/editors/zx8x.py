"""The editors of the ZX80 and the ZX81. Both wait for a key by making the picture."""

import re

from zxemu.basic import DIALECTS
from zxemu.basic.images import ZX80_UNSHOWABLE_CODES
from zxemu.firmware.editors.editor import Editor, Waiting
from zxemu.firmware.landmarks import Landmark

_D_FILE = 0x400C
_IN_INPUT = 0x20  # in FLAGX
_STACK_BYTES = 60  # and the margin that the ROM keeps below it


class _Zx8xEditor(Editor):
    def room_bytes(self) -> int:
        return self.board.cpu.sp - self.word(self.areas.edit_line_pointer) - _STACK_BYTES

    def _caller(self) -> int:
        return self.word(self.board.cpu.sp)


class EditorZx80(_Zx8xEditor):
    dialect = DIALECTS["zx80"]
    key_waits = (Landmark(0x0188, "c878fefe"),)  # after each frame's keyboard scan

    _P_PTR, _DF_EA, _DF_END, _X_PTR, _FLAGX = 0x4004, 0x400E, 0x4010, 0x4015, 0x4019
    _EDITING, _REPORTING = 0x0323, 0x04B7  # where the display loop returns to
    _CHECK_LINE, _TAKE_LINE, _CLEAR_LINE = 0x02F7, 0x0408, 0x0283
    _LINE_CHECKED = Landmark(0x0301, "ed5b0e40")
    _LINE_RUNNING = Landmark(0x0444, "cdbe07")

    def waiting(self) -> Waiting:
        if self._caller() == self._REPORTING:
            return Waiting.REPORT
        in_input = self.board.memory[self._FLAGX] & _IN_INPUT
        return Waiting.PROGRAM if in_input or self._caller() != self._EDITING else Waiting.PROMPT

    def harmful_codes(self, line: bytes) -> set[int]:
        return {code for code in line if code in ZX80_UNSHOWABLE_CODES}

    def submit(self, line: bytes, is_direct: bool) -> bool:
        cpu = self.board.cpu
        cpu.sp += 2  # out of the display loop, as a key would bring it
        screen = self.write_edit_line(line + b"\xb0\x76\x76") - 1  # the cursor, and an empty screen
        self.set_words(screen - 2, self._P_PTR)
        self.set_words(screen, _D_FILE)
        self.set_words(screen + 1, self._DF_EA, self._DF_END)
        cpu.pc = self._CHECK_LINE
        self.run_to(self._LINE_CHECKED)
        is_accepted = self.word(self._X_PTR) == 0
        cpu.pc = self._TAKE_LINE if is_accepted else self._CLEAR_LINE
        if is_accepted and is_direct:
            self.run_to(self._LINE_RUNNING)
        return is_accepted


class EditorZx81(_Zx8xEditor):
    dialect = DIALECTS["zx81"]
    key_waits = (Landmark(0x04CF, "cb4628fc"), Landmark(0x0241, "ed4b2540"))  # SLOW; FAST

    _STKBOT, _STKEND, _FLAGX, _CDFLAG = 0x401A, 0x401C, 0x402D, 0x403B
    _SLOW = 0x80  # in CDFLAG
    _TAKE_LINE = 0x060C
    _LINE_ACCEPTED = Landmark(0x062D, "e1cd3705")
    _LINE_REFUSED = Landmark(0x0419, "cd2a0a")
    _LINE_RUNNING = Landmark(0x0673, "cdc10c")
    _REPORT_ROW = re.compile(rb"\x76[\x1c-\x3f]\x18[\x1c-\x25]+\0*\x76+$")  # such as 0/0

    def waiting(self) -> Waiting | None:
        memory = self.board.memory
        in_slow_display = memory[self._CDFLAG] & self._SLOW
        if self._in_display() and (in_slow_display or self._caller() != self.key_waits[0].address):
            return None
        if memory[self._FLAGX] & _IN_INPUT:
            return Waiting.PROGRAM
        last_rows = self.read(max(0, self.word(self.areas.variables_pointer) - 40), 40)
        return Waiting.REPORT if self._REPORT_ROW.search(last_rows) else Waiting.PROMPT

    def harmful_codes(self, line: bytes) -> set[int]:
        return set(line) & {0x76, 0x7E, 0x7F}  # the newline, the number marker and the cursor

    def submit(self, line: bytes, is_direct: bool) -> bool:
        if self._in_display():
            self.board.cpu.sp += 2
        self._replace_edit_line(line)
        self.board.cpu.pc = self._TAKE_LINE
        if self.run_to(self._LINE_ACCEPTED, self._LINE_REFUSED) == self._LINE_REFUSED:
            self._replace_edit_line(b"")
            return False
        if is_direct:
            self.run_to(self._LINE_RUNNING)
        return True

    def _in_display(self) -> bool:
        return self.key_waits[1].is_reached(self.board)

    def _replace_edit_line(self, line: bytes) -> None:
        self.set_words(self.write_edit_line(line + b"\x7f\x76"), self._STKBOT, self._STKEND)
