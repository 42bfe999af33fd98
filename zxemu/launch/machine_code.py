"""Starting bare machine code as a user would: CLEAR below it, load it, and RANDOMIZE USR."""

from typing import NamedTuple

import numpy as np

from zxemu.basic.areas import AREAS
from zxemu.board.board import Board
from zxemu.errors import FormatError
from zxemu.firmware.basic import Basic
from zxemu.firmware.screen_text import timeout_error
from zxemu.formats.content import Code, Segment
from zxemu.launch import autoload


class _Usr(NamedTuple):
    command: str
    seed: int  # the variable that it is about to set, so two bytes that are free until then


_SPECTRUM_USR = _Usr("RANDOMIZE USR {}", 0x5C76)
_ZX8X_USR = {"zx80": _Usr("RANDOMISE USR({})", 0x401C), "zx81": _Usr("RAND USR {}", 0x4032)}
_JUMP_TO_ITSELF = b"\x18\xfe"
_LONGEST_SECONDS_TO_USR = 10
# What BASIC needs above its edit line to carry out a command. A ZX81's NEW makes a new screen.
_SPECTRUM_ROOM_BYTES, _ZX81_ROOM_BYTES = 200, 1024


def load_code(board: Board, code: Code, name: str, autorun: bool, usr0: bool) -> None:
    """With `autorun`, the machine is left at the code's first instruction."""
    _check_fits(board, code, name)
    autoload.start_afresh(board, usr0)
    _move_stack_below(board, code)
    if autorun:
        _enter_usr(board)
        board.cpu.pc = board.cpu.bc = code.entry
    for address, data in code.segments:  # last, since typing would spoil some places
        board.write_bytes(address, data)


def _check_fits(board: Board, code: Code, name: str) -> None:
    fresh = board.fork()
    fresh.reset()  # for the paging
    for segment in code.segments:
        if not _is_ram(fresh, segment):
            raise FormatError(
                f"{name}: has {len(segment.data)} bytes for address {segment.address}, which is "
                f"not all RAM on this {board.model.title}. Build it for an address that is."
            )


def _is_ram(board: Board, segment: Segment) -> bool:
    addresses = np.arange(segment.address, segment.end)
    return bool((board.read_locations(addresses) == board.write_locations(addresses)).all())


def _move_stack_below(board: Board, code: Code) -> None:
    """Code that leaves BASIC no room, such as a screen, cannot be protected, and is passed over."""
    if board.model.dialect == "zx80":  # which has no RAMTOP
        return
    basic_end = board.read_word(AREAS[board.model.dialect].edit_line_pointer)
    least = basic_end + (_SPECTRUM_ROOM_BYTES if board.model.is_spectrum else _ZX81_ROOM_BYTES)
    lowest = next((each.address for each in code.segments if each.address >= least), None)
    if lowest is not None and board.model.is_spectrum:
        Basic(board).execute(f"CLEAR {lowest - 1}")
    elif lowest is not None and lowest < board.read_word(autoload.ZX81_RAMTOP):
        autoload.set_ramtop(board, lowest)


def _enter_usr(board: Board) -> None:
    """Have BASIC call a loop, in which the machine can be caught however fast it gets there."""
    command, loop = _ZX8X_USR.get(board.model.dialect, _SPECTRUM_USR)
    Basic(board).wait_for_prompt()
    seed = board.read_bytes(loop, len(_JUMP_TO_ITSELF))
    board.write_bytes(loop, _JUMP_TO_ITSELF)
    Basic(board).enter(command.format(loop))
    deadline = board.tstates + _LONGEST_SECONDS_TO_USR * board.z.clock_hz
    if not board.run(deadline, addresses=[loop]):
        raise timeout_error(board, "BASIC did not call the code", _LONGEST_SECONDS_TO_USR)
    board.write_bytes(loop, seed)
