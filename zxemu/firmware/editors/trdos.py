"""TR-DOS's prompt, which borrows 48 BASIC's editor."""

from zxemu.firmware.editors.spectrum import Editor48
from zxemu.firmware.landmarks import run_to_landmark

RUN, CAT = b"\xf7", b"\xcf"  # its commands are BASIC's keywords

_ENTER = 0x0D
_LONGEST_START_SECONDS = 30


class TrDosPrompt(Editor48):
    def command(self, line: bytes) -> bool:
        """Wait for the prompt, and leave a command about to run. False if no prompt came."""
        deadline = self.board.tstates + _LONGEST_START_SECONDS * self.board.z.clock_hz
        if not run_to_landmark(self.board, self.key_waits, deadline):
            return False
        self._replace_edit_line(line)
        self._give_key(_ENTER)
        return True
