"""What all the ROMs' line editors have in common, as `Basic` drives them.

A line is not typed key by key, which would take seconds and could not give every byte. It is put in
the edit buffer at the moment when ENTER takes effect, and the ROM checks, stores or runs it.
"""

from abc import ABC, abstractmethod
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from zxemu.basic import Dialect
from zxemu.basic.areas import AREAS
from zxemu.errors import Timeout

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

NO_ERROR = 0xFF  # in ERR_NR

_STEP_SECONDS = 300  # far more than the ROM takes over any part of entering a line


class Landmark(NamedTuple):
    """A place in a ROM. Its first bytes tell it from the same address in another ROM."""

    address: int
    code: str  # in hex


class Waiting(Enum):
    """Why the ROM is waiting for a key."""

    PROMPT = auto()
    REPORT = auto()  # the prompt too, with a report showing
    PROGRAM = auto()  # INPUT, "scroll?" and the like


class Editor(ABC):
    dialect: Dialect
    key_waits: tuple[Landmark, ...]

    def __init__(self, machine: "Machine") -> None:
        self.zx = machine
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

    def is_at(self, landmark: Landmark) -> bool:
        code = bytes.fromhex(landmark.code)
        address = landmark.address
        return self.zx.cpu.pc == address and self.read(address, len(code)) == code

    def run_to(self, *landmarks: Landmark) -> Landmark:
        deadline = self.zx.tstates + _STEP_SECONDS * self.zx.clock_hz
        if reached := run_to_landmark(self, landmarks, deadline):
            return reached
        raise Timeout("The ROM's editor stopped answering. Reset the machine.")

    def read(self, address: int, length: int) -> bytes:
        return bytes(self.zx.memory[address : min(address + length, 0x10000)])

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address & 0xFFFF, 2), "little")

    def set_words(self, value: int, *addresses: int) -> None:
        for address in addresses:
            self.zx.memory[address : address + 2] = value.to_bytes(2, "little")

    def write_edit_line(self, data: bytes) -> int:
        """Returns the address after it."""
        start = self.word(self.areas.edit_line_pointer)
        self.zx.memory[start : start + len(data)] = data
        return start + len(data)


def run_to_landmark(
    editor: Editor, landmarks: tuple[Landmark, ...], deadline_tstates: float
) -> Landmark | None:
    zx = editor.zx
    addresses = sorted({landmark.address for landmark in landmarks})
    while not (reached := next(filter(editor.is_at, landmarks), None)):
        if zx.tstates >= deadline_tstates:
            break
        zx.step()
        if zx.cpu.pc not in addresses:
            zx._run_to(addresses, max(0, deadline_tstates - zx.tstates) / zx.clock_hz)
    return reached
