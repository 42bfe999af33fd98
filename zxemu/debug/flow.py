"""Where code can go, judged from its instructions without running them."""

import re
from collections.abc import Callable
from typing import NamedTuple

from zxemu.board.board import Board
from zxemu.debug.disassembly import Instruction

_TRANSFER = re.compile(r"(?:CALL|RST|JP|JR|DJNZ) (?:\w+,)?\$(\w+)")
_DEAD_END = re.compile(r"RET[IN]?|J[PR] [$(].*")
_MODE_1_ENTRY = 0x38
_LONGEST_ROUTINE_INSTRUCTIONS = 3000


class Extent(NamedTuple):
    """The code that a routine reaches by running on and by jumping, but not by calling."""

    addresses: set[int]
    has_computed_jump: bool  # so it may reach anywhere


def is_call(instruction: Instruction) -> bool:
    return instruction.text.startswith(("CALL", "RST"))


def destination(instruction: Instruction) -> int | None:
    """Of a call or a jump that was decoded without names."""
    match = _TRANSFER.fullmatch(instruction.text)
    return int(match[1], 16) if match else None


def interrupt_entry(board: Board) -> int:
    """In mode 2, this takes the bus to be idle."""
    return board.read_word(board.cpu.i << 8 | 0xFF) if board.cpu.im == 2 else _MODE_1_ENTRY


def extent_from(entry: int, read: Callable[[int], Instruction]) -> Extent:
    found: set[int] = set()
    waiting, has_computed_jump = [entry], False
    while waiting and len(found) < _LONGEST_ROUTINE_INSTRUCTIONS:
        if (address := waiting.pop(0)) in found:
            continue
        found.add(address)
        instruction = read(address)
        has_computed_jump |= instruction.text.startswith("JP (")
        if not is_call(instruction) and (target := destination(instruction)) is not None:
            waiting.append(target)
        if not _DEAD_END.fullmatch(instruction.text):
            waiting.append((address + len(instruction.code)) & 0xFFFF)
    return Extent(found, has_computed_jump)
