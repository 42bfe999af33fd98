"""A machine's record and compiled code, and what each family must know how to do with them."""

import copy
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar

import numpy as np

from zxemu.board.options import Options
from zxemu.core.build.native import library
from zxemu.core.records import Array
from zxemu.core.z80.state import NEVER
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import Model, Paging

if TYPE_CHECKING:
    from zxemu.board.glyphs import Cells
    from zxemu.core.systems.spectrum.state import Spectrum
    from zxemu.core.systems.zx8x.state import Zx8x

State = TypeVar("State", "Spectrum", "Zx8x")

# Python sees Ctrl-C only between calls of the core.
LONGEST_CALL_TSTATES = 50_000_000

PAPER_LEFT_PIXELS = 48
PICTURE_WIDTH_PIXELS = 352


class Hardware(ABC, Generic[State]):
    z: State
    slot_bits: int  # the low bits of an address, which lie within a slot

    def __init__(self, spec: Model, rom: bytes, options: Options, z: State) -> None:
        self.spec, self.rom, self.options, self.z = spec, rom, options, z
        self.library = library(spec.family.name)
        z.clock_hz = spec.clock_hz
        self.plug_printer(options.printer)
        z.keys_polled_at = -NEVER
        for trap in z.traps:
            trap.pc = -1

    def plug_printer(self, is_fitted: bool) -> None:
        """The ZX Printer decodes A2 alone, and the TS2040 A7 as well."""
        self.z.printer.port_mask = is_fitted * (0x84 if self.spec.paging == Paging.TIMEX else 0x04)

    def fork(self) -> Self:
        twin = copy.copy(self)
        twin.z = self.z.copy()
        return twin

    def read(self, addresses: Any) -> Any:
        """The byte at an address, or an array of those at an array of them."""
        return self.z.memory[self.z.read_offsets[addresses >> self.slot_bits] + addresses]

    def read_bytes(self, address: int, length: int) -> bytes:
        return bytes(self.read(np.arange(address, address + length) & 0xFFFF))

    def read_word(self, address: int) -> int:
        return int(self.read(address & 0xFFFF)) | int(self.read((address + 1) & 0xFFFF)) << 8

    def write(self, addresses: Array, values: Array) -> None:
        self.z.memory[self.z.write_offsets[addresses >> self.slot_bits] + addresses] = values

    def write_bytes(self, address: int, data: bytes) -> None:
        addresses = np.arange(address, address + len(data)) & 0xFFFF
        self.write(addresses, np.frombuffer(data, np.uint8))

    def reset(self) -> None:
        """What the reset button does. RAM keeps its contents, and time goes on."""
        self.z.reset_cpu()
        self.z.printer.running = self.z.printer.stylus = 0

    @property
    @abstractmethod
    def frame_tstates(self) -> int: ...

    @abstractmethod
    def set_frame_tstates(self, tstates: int) -> None: ...

    @property
    def is_synced(self) -> bool:
        """Whether the last frame was a steady picture."""
        return True

    @abstractmethod
    def picture(self) -> Array:
        """The last whole frame, as palette indices."""

    @abstractmethod
    def sound(self) -> Array:
        """The last whole frame's samples."""

    @abstractmethod
    def cells(self) -> "Cells":
        """The character cells that a viewer sees."""

    @abstractmethod
    def rom_font(self) -> dict[int, str]:
        """The character for each glyph in the ROM."""

    def font(self) -> dict[int, str]:
        return self.rom_font()

    @abstractmethod
    def capture(self, snapshot: Snapshot) -> None:
        """Fill in the memory and the ports."""

    @abstractmethod
    def restore(self, snapshot: Snapshot) -> None:
        """Take the memory and the ports, into hardware that has just been built."""
