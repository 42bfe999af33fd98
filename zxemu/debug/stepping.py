"""Stepping over an instruction, and from one source line to the next."""

from collections.abc import Iterable

from zxemu.arguments import seconds_as_tstates
from zxemu.core.probe.state import Activity
from zxemu.debug.breakpoints import Break
from zxemu.debug.disassembly import Instruction, instruction_at
from zxemu.debug.flow import interrupt_entry, is_call
from zxemu.debug.monitor import Monitor
from zxemu.debug.source import as_paged
from zxemu.errors import UsageError
from zxemu.firmware.screen_text import timeout_error

_REPEATING = (
    "LDIR", "LDDR", "CPIR", "CPDR", "INIR", "INDR", "OTIR", "OTDR",
    "LDIRX", "LDDRX", "LDPIRX",
)  # fmt: skip
_NO_LINE = "no source line started"


class Stepper:
    """Makes one step of the user's, from several moves of the monitor's."""

    def __init__(self, monitor: Monitor, timeout: float) -> None:
        self._monitor, self._board, self._timeout = monitor, monitor.board, timeout
        self._cpu = monitor.board.cpu

    def instruction(self, enters_calls: bool = False, is_onward: bool = False) -> Break | None:
        """One instruction, with its repeats and any interrupt."""
        cpu, move, timeout = self._cpu, self._monitor.move, self._timeout
        instruction = self._next_instruction()
        after = (instruction.address + len(instruction.code)) & 0xFFFF
        waits = cpu.halted or instruction.text == "HALT"
        if instruction.text in _REPEATING and not waits:
            return move("the instruction did not end", timeout, goals=[after], is_onward=is_onward)
        while True:
            sp, steps = cpu.sp, 0 if cpu.halted else 1
            if stop := move("the steps did not end", timeout, steps=steps, is_onward=is_onward):
                return stop
            if not self._was_interrupted:
                has_called = is_call(instruction) and cpu.sp != sp
                return self._finish_call(after) if has_called and not enters_calls else None
            if (stop := self._finish_interrupt()) or waits:
                return stop
            is_onward = False

    def source_line(self, enters_calls: bool) -> Break | None:
        """To wherever the code of a line next starts, outside any interrupt."""
        board, cpu, symbols = self._board, self._cpu, self._monitor.symbols
        if not (lines := symbols.source_lines()):
            raise UsageError("No source lines are loaded. They come from a file such as an .sld.")
        # A macro's own lines are left out: its code counts as the line that uses it.
        starts = {at for line in lines for at in lines[line] if symbols.source_at(*at) == line}
        start_addresses = {at.address for at in starts}
        deadline = board.tstates + seconds_as_tstates(self._timeout, "timeout", board.z.clock_hz)
        passed: set[int] = set()  # instructions that need no second look
        is_onward = False
        while board.tstates < deadline:
            pc = cpu.pc
            if symbols.source_at(*as_paged(board, pc)) is None:
                stop = self._run_to(start_addresses | {interrupt_entry(board)}, is_onward)
            elif pc in passed:  # a loop within a line, which is too slow to step through
                stop = self._run_to(set(range(0x10000)) - passed, is_onward)
            else:
                if pc not in start_addresses and not is_call(self._next_instruction()):
                    passed.add(pc)
                stop = self.instruction(enters_calls, is_onward)
            if stop or (cpu.pc, None) in starts or as_paged(board, cpu.pc) in starts:
                return stop
            is_onward = True
        raise timeout_error(board, _NO_LINE, self._timeout)

    @property
    def _was_interrupted(self) -> bool:
        return self._monitor.probe.activity == Activity.INTERRUPT

    def _next_instruction(self) -> Instruction:
        return instruction_at(self._board, self._monitor.symbols, self._cpu.pc)

    def _run_to(self, goals: Iterable[int], is_onward: bool) -> Break | None:
        stop = self._monitor.move(_NO_LINE, self._timeout, goals=goals, is_onward=is_onward)
        return self._finish_interrupt() if self._was_interrupted and not stop else stop

    def _finish_interrupt(self) -> Break | None:
        return self._run_to_return(self._cpu.sp, ())

    def _finish_call(self, after: int) -> Break | None:
        """A routine may leave something on the stack, as the one that starts a C function does."""
        board, cpu = self._board, self._cpu
        sp, way_back = cpu.sp, as_paged(board, after)
        while as_paged(board, cpu.pc) != way_back or cpu.sp != sp:
            if (stop := self._run_to_return(sp, [after])) or cpu.pc != after:
                return stop
            if 0 < (cpu.sp - sp) & 0xFFFF < 0x8000:
                break
        return None

    def _run_to_return(self, sp: int, goals: Iterable[int]) -> Break | None:
        return self._monitor.move(
            "it did not return", self._timeout, return_sp=sp, goals=goals, is_onward=True
        )
