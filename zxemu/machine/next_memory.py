"""A Next's memory: `zx.pages`, and the MMU in `zx.paging`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from zxemu.board.banking import bank_numbers, bank_span, paged_bank
from zxemu.board.board import Board
from zxemu.board.families.next import NextBoard
from zxemu.core.systems.next import state
from zxemu.core.systems.next.registers import FIRST_MMU, PERIPHERALS_3
from zxemu.core.systems.next.state import PAGE_BYTES
from zxemu.errors import UsageError
from zxemu.machine.banks import Banks, Paging, check_has_bank
from zxemu.machine.next_registers import NextRegisters

_UNLOCKED = 0x80  # in NextReg 08
_ROM_PAGES = range(state.ROM_PAGE, state.DIVMMC_ROM_PAGE)
_PAGE_NAMES = {
    range(state.RAM_PAGES): "page {page}",
    _ROM_PAGES: "ROM {bank}",
    range(state.DIVMMC_ROM_PAGE, state.MULTIFACE_PAGE): "DivMMC ROM",
    range(state.MULTIFACE_PAGE, state.ALTERNATE_ROM_PAGE): "Multiface",
    range(state.ALTERNATE_ROM_PAGE, state.DIVMMC_RAM_PAGE): "alternate ROM {bank}",
    range(state.DIVMMC_RAM_PAGE, state.EMPTY_PAGE): "DivMMC RAM {page}",
}


def as_next(board: Board, wanted: str) -> NextBoard:
    if not isinstance(board, NextBoard):
        raise UsageError(f"The {board.model.title} has no {wanted}. Only a Next has.")
    return board


class Pages(Banks):
    """RAM in the MMU's 8K pages. Bank n is pages 2n and 2n + 1."""

    _noun = "page"

    def __init__(self, board: Board) -> None:
        super().__init__(as_next(board, "8K pages"))

    def _numbers(self) -> Sequence[int]:
        return bank_numbers(self._board)

    def _locations(self, bank: int) -> range:
        return bank_span(self._board, bank)


class NextPaging(Paging):
    def __init__(self, board: Board) -> None:
        self._board = self._next = as_next(board, "MMU")
        self._z = self._next.z

    @property
    def rom(self) -> int | None:
        """None while anything else is in its place, even the alternate ROM."""
        page = self._page_in(0)
        return (page - _ROM_PAGES.start) // 2 if page in _ROM_PAGES else None

    @property
    def locked(self) -> bool:
        """That stops only the 128K's ports, and not the MMU."""
        return not self._next.read_register(PERIPHERALS_3) & _UNLOCKED

    @property
    def mmu(self) -> tuple[int, ...]:
        """The page that each slot has been given, or 255 for the ROM."""
        return tuple(self._next.z.registers[FIRST_MMU : FIRST_MMU + 8].tolist())

    @property
    def slots(self) -> tuple[str, ...]:
        """What the CPU reads in each, in words. DivMMC and others may cover the MMU's choice."""
        return tuple(_page_name(self._page_in(slot)) for slot in range(8))

    def __repr__(self) -> str:
        return f"{super().__repr__().removesuffix('>')} mmu={self.mmu}>"

    def _page_in(self, slot: int) -> int:
        return int(self._board.read_locations(slot * PAGE_BYTES)) // PAGE_BYTES


def _page_name(page: int) -> str:
    for pages, name in _PAGE_NAMES.items():
        if page in pages:
            return name.format(page=page - pages.start, bank=(page - pages.start) // 2)
    return "nothing"


@contextmanager
def page_mapped(board: Board, address: int, page: int) -> Iterator[None]:
    """In that address's slot. After an exception it stays there."""
    check_has_bank(board, page)
    registers, number = NextRegisters(board), FIRST_MMU + address // PAGE_BYTES
    before, registers[number] = registers[number], page
    if paged_bank(board, address) != page:
        cover, registers[number] = NextPaging(board).slots[address // PAGE_BYTES], before
        raise UsageError(f"Page {page} cannot be paged in at 0x{address:04X}: {cover} covers it.")
    yield
    registers[number] = before
