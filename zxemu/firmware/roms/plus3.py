"""The ROMs of the +2A and +3: an editor, the syntax checker, +3DOS and 48 BASIC."""

from zxemu.firmware.editors.spectrum import EDITOR_MODE, KEY_LOOP, Editor48, Editor128, messages_in
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.record import DiskFallback, Loading
from zxemu.firmware.roms.sinclair48 import SINCLAIR_48
from zxemu.firmware.roms.sinclair128 import SINCLAIR_128


class EditorPlus3(Editor128):
    key_waits = (Landmark(0x0693, KEY_LOOP), Landmark(0x1875, KEY_LOOP))
    line_taken = Landmark(0x24F0, "fd3600ff")
    line_checked = Landmark(0x2560, "fdcb007e")
    line_running = Landmark(0x25C8, "c34810")

    _FIRST_DISK_REPORT, _DRIVE_NOT_READY = 0x2C, 0x3E
    _LOADER_MODE, _LOAD_DRIVE = 0xFF, 0x5B79
    _SYNTAX_ROM, _MESSAGES = 0x4000, 0x2705 - 2 * 0x1D  # a table of addresses, by report number

    def report(self) -> tuple[str, str]:
        """A disk report has no code, so its number serves."""
        number = (self.board.memory[self.areas.error_number] + 1) & 0xFF
        if number == self._DRIVE_NOT_READY and self._has_loader_turned_to_tape():
            return self.dialect.report(0)  # it does so without clearing its error
        if number < self._FIRST_DISK_REPORT:
            return super().report()
        rom = self.board.rom[self._SYNTAX_ROM :]
        start = int.from_bytes(rom[self._MESSAGES + 2 * number :][:2], "little")
        return str(number), next(iter(messages_in(rom[start : start + 40])), "Unknown report")

    def _has_loader_turned_to_tape(self) -> bool:
        memory = self.board.memory
        return memory[EDITOR_MODE] == self._LOADER_MODE and memory[self._LOAD_DRIVE] == ord("T")


_FALLBACK = DiskFallback(Landmark(0x0556, "140815f3"), "Drive not ready", 'cls:load"t:":load""')

PLUS_3 = SINCLAIR_128._replace(
    roms=("plus3-0", "plus3-1", "plus3-2", "plus3-3"),
    font=SINCLAIR_48.font._replace(offset=0xFD00),
    editors=(EditorPlus3, Editor48),
    loading=Loading("", command_prefix='LOAD "t:": ', disk_fallback=_FALLBACK),
    program_ends=(*SINCLAIR_48.program_ends, Landmark(0x25CB, "ed7bb25c33")),
)
