"""Add-ons that give a ZX80 or ZX81 RAM for pixels, characters or colours."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from zxemu.board.device import Device
from zxemu.board.families.zx8x import Zx8xBoard
from zxemu.board.sections import Field, Section, require
from zxemu.board.wires import Wire
from zxemu.core.records import Array
from zxemu.core.systems.zx8x import chroma, state
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.packing import pack_array, unpack_array
from zxemu.models import Model

_FONT_BYTES = 0x200
_CHROMA_PORT = 0x7FEF


class _RamBoard(Device[Zx8xBoard]):
    addresses: ClassVar[range]

    def __init__(self, board: Zx8xBoard) -> None:
        super().__init__(board)
        board.add_ram(self.addresses, self.addresses.start)

    @classmethod
    def is_addon_for(cls, model: Model) -> bool:
        return model.sync_circuit is not None

    @property
    def ram(self) -> Array:
        return self.board.store[self.addresses.start : self.addresses.stop]

    def save(self) -> Section:
        return super().save() | {"ram": pack_array(self.ram)}

    def load(self, section: Section) -> None:
        super().load(section)
        ram = unpack_array(section["ram"], np.uint8, len(self.ram))
        require(len(ram) == len(self.ram), "its RAM is cut short")
        self.ram[:] = ram


class LowRam(_RamBoard):
    """8K in place of the ROM's mirror. It does not decode A15."""

    name = "lowram"
    addresses = range(state.LOW_RAM_START, state.RAM_START)

    def __init__(self, board: Zx8xBoard) -> None:
        super().__init__(board)
        board.add_ram(range(0xA000, 0xC000), self.addresses.start)


class Chr128(LowRam):
    """The same on the ROM's side of the bus. With I odd, inverse characters have their own rows."""

    name = "chr128"

    def __init__(self, board: Zx8xBoard) -> None:
        super().__init__(board)
        board.z.has_chr128 = 1


class QsCharacters(_RamBoard):
    """Quicksilva's 128 characters. It starts with the ROM's, so its switch can always be on."""

    name = "qs-chars"
    addresses = range(state.QS_FONT_START, state.QS_FONT_START + 2 * _FONT_BYTES)

    def __init__(self, board: Zx8xBoard) -> None:
        super().__init__(board)
        board.z.has_qs_font = 1
        self.ram[:] = np.frombuffer(board.rom[-_FONT_BYTES:] * 2, np.uint8)


class Chroma(_RamBoard):
    name = "chroma"
    addresses = range(state.COLOUR_RAM_START, 0x10000)
    layout = {"mode": Field("chroma_mode", (0, 0x3F))}

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, chroma.write_chroma_mode, 0xFFFF, _CHROMA_PORT)
        yield Wire(Phase.READ, chroma.read_chroma_presence, 0xFFFF, _CHROMA_PORT)

    def reset(self) -> None:
        self.board.z.chroma_mode = 0
        self._show_border()

    def load(self, section: Section) -> None:
        super().load(section)
        self._show_border()

    def _show_border(self) -> None:
        z = self.board.z
        z.television.border_pixels = chroma.border_pixel(z.chroma_mode) * 0x101
