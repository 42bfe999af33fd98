"""`zx.debug`: breakpoints, stepping, disassembly, traces and profiles."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from zxemu.arguments import one_of, seconds_as_tstates, whole_number
from zxemu.board import running as runner
from zxemu.core.probe.state import LINE_NUMBERS, NO_STACK, Activity, Mark
from zxemu.debug.breakpoints import Break, Breakpoint, Condition, Space, Target
from zxemu.debug.disassembly import Instruction
from zxemu.debug.host_port import HostPort
from zxemu.debug.monitor import Done, Monitor
from zxemu.debug.profile import Profile
from zxemu.debug.trace import Trace
from zxemu.errors import UsageError
from zxemu.machine.describing import instruction_at
from zxemu.machine.waiting import timeout_error
from zxemu.symbols import Address

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_REPEATING = ("LDIR", "LDDR", "CPIR", "CPDR", "INIR", "INDR", "OTIR", "OTDR")


class Debugger:
    """The methods that run the machine return the `Break` that stopped it early, if one did."""

    def __init__(self, zx: "Machine") -> None:
        zx._monitor = zx._monitor or Monitor(zx)
        self._zx, self._monitor = zx, zx._monitor

    # Breakpoints

    @property
    def breakpoints(self) -> tuple[Breakpoint, ...]:
        """All that are set, watchpoints and hooks included."""
        return tuple(self._monitor.breakpoints)

    def break_at(self, address: Address, *, when: Condition | None = None) -> Breakpoint:
        """Stop before the instruction at this address, if `when(zx)` is true."""
        return self._add_at("breakpoint", address, when)

    def break_at_line(self, line: int, *, when: Condition | None = None) -> Breakpoint:
        """Stop before the first statement of a BASIC line."""
        line = whole_number(line, "A line number", LINE_NUMBERS - 1, 1)
        target = Target(Space.LINES, Mark.EXECUTE.value, range(line, line + 1))
        return self._add(f"breakpoint at BASIC line {line}", target, when)

    def watch(
        self, address: Address, length: int = 1, *, on: str = "write", when: Condition | None = None
    ) -> Breakpoint:
        """Stop after an instruction that does a "read", a "write" or an "access" of these bytes."""
        first = self._zx.symbols.address(address)
        end = first + whole_number(length, "length", 0x10000 - first, 1)
        span = self._monitor.place(first) + (f" to ${end - 1:04X}" if length > 1 else "")
        target = Target(Space.MEMORY, _access_marks(on), range(first, end))
        return self._add(f"watchpoint on {on} of {span}", target, when)

    def watch_port(
        self,
        port: Address,
        *,
        mask: int | None = None,
        on: str = "access",
        when: Condition | None = None,
    ) -> Breakpoint:
        """The same for a port. Only the bits in `mask` count: by default 8 if it is below 256."""
        port = self._zx.symbols.address(port)
        usual_mask = 0xFF if port <= 0xFF else 0xFFFF
        mask = usual_mask if mask is None else whole_number(mask, "mask", 0xFFFF)
        target = Target(Space.PORTS, _access_marks(on), range(port & mask, (port & mask) + 1), mask)
        return self._add(f"watchpoint on {on} of port ${port:02X}", target, when)

    # Running

    def resume(self, timeout: float = 60) -> Break:
        """Run to the next breakpoint. Raises `Timeout`."""
        stop = self._move("no breakpoint was met", timeout)
        assert stop
        return stop

    def step(self, count: int = 1, timeout: float = 60) -> Break | None:
        """Run instructions. An interrupt is a step; so is a HALT with the one that ends it."""
        count = whole_number(count, "The number of steps")
        is_mid_step = self._zx.cpu.halted and count > 0
        return self._move("the steps did not end", timeout, steps=count - is_mid_step)

    def step_over(self, timeout: float = 60) -> Break | None:
        """Run one instruction, with any routine that it calls, its repeats, and any interrupt."""
        cpu, probe = self._zx.cpu, self._monitor.probe
        instruction = instruction_at(self._zx, cpu.pc)
        waits = cpu.halted or instruction.text == "HALT"
        if instruction.text in _REPEATING and not waits:
            after = (instruction.address + len(instruction.code)) & 0xFFFF
            return self._move("the instruction did not end", timeout, goals=[after])
        while True:
            sp = cpu.sp
            if stop := self.step(1, timeout):
                return stop
            is_interrupt = probe.activity == Activity.INTERRUPT
            is_call = is_interrupt or (instruction.text[:3] in ("CAL", "RST") and cpu.sp != sp)
            if is_call:
                stop = self._move("it did not return", timeout, return_sp=cpu.sp, is_onward=True)
            if stop or waits or not is_interrupt:
                return stop

    def step_out(self, timeout: float = 60) -> Break | None:
        """Run until the present routine has returned."""
        sp = self._zx.cpu.sp
        return self._move("the routine did not return", timeout, return_sp=sp, follows_pops=True)

    def step_line(self, timeout: float = 60) -> Break:
        """Run to the start of the next BASIC line."""
        target = Target(Space.LINES, Mark.EXECUTE.value, range(LINE_NUMBERS))
        with self._add("breakpoint at every line", target, None):
            stop = self._move("no BASIC line started", timeout)
        assert stop
        return stop

    def step_back(self, count: int = 1) -> None:
        """Undo steps, and whatever was done to the machine from outside since they began."""
        count = whole_number(count, "The number of steps", smallest=1)
        stretch = self._monitor.history.go_back(count)
        earlier = stretch.start.fork()
        Debugger(earlier)._move("the history did not repeat", 60, steps=stretch.steps)
        self._zx._become(earlier)
        probe = self._monitor.probe
        probe.served_at, probe.served_address = stretch.served
        probe.postponed[:] = 0

    # Looking

    def disassemble(self, address: Address | None = None, count: int = 10) -> list[Instruction]:
        """Instructions in memory, by default from PC."""
        at = self._zx.cpu.pc if address is None else self._zx.symbols.address(address)
        instructions = []
        for _ in range(whole_number(count, "count", 0x10000)):
            instructions.append(instruction_at(self._zx, at))
            at = (at + len(instructions[-1].code)) & 0xFFFF
        return instructions

    def trace(self, limit: int = 100_000) -> Trace:
        """Start to record instructions, keeping the latest `limit`."""
        trace = Trace(self._monitor, whole_number(limit, "limit", smallest=1))
        self._monitor.add(trace)
        return trace

    def profile(self) -> Profile:
        """Start to count the runs and T-states of each address and BASIC line."""
        profile = Profile(self._monitor)
        self._monitor.add(profile)
        return profile

    # For `Machine`

    def _hook(self, address: Address, callback: Condition, replace: bool) -> Breakpoint:
        def call_and_return(zx: "Machine") -> None:
            callback(zx)
            cpu = zx.cpu
            cpu.pc, cpu.sp = zx._hardware.read_word(cpu.sp), (cpu.sp + 2) & 0xFFFF

        _check_callable(callback)
        return self._add_at("hook", address, call_and_return if replace else callback)

    def _open_host_port(self) -> HostPort:
        self._monitor.host_port = self._monitor.host_port or HostPort(self._zx)
        return self._monitor.host_port

    def _add_at(self, kind: str, address: Address, when: Condition | None) -> Breakpoint:
        at = self._zx.symbols.address(address)
        target = Target(Space.MEMORY, Mark.EXECUTE.value, range(at, at + 1))
        return self._add(f"{kind} at {self._monitor.place(at)}", target, when, kind == "hook")

    def _add(
        self, description: str, target: Target, when: Condition | None, is_hook: bool = False
    ) -> Breakpoint:
        if when is not None:
            _check_callable(when)
        added = Breakpoint(self._monitor, description, target, when, is_hook)
        self._monitor.add(added)
        return added

    def _move(
        self,
        failure: str | None,
        timeout: float,
        *,
        steps: int | None = None,
        return_sp: int = NO_STACK,
        follows_pops: bool = False,
        goals: Iterable[int] = (),
        is_onward: bool = False,
    ) -> Break | None:
        """With no `failure`, time may run out. With `is_onward`, a breakpoint at PC counts."""
        zx = self._zx
        deadline = zx.tstates + seconds_as_tstates(timeout, "timeout", zx.clock_hz)
        try:
            with self._monitor.moving(steps, return_sp, follows_pops, is_onward):
                if runner.run(zx, deadline, addresses=goals):
                    return None
        except Done:
            return None
        except Break as stop:
            return stop
        if failure:
            raise timeout_error(zx, failure, timeout)
        return None


def _access_marks(on: str) -> int:
    marks = {"read": Mark.READ, "write": Mark.WRITE, "access": Mark.READ | Mark.WRITE}
    return int(marks[one_of(on, "What to watch for", marks)])


def _check_callable(function: object) -> None:
    if not callable(function):
        raise UsageError(f"{function!r} cannot be called. Give a function that takes the machine.")
