"""`zx.debug`: breakpoints, stepping, disassembly, traces and profiles."""

import math

from zxemu.arguments import one_of, port_decoding, whole_number
from zxemu.board.banking import bank_span, pieces
from zxemu.board.board import Board
from zxemu.core.probe.state import LINE_NUMBERS, Mark
from zxemu.debug import conditions, search
from zxemu.debug.backtrace import StackFrame, backtrace
from zxemu.debug.banks import rest_of_bank, span_in_bank
from zxemu.debug.breakpoints import Break, Breakpoint, Condition, Space, Target, Watch
from zxemu.debug.disassembly import Instruction, instruction_at
from zxemu.debug.monitor import Monitor
from zxemu.debug.profile import Profile
from zxemu.debug.stepping import Stepper
from zxemu.debug.trace import Trace
from zxemu.errors import UsageError
from zxemu.symbols import Address, BankedAddress

When = Condition | str | None  # text is as after "if" at the prompt


class Debugger:
    """The methods that run the machine return the `Break` that stopped it early, if one did."""

    def __init__(self, monitor: Monitor) -> None:
        self._monitor, self._board, self._move = monitor, monitor.board, monitor.move

    # Breakpoints

    @property
    def breakpoints(self) -> tuple[Breakpoint, ...]:
        """All that are set, watchpoints and hooks included."""
        return tuple(self._monitor.breakpoints.values())

    def break_at(
        self, address: Address, *, bank: int | None = None, when: When = None
    ) -> Breakpoint:
        """Stop before the instruction at this address or source line, if `when(zx)` is true."""
        place, targets = _code_at(self._monitor, address, bank)
        return self._add(f"breakpoint at {place}", targets, when)

    def break_at_line(self, line: int, *, when: When = None) -> Breakpoint:
        """Stop before the first statement of a BASIC line."""
        line = whole_number(line, "A line number", LINE_NUMBERS - 1, 1)
        target = Target(Space.LINES, Mark.EXECUTE.value, range(line, line + 1))
        return self._add(f"breakpoint at BASIC line {line}", (target,), when)

    def watch(
        self,
        address: Address,
        length: int = 1,
        *,
        on: str = "write",
        bank: int | None = None,
        when: When = None,
    ) -> Breakpoint:
        """Stop after an instruction that does a "read", a "write" or an "access" of these bytes."""
        at = self._monitor.symbols.banked(address, bank)
        length = whole_number(length, "length", 0x10000 - at.address, 1)
        last = f" to ${at.address + length - 1:04X}" if length > 1 else ""
        span = self._monitor.place(*at) + last
        targets = tuple(
            _bytes_at(self._board, BankedAddress(start, part_bank), count, _access_marks(on))
            for start, part_bank, count in pieces(self._board, *at, length)
        )
        return self._add(f"watchpoint on {on} of {span}", targets, when)

    def watch_port(
        self,
        port: Address,
        *,
        mask: int | None = None,
        on: str = "access",
        when: When = None,
    ) -> Breakpoint:
        """The same for a port. Only the bits in `mask` count: by default 8 if it is below 256."""
        port = self._monitor.symbols.address(port)
        mask, match = port_decoding(port, mask)
        target = Target(Space.PORTS, _access_marks(on), range(match, match + 1), mask)
        return self._add(f"watchpoint on {on} of port ${port:02X}", (target,), when)

    # Running

    def resume(self, timeout: float = 60) -> Break:
        """Run to the next breakpoint. Raises `Timeout`."""
        stop = self._move("no breakpoint was met", timeout)
        assert stop
        return stop

    def step(self, count: int = 1, timeout: float = 60) -> Break | None:
        """Run instructions. An interrupt is a step; so is a HALT with the one that ends it."""
        count = whole_number(count, "The number of steps")
        is_mid_step = self._board.cpu.halted and count > 0
        return self._move("the steps did not end", timeout, steps=count - is_mid_step)

    def step_over(self, timeout: float = 60) -> Break | None:
        """Run one instruction, with any routine that it calls, its repeats, and any interrupt."""
        return Stepper(self._monitor, timeout).instruction()

    def step_source(self, timeout: float = 60, *, over: bool = False) -> Break | None:
        """Run to the start of a line of assembler or C. With `over`, none in a called routine."""
        return Stepper(self._monitor, timeout).source_line(enters_calls=not over)

    def step_out(self, timeout: float = 60) -> Break | None:
        """Run until the present routine has returned."""
        sp = self._board.cpu.sp
        return self._move("the routine did not return", timeout, return_sp=sp, follows_pops=True)

    def step_line(self, timeout: float = 60) -> Break:
        """Run to the start of the next BASIC line."""
        target = Target(Space.LINES, Mark.EXECUTE.value, range(LINE_NUMBERS))
        with self._add("breakpoint at every line", (target,), None):
            stop = self._move("no BASIC line started", timeout)
        assert stop
        return stop

    def step_back(self, count: int = 1) -> None:
        """Undo steps, and whatever was done to the machine from outside since they began."""
        count = whole_number(count, "The number of steps", smallest=1)
        stretch = self._monitor.history.go_back(count)
        earlier = stretch.start.fork()
        replay = Monitor.watching(earlier, self._monitor.machine)
        replay.move("the history did not repeat", 60, steps=stretch.steps)
        self._board.take_state_of(earlier)
        probe = self._monitor.probe
        probe.served_at, probe.served_address = stretch.served
        probe.postponed[:] = 0

    # Looking

    def disassemble(
        self, address: Address | None = None, count: int = 10, *, bank: int | None = None
    ) -> list[Instruction]:
        """Instructions in memory, by default from PC. In a bank, they stop at its end."""
        board, symbols = self._board, self._monitor.symbols
        at, bank = symbols.banked(board.cpu.pc if address is None else address, bank)
        count = whole_number(count, "count", 0x10000)
        end = math.inf if bank is None else at + len(rest_of_bank(board, at, bank))
        instructions: list[Instruction] = []
        while len(instructions) < count and at < end:
            instructions.append(instruction_at(board, symbols, at & 0xFFFF, bank))
            at += len(instructions[-1].code)
        return instructions

    def backtrace(self) -> list[StackFrame]:
        """PC, and then each call that has yet to return, the latest first."""
        return backtrace(self._board, self._monitor.symbols)

    def find(self, pattern: search.Pattern, *, bank: int | None = None) -> list[int]:
        """Where text or bytes are, as indexes of `zx.memory` or of the bank. None is any byte."""
        return search.find(self._board, pattern, bank)

    def trace(self, limit: int = 100_000) -> Trace:
        """Start to record instructions, keeping the latest `limit`."""
        return Trace(self._monitor, whole_number(limit, "limit", smallest=1))

    def profile(self, *, bank: int | None = None) -> Profile:
        """Start to count the runs and T-states of each address and BASIC line."""
        return Profile(self._monitor, bank)

    def _add(self, description: str, targets: tuple[Target, ...], when: When) -> Breakpoint:
        if isinstance(when, str):
            when = self._parsed(when, targets[0].space)
        elif when is not None:
            _check_callable(when)
        return self._monitor.add(Watch(description, targets, when))

    def _parsed(self, text: str, space: Space) -> Condition:
        if space is Space.LINES:
            test = conditions.variable_condition(self._board, text)
        else:
            test = conditions.register_condition(self._board, self._monitor.symbols, text)
        return lambda _machine: test()


