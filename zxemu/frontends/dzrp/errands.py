"""A few instructions run for the debugger, since only the CPU can reach the ports.

Each runs in a copy of the machine, where it meets no breakpoint and cannot harm the program.
"""

import numpy as np

from zxemu.board.board import Board
from zxemu.board.registers import Registers, capture_registers, restore_registers
from zxemu.errors import UsageError

LONGEST_CODE_BYTES = 0x100

_ORIGIN = 0x403C  # RAM in every model: a Spectrum's screen, and a ZX81's printer buffer
_STACK_BYTES = 0x40
_IN_A_C, _OUT_C_A = b"\xed\x78", b"\xed\x79"


def read_port(board: Board, port: int) -> int:
    return _after(board, _IN_A_C, bc=port).cpu.a


def write_port(board: Board, port: int, value: int) -> None:
    """It takes the time of an OUT."""
    copy = _after(board, _OUT_C_A, bc=port, a=value)
    restore_registers(copy.z, capture_registers(board.z))
    board.take_state_of(copy)


def execute(board: Board, code: bytes) -> Registers:
    """The registers that the code leaves. It may end with a RET, or just end."""
    return _after(board, code).cpu


def _after(board: Board, code: bytes, **registers: int) -> Board:
    copy, end = board.fork(), _ORIGIN + len(code)
    borrowed = np.arange(_ORIGIN, end + _STACK_BYTES + 2)
    locations = copy.read_locations(borrowed)  # now, since an OUT may page them away
    contents = code + bytes(_STACK_BYTES) + end.to_bytes(2, "little")
    copy.write_at(locations, np.frombuffer(contents, np.uint8))
    start = {"pc": _ORIGIN, "sp": end + _STACK_BYTES, "iff1": 0, "halted": 0}
    for name, value in (start | registers).items():
        setattr(copy.cpu, name, value)
    if code and not copy.run(copy.tstates + copy.z.clock_hz, addresses=[end]):
        raise UsageError("The debugger's code did not end within a second.")
    copy.write_at(locations, board.store[locations])
    return copy
