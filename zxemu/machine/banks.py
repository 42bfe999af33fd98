"""`zx.banks`, `zx.paging` and `zx.ay`: what the CPU cannot see at once."""

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from zxemu.board.banking import bank_noun, bank_numbers, listed
from zxemu.board.board import Board
from zxemu.board.devices.ay import Ay, ZonX
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.board.memory import Bytes
from zxemu.core.records import Array
from zxemu.core.sound.state import Generators
from zxemu.core.systems.spectrum.state import LOCKED
from zxemu.errors import UsageError
from zxemu.models import NEXT
from zxemu.symbols import BankedAddress

if TYPE_CHECKING:
    from zxemu.core.systems.next.state import Next
    from zxemu.core.systems.spectrum.state import Spectrum

_SHADOW_SCREEN, _ALL_RAM = 0x08, 0x01  # in ports 7FFD and 1FFD
_BANK_BITS, _PAGED_ADDRESS = 0x07, 0xC000
# The 128K ROMs switch at each interrupt, by a routine in RAM that sends BANKM to port 7FFD.
_SWAP, _SWAP_CODE, _BANKM = 0x5B00, bytes.fromhex("F5 C5 01 FD 7F"), 0x5B5C


class NoSuchBank(UsageError, KeyError, IndexError):
    __str__ = UsageError.__str__


def check_has_bank(board: Board, bank: int) -> None:
    """As symbols number them."""
    _check_is_among(board, bank, bank_numbers(board), bank_noun(board))


def _check_is_among(board: Board, number: int, numbers: Sequence[int], noun: str) -> None:
    if not hasattr(number, "__index__") or number not in numbers:
        title, have = board.model.title, listed(numbers)
        raise NoSuchBank(f"The {title} has no RAM {noun} {number!r}. It has: {have}.")


class Banks(Mapping[int, Bytes]):
    """RAM by the 128K's bank numbers, paged in or not. A ZX80's or ZX81's is all bank 0."""

    _noun = "bank"

    def __init__(self, board: Board) -> None:
        self._board = board

    def __getitem__(self, bank: int) -> Bytes:
        board = self._board
        _check_is_among(board, bank, self._numbers(), self._noun)
        locations = self._locations(int(bank))

        def read(offsets: Any) -> Any:
            return board.store[locations.start + offsets]

        def write(offsets: Array, values: Array) -> None:
            board.write_at(locations.start + offsets, values)

        return Bytes(len(locations), read, write)

    def __iter__(self) -> Iterator[int]:
        return iter(self._numbers())

    def __len__(self) -> int:
        return len(self._numbers())

    def _numbers(self) -> Sequence[int]:
        return sorted(self._board.model.banks)

    def _locations(self, bank: int) -> range:
        return self._board.bank_locations(bank)


class Paging:
    """A Spectrum that cannot page is like a 128K that is locked."""

    _board: Board
    _z: "Spectrum | Next"

    def __init__(self, board: Board) -> None:
        if not isinstance(board, SpectrumBoard):
            raise UsageError(f"The {board.model.title} has no paging.")
        self._board, self._z = board, board.z

    @property
    def rom(self) -> int | None:
        """None while RAM is in its place."""
        z = self._z
        return None if z.port_1ffd & _ALL_RAM else z.port_1ffd >> 1 & 2 | z.port_7ffd >> 4 & 1

    @property
    def ram(self) -> int | None:
        """The bank at C000. None if there is no RAM there, or a cartridge's."""
        return self._board.bank_at(0xC000)

    @property
    def screen(self) -> int:
        return 7 if self._z.port_7ffd & _SHADOW_SCREEN else 5

    @property
    def locked(self) -> bool:
        return bool(self._z.port_7ffd & LOCKED) or 7 not in self._board.model.banks

    def __repr__(self) -> str:
        return f"<paging rom={self.rom} ram={self.ram} screen={self.screen} locked={self.locked}>"


def page_in(board: Board, place: BankedAddress, despite_lock: bool = False) -> None:
    """Bring the bank to C000 in no time, as a program that keeps the ROM informed would."""
    assert place.bank is not None
    check_has_bank(board, place.bank)
    problem = f"Bank {place.bank} cannot be paged in at 0x{place.address:04X}"
    if not isinstance(board, SpectrumBoard) or 7 not in board.model.banks:
        raise UsageError(f"{problem} on a {board.model.title}.")
    if place.address < _PAGED_ADDRESS:
        raise UsageError(f"{problem}: banks are paged in at 0xC000.")
    z = board.z
    if not despite_lock and (z.port_7ffd & LOCKED or z.port_1ffd & _ALL_RAM):
        cause = "the paging is locked" if z.port_7ffd & LOCKED else "an all-RAM layout is in use"
        raise UsageError(f"{problem}: {cause}.")
    z.port_7ffd = z.port_7ffd & ~_BANK_BITS | place.bank
    board.map_memory()
    if board.read_bytes(_SWAP, len(_SWAP_CODE)) == _SWAP_CODE:
        board.memory[_BANKM] = board.memory[_BANKM] & ~_BANK_BITS | place.bank


class SoundChip:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._chip()

    def _chip(self) -> Generators:
        if self._board.model.family == NEXT:
            from zxemu.board.devices.next.sound import SoundSources

            return self._board.device(SoundSources).state.chips[0]
        if chip := self._board.find(Ay) or self._board.find(ZonX):
            return chip.state.generators
        model = self._board.model
        cure = f' Plug one in with addons=["{(Ay if model.ula else ZonX).name}"].'
        raise UsageError(f"This {model.title} has no sound chip.{cure}")

    @property
    def registers(self) -> bytes:
        """All 16, as they are now. Of a Next's three chips, the first's."""
        return bytes(self._chip().registers)
