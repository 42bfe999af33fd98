"""Calling a routine, and telling its return from a crash that happens to end in the same place."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from zxemu.arguments import seconds_as_tstates, whole_number
from zxemu.basic.dialects import DIALECTS
from zxemu.board.banking import is_next, paged_bank
from zxemu.board.board import Board
from zxemu.board.registers import is_register
from zxemu.core.probe.state import TRAIL_STEPS, Call
from zxemu.core.systems.next.state import Next
from zxemu.errors import Crash, UsageError
from zxemu.firmware.known import firmware_of
from zxemu.firmware.screen_text import timeout_error
from zxemu.machine.banks import page_in
from zxemu.symbols import BankedAddress, Symbols

_POWER_ON_SP, _END_OF_16K_RAM = 0xFFFF, 0x8000
_ROM_START_BYTES = 8
_LONGEST_NEXT_INTERRUPT_TSTATES = 36
_RETURNS = (0xC9, *range(0xC0, 0x100, 8))  # RET, and RET cc


def call(
    board: Board,
    symbols: Symbols,
    entry: BankedAddress,
    timeout: float,
    registers: dict[str, int],
    stack: bytes = b"",
) -> int:
    cpu, start_tstates = board.cpu, board.cpu_tstates
    deadline = board.tstates + seconds_as_tstates(timeout, "timeout", board.z.clock_hz)
    if unknown := [name for name in registers if not is_register(name)]:
        raise UsageError(f"There is no register called {unknown[0]!r}.")
    for name, value in (registers | {"sp": stack_top(board, registers)}).items():
        setattr(cpu, name, value)
    was_halted, top = cpu.halted, cpu.sp
    with paged_in(board, entry):
        routine = _Routine(board, symbols, entry.address, stack)
        has_returned = "iff1" not in registers and _let_interrupt_pass(board, routine, deadline)
        if not has_returned and not routine.returns_by(deadline):
            problem = f"the routine at 0x{entry.address:04X} did not return"
            raise timeout_error(board, problem, timeout)
    cpu.halted, cpu.sp = was_halted, top
    return board.cpu_tstates - start_tstates


def stack_top(board: Board, registers: dict[str, int]) -> int:
    """Where SP is before a call with these registers has pushed anything."""
    if "sp" in registers:
        return whole_number(registers["sp"], "sp", 0xFFFF)
    is_unset_on_16k = board.model.banks == (5,) and board.cpu.sp == _POWER_ON_SP
    return _END_OF_16K_RAM if is_unset_on_16k else board.cpu.sp


@contextmanager
def paged_in(board: Board, entry: BankedAddress) -> Iterator[None]:
    """A routine that is stopped on its way keeps its bank, so that it can be looked at or go on."""
    before = paged_bank(board, entry.address)
    if entry.bank is None or entry.bank == before:
        yield
    elif is_next(board):
        from zxemu.machine.next_memory import page_mapped

        with page_mapped(board, entry.address, entry.bank):
            yield
    else:
        page_in(board, entry)
        yield
        page_in(board, BankedAddress(entry.address, before), despite_lock=True)


def _interrupt_end(board: Board) -> int:
    """As a position in the frame. 0 where frames have no interrupt."""
    if isinstance(board.z, Next):
        return _LONGEST_NEXT_INTERRUPT_TSTATES * board.z.tstate_ticks
    return board.model.ula.interrupt_tstates if board.model.ula else 0


def _let_interrupt_pass(board: Board, routine: "_Routine", deadline: int) -> bool:
    """After whole frames one is always due, and is not the routine's. True if that has returned."""
    cpu, end = board.cpu, _interrupt_end(board)
    due_tstates = end + 1 - board.frame_tstates if end else 0
    if due_tstates <= 0 or not (cpu.iff1 and cpu.iff2):
        return False
    cpu.iff1 = False
    try:
        return routine.returns_by(min(deadline, board.tstates + due_tstates))
    finally:
        cpu.iff1 = cpu.iff2


