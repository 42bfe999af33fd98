"""A machine's memory as DeZog sees it: slots of addresses, each with a numbered bank in it.

DeZog has a plan for each type of machine. But whatever the type, it loads a snapshot as if into a
Next, which has eight slots and banks of 8K. No request means something in both, so both are taken.
"""

from enum import IntEnum

import numpy as np

from zxemu.board.banking import is_next, paged_bank
from zxemu.board.board import Board
from zxemu.board.families.next import NextBoard
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.core.systems.next.paging import CONMEM
from zxemu.core.systems.next.registers import FIRST_MMU
from zxemu.errors import UsageError
from zxemu.formats.snapshot.contents import BANK_BYTES
from zxemu.models import Paging

_RAM = 1  # all that of a machine that cannot page, whose ROM is bank 0
_EDITOR_ROM, _BASIC_ROM = 8, 9  # a 128K's, whose RAM banks keep their own numbers
_NEXT_BANK_BYTES, _NEXT_SLOTS, _NEXT_ROMS = 0x2000, 8, (0xFE, 0xFF)
_RAM_BITS, _ROM_BIT = 0x07, 0x10  # in port 7FFD
_HIGH_ROM_BIT = 0x04  # in an Amstrad's port 1FFD


class MachineType(IntEnum):
    ZX16K = 1
    ZX48K = 2
    ZX128K = 3
    ZXNEXT = 4


def machine_type(board: Board) -> MachineType:
    """A Timex, ZX80 or ZX81 passes for a 48K: DZRP has no number for them."""
    if is_next(board):
        return MachineType.ZXNEXT
    if 7 in board.model.banks:
        return MachineType.ZX128K
    return MachineType.ZX16K if board.model.banks == (5,) else MachineType.ZX48K


def slots(board: Board) -> bytes:
    """The bank in each slot."""
    starts = {
        MachineType.ZX16K: (0x0000, 0x4000, 0x8000),  # DeZog gives the gap a slot and a bank too
        MachineType.ZX48K: (0x0000, 0x4000),
        MachineType.ZX128K: (0x0000, 0x4000, 0x8000, 0xC000),
        MachineType.ZXNEXT: tuple(range(0, 0x10000, _NEXT_BANK_BYTES)),
    }
    return bytes(bank_at(board, start) for start in starts[machine_type(board)])


def bank_at(board: Board, address: int) -> int:
    kind = machine_type(board)
    if kind == MachineType.ZXNEXT:  # DeZog knows no DivMMC or Multiface, so they pass for the ROM
        page = paged_bank(board, address)
        return _NEXT_ROMS[address >= _NEXT_BANK_BYTES] if page is None else page
    if kind != MachineType.ZX128K:
        return min(address // BANK_BYTES, _RAM + (kind == MachineType.ZX16K))
    assert isinstance(board, SpectrumBoard)
    rom = _BASIC_ROM if board.z.port_7ffd & _ROM_BIT else _EDITOR_ROM
    ram = board.bank_at(address)
    return rom if ram is None else ram


def write_bank(board: Board, bank: int, data: bytes) -> None:
    """The data's length tells whose numbering it is."""
    model = board.model
    if len(data) == _NEXT_BANK_BYTES and model.family.has_banks:
        bank, half = divmod(bank, 2)
    elif len(data) == BANK_BYTES and machine_type(board) == MachineType.ZX128K:
        half = 0
    elif bank == _RAM and len(data) == board.ram_k << 10 <= 0xC000:
        return board.write_bytes(0x4000, data)
    else:
        raise UsageError(f"The {model.title} has no bank {bank} of {len(data)} bytes.")
    if bank not in model.banks:
        cure = " Start zxemu with --model 128k." if bank < 8 else ""
        raise UsageError(f"The {model.title} has no RAM bank {bank}.{cure}")
    start = board.bank_locations(bank).start + half * _NEXT_BANK_BYTES
    board.write_at(np.arange(start, start + len(data)), np.frombuffer(data, np.uint8))


def set_slot(board: Board, slot: int, bank: int) -> bool:
    """Page as a program could, but in spite of the lock. Returns whether the bank is there now."""
    if isinstance(board, NextBoard):
        return _set_mmu(board, slot, bank)
    if isinstance(board, SpectrumBoard) and machine_type(board) == MachineType.ZX128K:
        z = board.z
        if slot == 0 and bank in (_EDITOR_ROM, _BASIC_ROM, *_NEXT_ROMS):
            is_basic = bank != _EDITOR_ROM
            z.port_7ffd = z.port_7ffd & ~_ROM_BIT | is_basic * _ROM_BIT
            if board.model.paging == Paging.AMSTRAD:
                z.port_1ffd = is_basic * _HIGH_ROM_BIT
            if bank in _NEXT_ROMS:  # a snapshot is being loaded: the last program's choices go
                z.port_7ffd &= _RAM_BITS | _ROM_BIT
        elif slot == 3 and bank < 8:
            z.port_7ffd = z.port_7ffd & ~_RAM_BITS | bank
        elif slot in (6, 7) and bank < 16 and bank % 2 == slot % 2:
            z.port_7ffd = z.port_7ffd & ~_RAM_BITS | bank // 2
        board.map_memory()
    return slots(board)[slot : slot + 1] == bytes([bank]) or _is_in_next_slot(board, slot, bank)


def _set_mmu(board: NextBoard, slot: int, bank: int) -> bool:
    z, is_rom = board.z, bank in _NEXT_ROMS
    if slot >= (2 if is_rom else _NEXT_SLOTS) or not (is_rom or bank // 2 in board.model.banks):
        return False
    if is_rom and slot == 0:  # a program is being loaded, and will expect 48 BASIC's
        z.port_7ffd, z.port_1ffd = z.port_7ffd & _RAM_BITS | _ROM_BIT, _HIGH_ROM_BIT
        z.port_e3, z.is_divmmc_mapped = z.port_e3 & ~CONMEM, 0
    z.registers[FIRST_MMU + slot] = _NEXT_ROMS[1] if is_rom else bank
    board.apply_settings()
    return True


def _is_in_next_slot(board: Board, slot: int, bank: int) -> bool:
    if slot >= _NEXT_SLOTS:
        return False
    ram = board.bank_at(slot * _NEXT_BANK_BYTES)
    return bank in _NEXT_ROMS if ram is None else bank == 2 * ram + slot % 2
