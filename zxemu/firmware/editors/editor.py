"""What all the ROMs' line editors have in common, as `Basic` drives them.

A line is not typed key by key, which would take seconds and could not give every byte. It is put in
the edit buffer at the moment when ENTER takes effect, and the ROM checks, stores or runs it.
"""

from abc import ABC, abstractmethod
from enum import Enum, auto

from zxemu.basic import Dialect
from zxemu.basic.areas import AREAS
from zxemu.board.board import Board
from zxemu.errors import Timeout
from zxemu.firmware.landmarks import Landmark, run_to_landmark

NO_ERROR = 0xFF  # in ERR_NR

_STEP_SECONDS = 300  # far more than the ROM takes over any part of entering a line


class Waiting(Enum):
    """Why the ROM is waiting for a key."""

    PROMPT = auto()
    REPORT = auto()  # the prompt too, with a report showing
    PROGRAM = auto()  # INPUT, "scroll?" and the like


class Editor(ABC):
    dialect: Dialect
    key_waits: tuple[Landmark, ...]

    def __init__(self, board: Board) -> None:
        self.board = board
        self.areas = AREAS[self.dialect.name]

    @abstractmethod
    def waiting(self) -> Waiting | None:
        """At one of `key_waits`: what the key is for, or None if none is wanted after all."""

    @abstractmethod
    def room_bytes(self) -> int:
        """At the prompt: the free memory."""

    @abstractmethod
    def submit(self, line: bytes, is_direct: bool) -> bool:
        """From the prompt: give the ROM a line, and say whether it passes the syntax check.

        A direct command is left just about to run. A refused line is taken away again.
        """

    def can_read(self, text: str) -> bool:
        """Whether it takes this by `submit_text`, since it knows keywords that zxemu does not."""
        return False

    def submit_text(self, text: str, is_direct: bool) -> bool:
        """As `submit`, but the ROM finds the keywords."""
        raise NotImplementedError

    def harmful_codes(self, line: bytes) -> set[int]:
        """The bytes in a line that no key gives, and that would crash this editor."""
        return set()

    def report(self) -> tuple[str, str]:
        """The code and message of the report that is showing. Only the screen has an empty one."""
        return self.dialect.report(self.board.memory[self.areas.error_number] + 1)

    def run_to(self, *landmarks: Landmark) -> Landmark:
        deadline = self.board.tstates + _STEP_SECONDS * self.board.z.clock_hz
        if reached := run_to_landmark(self.board, landmarks, deadline):
            return reached
        raise Timeout("The ROM's editor stopped answering. Reset the machine.")

    def read(self, address: int, length: int) -> bytes:
        return self.board.read_bytes(address, length)

    def word(self, address: int) -> int:
        return self.board.read_word(address)

    def set_words(self, value: int, *addresses: int) -> None:
        for address in addresses:
            self.board.memory[address : address + 2] = value.to_bytes(2, "little")

    def write_edit_line(self, data: bytes) -> int:
        """Returns the address after it."""
        start = self.word(self.areas.edit_line_pointer)
        self.board.memory[start : start + len(data)] = data
        return start + len(data)
