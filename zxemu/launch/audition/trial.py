"""Running a loaded board for a few seconds, and watching for the ways in which programs die."""

import zlib
from contextlib import suppress

from zxemu.basic import DIALECTS, split_lines
from zxemu.basic.areas import AREAS
from zxemu.basic.reports import NOT_ERRORS
from zxemu.board.board import Board
from zxemu.board.devices.deck import Deck
from zxemu.errors import ZxError
from zxemu.firmware.basic import Basic, stored_program
from zxemu.firmware.keys import layout
from zxemu.firmware.known import firmware_of

_LOOKS_PER_SECOND = 2
_MOST_ACCESSES_HEARD = 64  # each is a call into Python
_GLANCE_SECONDS = 0.02


class Trial:
    """All is counted in emulated time, so it ends the same way on every run."""

    most_loading_seconds = 8  # a loader that needs real pulses is not followed to its end

    def __init__(self, board: Board) -> None:
        self.board = board
        self.fault = ""  # as in "it resets"
        self.has_ended = False  # with a report that is no error
        self.pictures: list[int] = []  # a CRC for each look
        self._start = board.tstates
        self._ends = firmware_of(board).program_ends
        self._goals = {0, *(end.address for end in self._ends)}

    @property
    def blocks_read(self) -> int:
        return self.board.device(Deck).position.block

    @property
    def has_read_keys(self) -> bool:
        return bool(self.board.z.keys_polled_at > self._start + self.board.z.clock_hz // 10)

    @property
    def is_moving(self) -> bool:
        return len(set(self.pictures[-2 * _LOOKS_PER_SECOND :])) > 1

    def run(self, seconds: int) -> None:
        """Until the program stops, or for this long after the tape last moved."""
        board, looks_left = self.board, seconds * _LOOKS_PER_SECOND
        for _ in range((seconds + self.most_loading_seconds) * _LOOKS_PER_SECOND):
            blocks_read = self.blocks_read
            self._run_to(board.tstates + board.z.clock_hz // _LOOKS_PER_SECOND)
            self._look()
            is_loading = self.blocks_read != blocks_read or board.z.deck.playing
            looks_left = seconds * _LOOKS_PER_SECOND if is_loading else looks_left - 1
            if self.fault or self.has_ended or not looks_left:
                break

    def listen(self, port: int, mask: int, to_reads: bool = False) -> list[int]:
        """A list that gathers the first values that are written there, and a 0 for each read."""
        values: list[int] = []

        def hear(_port: int, value: int = 0) -> None:
            values.append(value)
            if len(values) == _MOST_ACCESSES_HEARD:
                handle.remove()

        read = hear if to_reads else None
        handle = self.board.user_ports.add(port, mask, read, hear, is_passive=True)
        return values

    def is_wiped(self) -> bool:
        """Whether BASIC is at its prompt with no program, as after NEW."""
        stored = stored_program(self.board)
        if self.has_ended or not stored or split_lines(stored[0], DIALECTS[self._dialect]):
            return False
        with suppress(ZxError):
            Basic(self.board.fork()).wait_for_prompt(_GLANCE_SECONDS)
            return True
        return False

    @property
    def _dialect(self) -> str:
        return self.board.model.dialect

    def _run_to(self, deadline: int) -> None:
        while not (self.fault or self.has_ended):
            if not self.board.run(deadline, addresses=self._goals):
                break
            self._arrive(self.board.z.pc)

    def _tap(self, key: str) -> None:
        z = self.board.z
        z.keys[:] = layout(self._dialect).matrix([key])
        self._run_to(self.board.tstates + z.clock_hz // 10)
        z.keys[:] = 0

    def _arrive(self, address: int) -> None:
        board = self.board
        if address == 0 and board.read_locations(0) != board.write_locations(0):
            self.fault = "resets"
        elif any(end.is_reached(board) for end in self._ends):
            self._hear_report()

    def _hear_report(self) -> None:
        number = (self.board.memory[AREAS[self._dialect].error_number] + 1) & 0xFF
        code, message = DIALECTS[self._dialect].report(number)
        if code in NOT_ERRORS:
            self.has_ended = True
        else:
            self.fault = f'stops with "{code} {message}"'

    def _look(self) -> None:
        self.pictures.append(zlib.crc32(self.board.picture().tobytes()))
