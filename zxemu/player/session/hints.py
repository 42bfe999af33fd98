"""Noticing a program that has loaded and not started."""

from zxemu.errors import ZxError
from zxemu.firmware.basic import stored_program
from zxemu.firmware.typist import key_reader
from zxemu.machine.machine import Machine, board_of

_FRAMES_BETWEEN_LOOKS = 25
_PROMPT_SECONDS = 0.2
_HOW_TO_RUN = "Press R for RUN, then Enter."
_HOW_TO_RUN_FROM_THE_MENU = "Press Space, choose BASIC from the menu, type RUN and press Enter."


class RunHint:
    """Watches a new game until its ROM first waits for a key."""

    def __init__(self, machine: Machine) -> None:
        self._is_watching = machine.tape.file is not None
        self._frames = 0

    def after_frame(self, machine: Machine) -> str | None:
        self._frames += 1
        if not self._is_watching or self._frames % _FRAMES_BETWEEN_LOOKS:
            return None
        board = board_of(machine)
        if not key_reader(board).is_waiting:
            return None
        self._is_watching = False
        if not _is_unstarted(machine):
            return None
        has_menu = board.model.dialect == "128k" and machine.paging.rom == 0
        how = _HOW_TO_RUN_FROM_THE_MENU if has_menu else _HOW_TO_RUN
        return f"The program has loaded, but does not start by itself. {how}"


def _is_unstarted(machine: Machine) -> bool:
    program, _ = stored_program(board_of(machine)) or (b"", b"")
    if not program or machine.basic.line:
        return False
    try:
        machine.fork().basic.wait_for_prompt(_PROMPT_SECONDS)
    except ZxError:  # it is the program that waits for a key
        return False
    return True
