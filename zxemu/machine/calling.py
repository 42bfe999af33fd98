"""Calling a routine, and telling its return from a crash that happens to end in the same place."""

from zxemu.arguments import seconds_as_tstates
from zxemu.basic.dialects import DIALECTS
from zxemu.board.board import Board
from zxemu.board.registers import is_register
from zxemu.core.probe.state import TRAIL_STEPS, Call
from zxemu.errors import Crash, UsageError
from zxemu.firmware.known import firmware_of
from zxemu.firmware.screen_text import timeout_error
from zxemu.symbols import Symbols

_POWER_ON_SP, _END_OF_16K_RAM = 0xFFFF, 0x8000
_ROM_START_BYTES = 8


def call(
    board: Board, symbols: Symbols, address: int, timeout: float, registers: dict[str, int]
) -> int:
    cpu, start = board.cpu, board.tstates
    deadline = start + seconds_as_tstates(timeout, "timeout", board.z.clock_hz)
    if unknown := [name for name in registers if not is_register(name)]:
        raise UsageError(f"There is no register called {unknown[0]!r}.")
    for name, value in registers.items():
        setattr(cpu, name, value)
    if board.model.banks == (5,) and cpu.sp == _POWER_ON_SP and "sp" not in registers:
        cpu.sp = _END_OF_16K_RAM
    was_halted, routine = cpu.halted, _Routine(board, symbols, address)

    # After whole frames an interrupt is always due. It is not the routine's, so it is let pass.
    due_tstates = (
        board.model.ula.interrupt_tstates + 1 - board.frame_tstates if board.model.ula else 0
    )
    has_returned = False
    if due_tstates > 0 and cpu.iff1 and cpu.iff2 and "iff1" not in registers:
        cpu.iff1 = False
        try:
            has_returned = routine.returns_by(min(deadline, start + due_tstates))
        finally:
            cpu.iff1 = cpu.iff2
    if not has_returned and not routine.returns_by(deadline):
        raise timeout_error(board, f"the routine at 0x{address:04X} did not return", timeout)
    cpu.halted = was_halted
    return board.tstates - start


def _is_firmware_at_0(board: Board) -> bool:
    is_ram = board.read_locations(0) == board.write_locations(0)
    return not is_ram and board.memory[:_ROM_START_BYTES] in board.rom


class _Routine:
    """Making one pushes the return address, and jumps."""

    def __init__(self, board: Board, symbols: Symbols, address: int) -> None:
        cpu = board.cpu
        self._board, self._address, self._return_pc = board, address, cpu.pc
        self._handler = firmware_of(board).error_handler
        self._symbols = symbols
        self._call = Call()
        self._call.caller_sp, self._call.greatest_height = cpu.sp, -2
        board.write_bytes(cpu.sp - 2, cpu.pc.to_bytes(2, "little"))
        if board.read_word(cpu.sp - 2) != cpu.pc:
            raise UsageError(
                f"The stack at 0x{cpu.sp:04X} is not in RAM. Give sp= another address."
            )
        self._callers_error_trap = self._error_trap()
        cpu.pc, cpu.sp, cpu.halted = address, (cpu.sp - 2) & 0xFFFF, False

    def returns_by(self, deadline: int) -> bool:
        board, goals = self._board, [self._return_pc, 0, self._handler.entry.address]
        while board.run(deadline, addresses=goals, routine=self._call):
            is_back = (board.cpu.pc, board.cpu.sp) == (self._return_pc, self._call.caller_sp)
            if is_back and not self._call.is_on_another_stack:
                return True
            if mishap := self._mishap(is_back):
                raise Crash(
                    f"The routine at 0x{self._address:04X} {mishap}. "
                    f"The last instructions were:\n{self._last_instructions()}"
                )
        return False

    def _mishap(self, is_back: bool) -> str | None:
        board, height = self._board, self._call.greatest_height
        if self._call.has_strayed:
            return (
                f"took {height} bytes too many off the stack, and returned to 0x{board.cpu.pc:04X}"
            )
        if board.cpu.pc == 0 and _is_firmware_at_0(board):
            return "reset the machine, by going to address 0"
        if self._handler.entry.is_reached(board) and self._error_trap() == self._callers_error_trap:
            code, message = DIALECTS[board.model.dialect].report(board.cpu.l + 1)
            return f"fell into the ROM's error handler, with report {code} {message}"
        return "left its stack, and went back to the caller without returning" if is_back else None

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