def add_hook(
    monitor: Monitor, address: Address, callback: Condition, replace: bool, bank: int | None
) -> Breakpoint:
    def call_and_return(machine: object) -> None:
        callback(machine)
        z = monitor.board.z
        z.pc, z.sp = monitor.board.read_word(z.sp), (z.sp + 2) & 0xFFFF

    _check_callable(callback)
    place, targets = _code_at(monitor, address, bank)
    action = call_and_return if replace else callback
    return monitor.add(Watch(f"hook at {place}", targets, action, True))


def _code_at(
    monitor: Monitor, address: Address, bank: int | None
) -> tuple[str, tuple[Target, ...]]:
    """The place in words, and the instructions there."""
    starts = monitor.symbols.all_banked(address, bank)
    place = monitor.place(*starts[0]) + (f" and {len(starts) - 1} more" if starts[1:] else "")
    return place, tuple(_bytes_at(monitor.board, at, 1, Mark.EXECUTE.value) for at in starts)


def _bytes_at(board: Board, at: BankedAddress, length: int, marks: int) -> Target:
    if at.bank is None:
        return Target(Space.MEMORY, marks, range(at.address, at.address + length))
    locations = span_in_bank(board, at.address, at.bank, length)
    bank_bytes = len(bank_span(board, int(at.bank)))
    mask = bank_bytes - 1 if bank_bytes <= 0x4000 else 0xFFFF  # a longer one has just one place
    offset = at.address & mask
    return Target(Space.MEMORY, marks, range(offset, offset + length), mask, locations)


def _access_marks(on: str) -> int:
    marks = {"read": Mark.READ, "write": Mark.WRITE, "access": Mark.READ | Mark.WRITE}
    return int(marks[one_of(on, "What to watch for", marks)])


def _check_callable(function: object) -> None:
    if not callable(function):
        raise UsageError(f"{function!r} cannot be called. Give a function that takes the machine.")