def _push(board: Board, data: bytes) -> None:
    """Leaves SP alone, and memory too if the bytes do not fit."""
    start = board.cpu.sp - len(data)
    addresses = np.arange(start, board.cpu.sp) & 0xFFFF
    is_ram = board.read_locations(addresses) == board.write_locations(addresses)
    if len(data) > len(board.memory) or not is_ram.all():
        raise UsageError(
            f"The stack at 0x{board.cpu.sp:04X} is not in RAM, for the {len(data)} bytes that the "
            "call pushes. Give sp= another address."
        )
    board.write_bytes(start, data)


def _is_firmware_at_0(board: Board) -> bool:
    is_ram = board.read_locations(0) == board.write_locations(0)
    return not is_ram and board.memory[:_ROM_START_BYTES] in board.rom


class _Routine:
    """Making one pushes the arguments and the return address, and jumps."""

    def __init__(self, board: Board, symbols: Symbols, address: int, stack: bytes) -> None:
        cpu = board.cpu
        self._board, self._address, self._return_pc = board, address, cpu.pc
        self._handler = firmware_of(board).error_handler
        self._symbols = symbols
        self._call = Call()
        pushed = cpu.pc.to_bytes(2, "little") + stack
        self._call.caller_sp, self._call.greatest_height = cpu.sp, -len(pushed)
        self._stack_bytes = len(stack)
        # By the height at which a RET that took each one would leave the stack.
        self._argument_words = {
            end - len(stack): int.from_bytes(stack[end - 2 : end], "little")
            for end in range(2, len(stack) + 1)
        }
        _push(board, pushed)
        self._callers_error_trap = self._error_trap()
        cpu.pc, cpu.sp, cpu.halted = address, (cpu.sp - len(pushed)) & 0xFFFF, False

    def returns_by(self, deadline: int) -> bool:
        board, goals = self._board, [self._return_pc, 0, self._handler.entry.address]
        goals += set(self._argument_words.values())
        while board.run(deadline, addresses=goals, routine=self._call):
            unpopped_bytes = (self._call.caller_sp - board.cpu.sp) & 0xFFFF
            is_back = board.cpu.pc == self._return_pc and unpopped_bytes <= self._stack_bytes
            if is_back and not self._call.is_on_another_stack:
                return True
            if mishap := self._mishap(is_back):
                raise Crash(
                    f"The routine at 0x{self._address:04X} {mishap}. "
                    f"The last instructions were:\n{self._last_instructions()}"
                )
        return False

    def _mishap(self, is_back: bool) -> str | None:
        board, excess = self._board, self._call.greatest_height + self._stack_bytes
        if self._call.has_strayed or self._has_returned_to_an_argument():
            return (
                f"took {excess} bytes too many off the stack, and returned to 0x{board.cpu.pc:04X}"
            )
        if board.cpu.pc == 0 and _is_firmware_at_0(board):
            return "reset the machine, by going to address 0"
        if self._handler.entry.is_reached(board) and self._error_trap() == self._callers_error_trap:
            code, message = DIALECTS[board.model.dialect].report(board.cpu.l + 1)
            return f"fell into the ROM's error handler, with report {code} {message}"
        return "left its stack, and went back to the caller without returning" if is_back else None

    def _has_returned_to_an_argument(self) -> bool:
        """The core looks out only for words above the arguments, since these may be popped."""
        board, call = self._board, self._call
        last_pc = int(call.trail[(call.step_count - 1) % TRAIL_STEPS])
        return (
            board.cpu.sp == (call.caller_sp + call.greatest_height) & 0xFFFF
            and board.cpu.pc == self._argument_words.get(call.greatest_height)
            and board.memory[last_pc] in _RETURNS
        )

    def _error_trap(self) -> tuple[int, int] | None:
        """Where an error would go. A routine that has changed this deals with its own errors."""
        if self._handler.stack_variable is None:
            return None
        stack = self._board.read_word(self._handler.stack_variable)
        is_callers = not 0 < (self._call.caller_sp - stack) & 0xFFFF <= 0x100
        return stack, self._board.read_word(stack) if is_callers else 0

    def _last_instructions(self) -> str:
        from zxemu.debug.disassembly import labelled_instruction

        count = self._call.step_count
        steps = range(max(count - TRAIL_STEPS, 0), count)
        addresses = (int(self._call.trail[step % TRAIL_STEPS]) for step in steps)
        rows = (labelled_instruction(self._board, self._symbols, at) for at in addresses)
        return "\n".join(f"  {row}" for row in rows)
