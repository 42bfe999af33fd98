"""Calling a routine, and telling its return from a crash that happens to end in the same place."""

from typing import TYPE_CHECKING, NamedTuple

from zxemu.arguments import seconds_as_tstates
from zxemu.basic.dialects import DIALECTS
from zxemu.board import running as runner
from zxemu.board.registers import is_register
from zxemu.core.probe.state import TRAIL_STEPS, Call
from zxemu.errors import Crash, UsageError
from zxemu.firmware.editor import Landmark
from zxemu.machine.waiting import timeout_error

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_POWER_ON_SP, _END_OF_16K_RAM = 0xFFFF, 0x8000
_ROM_START_BYTES = 8


class _ErrorHandler(NamedTuple):
    entry: Landmark  # L holds the error's number there
    stack_variable: int | None  # ERR_SP, by which a program can trap errors


_SPECTRUM = _ErrorHandler(Landmark(0x0055, "fd7500ed7b3d5c"), 0x5C3D)
_ERROR_HANDLERS = {
    "zx80": _ErrorHandler(Landmark(0x000A, "fdcb007e1803"), None),
    "zx81": _ErrorHandler(Landmark(0x0058, "fd7500ed7b0240"), 0x4002),
}


def call(zx: "Machine", address: int, timeout: float, registers: dict[str, int]) -> int:
    cpu, start = zx.cpu, zx.tstates
    deadline = start + seconds_as_tstates(timeout, "timeout", zx.clock_hz)
    if unknown := [name for name in registers if not is_register(name)]:
        raise UsageError(f"There is no register called {unknown[0]!r}.")
    for name, value in registers.items():
        setattr(cpu, name, value)
    if zx.model == "16k" and cpu.sp == _POWER_ON_SP and "sp" not in registers:
        cpu.sp = _END_OF_16K_RAM
    was_halted, routine = cpu.halted, _Routine(zx, address)

    # After whole frames an interrupt is always due. It is not the routine's, so it is let pass.
    due_tstates = zx._spec.ula.interrupt_tstates + 1 - zx.frame_tstates if zx._spec.ula else 0
    has_returned = False
    if due_tstates > 0 and cpu.iff1 and cpu.iff2 and "iff1" not in registers:
        cpu.iff1 = False
        try:
            has_returned = routine.returns_by(min(deadline, start + due_tstates))
        finally:
            cpu.iff1 = cpu.iff2
    if not has_returned and not routine.returns_by(deadline):
        raise timeout_error(zx, f"the routine at 0x{address:04X} did not return", timeout)
    cpu.halted = was_halted
    return zx.tstates - start


def _is_firmware_at_0(zx: "Machine") -> bool:
    z = zx._hardware.z
    is_ram = z.read_offsets[0] == z.write_offsets[0]
    return not is_ram and zx.memory[:_ROM_START_BYTES] in zx._hardware.rom


class _Routine:
    """Making one pushes the return address, and jumps."""

    def __init__(self, zx: "Machine", address: int) -> None:
        cpu = zx.cpu
        self._zx, self._address, self._return_pc = zx, address, cpu.pc
        self._handler = _ERROR_HANDLERS.get(zx._spec.dialect, _SPECTRUM)
        self._call = Call()
        self._call.caller_sp, self._call.greatest_height = cpu.sp, -2
        zx._hardware.write_bytes(cpu.sp - 2, cpu.pc.to_bytes(2, "little"))
        if zx._hardware.read_word(cpu.sp - 2) != cpu.pc:
            raise UsageError(
                f"The stack at 0x{cpu.sp:04X} is not in RAM. Give sp= another address."
            )
        self._callers_error_trap = self._error_trap()
        cpu.pc, cpu.sp, cpu.halted = address, (cpu.sp - 2) & 0xFFFF, False

    def returns_by(self, deadline: int) -> bool:
        zx, goals = self._zx, [self._return_pc, 0, self._handler.entry.address]
        while runner.run(zx, deadline, addresses=goals, call=self._call):
            is_back = (zx.cpu.pc, zx.cpu.sp) == (self._return_pc, self._call.caller_sp)
            if is_back and not self._call.is_on_another_stack:
                return True
            if mishap := self._mishap(is_back):
                raise Crash(
                    f"The routine at 0x{self._address:04X} {mishap}. "
                    f"The last instructions were:\n{self._last_instructions()}"
                )
        return False

    def _mishap(self, is_back: bool) -> str | None:
        zx, height = self._zx, self._call.greatest_height
        if self._call.has_strayed:
            return f"took {height} bytes too many off the stack, and returned to 0x{zx.cpu.pc:04X}"
        if zx.cpu.pc == 0 and _is_firmware_at_0(zx):
            return "reset the machine, by going to address 0"
        if self._handler.entry.is_reached(zx) and self._error_trap() == self._callers_error_trap:
            code, message = DIALECTS[zx._spec.dialect].report(zx.cpu.l + 1)
            return f"fell into the ROM's error handler, with report {code} {message}"
        return "left its stack, and went back to the caller without returning" if is_back else None

    def _error_trap(self) -> tuple[int, int] | None:
        """Where an error would go. A routine that has changed this deals with its own errors."""
        if self._handler.stack_variable is None:
            return None
        stack = self._zx._hardware.read_word(self._handler.stack_variable)
        is_callers = not 0 < (self._call.caller_sp - stack) & 0xFFFF <= 0x100
        return stack, self._zx._hardware.read_word(stack) if is_callers else 0

    def _last_instructions(self) -> str:
        from zxemu.machine.describing import instruction_at

        zx, count = self._zx, self._call.step_count
        steps = range(max(count - TRAIL_STEPS, 0), count)
        addresses = (int(self._call.trail[step % TRAIL_STEPS]) for step in steps)
        rows = (f"  {instruction_at(zx, at)!s:40} {zx.symbols.place(at)}" for at in addresses)
        return "\n".join(row.rstrip() for row in rows)
