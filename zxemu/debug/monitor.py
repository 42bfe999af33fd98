"""Observes a board while it is being debugged: arms the probe, and acts on what it finds."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from zxemu.arguments import seconds_as_tstates
from zxemu.basic.areas import AREAS
from zxemu.basic.dialects import DIALECTS
from zxemu.board.banking import bank_holding
from zxemu.board.board import Board
from zxemu.board.observers import CoreCall, Observer
from zxemu.core.probe.state import NO_STACK, SLOTS, Event, Mark, Probe
from zxemu.core.records import Array
from zxemu.core.z80.state import BUS_LOG_CYCLES, NEVER, Cycle
from zxemu.debug.breakpoints import Break, Breakpoint, Space, Watch
from zxemu.debug.history import History
from zxemu.debug.host_port import HostPort
from zxemu.debug.source import as_paged
from zxemu.firmware.known import firmware_of
from zxemu.firmware.screen_text import timeout_error
from zxemu.symbols import BankedAddress, Symbols

_ACCESSES = {
    Cycle.READ.value: ("read", Space.MEMORY, Mark.READ, "read ${value:02X} from {address}"),
    Cycle.WRITE.value: ("write", Space.MEMORY, Mark.WRITE, "wrote ${value:02X} to {address}"),
    Cycle.PORT_IN.value: ("in", Space.PORTS, Mark.READ, "read ${value:02X} from port {port}"),
    Cycle.PORT_OUT.value: ("out", Space.PORTS, Mark.WRITE, "wrote ${value:02X} to port {port}"),
}


class Subject(Protocol):
    """The `Machine`, which conditions and hooks are given."""

    @property
    def symbols(self) -> Symbols: ...


@dataclass(eq=False)
class Recording:
    """A trace, which takes steps, their frame's start and their paging, or else a profile."""

    take_steps: Callable[[Array, int, Array], None] | None = None


class _Done(Exception):
    """The steps that were asked for have been taken."""


class Monitor(Observer):
    def __init__(self, board: Board, machine: Subject) -> None:
        self.board, self.machine, self.probe, self.history = board, machine, Probe(), History()
        self.breakpoints: dict[Watch, Breakpoint] = {}
        self._host_port: HostPort | None = None
        self._recordings: list[Recording] = []
        self._setting_out_from: tuple[int, int] | None = None  # the time and PC
        self._needs_bus = self._can_break = self._keeps_history = False
        self._first_step = self._frame_start = 0  # of the core's present call
        self.probe.is_debugging, self.probe.served_at = 1, -1
        self.probe.step_limit, self.probe.return_sp = NEVER, NO_STACK
        self.probe.line_variable = AREAS[board.model.dialect].line_number
        self.probe.has_statements = DIALECTS[board.model.dialect].is_spectrum

    @classmethod
    def watching(cls, board: Board, machine: Subject) -> Self:
        """The board's one monitor."""
        observers = board.outside.observers
        if not (found := next((each for each in observers if isinstance(each, cls)), None)):
            observers.append(found := cls(board, machine))
        return found

    @property
    def symbols(self) -> Symbols:
        return self.machine.symbols

    @property
    def _is_profiling(self) -> bool:
        return any(each.take_steps is None for each in self._recordings)

    def add(self, watch: Watch) -> Breakpoint:
        self.breakpoints[watch] = Breakpoint(watch, self._remove)
        self._arm()
        return self.breakpoints[watch]

    def _remove(self, watch: Watch) -> None:
        self.breakpoints.pop(watch, None)
        self._arm()

    def start(self, recording: Recording) -> Recording:
        if recording.take_steps is None and not self._is_profiling:
            self.probe.line = 0  # only a profile notices the program's end, so this may be stale
        self._recordings.append(recording)
        self._arm()
        return recording

    def stop(self, recording: Recording) -> None:
        self._recordings = [each for each in self._recordings if each is not recording]
        self._arm()

    def open_host_port(self, stops_machine: bool = True) -> HostPort:
        self._host_port = self._host_port or HostPort(self.board, stops_machine)
        return self._host_port

    def place(self, address: int, bank: int | None = None) -> str:
        at = as_paged(self.board, address, bank)
        name = ", ".join(
            map(str, filter(None, [self.symbols.place(*at), self.symbols.source_at(*at)]))
        )
        return str(BankedAddress(address, bank)) + (f" ({name})" if name else "")

    def move(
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
        """Run the machine for the debugger. With no `failure`, time may run out.

        A breakpoint where it sets out does not count, unless `is_onward`.
        """
        board, probe = self.board, self.probe
        deadline = board.tstates + seconds_as_tstates(timeout, "timeout", board.z.clock_hz)
        probe.step_limit = NEVER if steps is None else probe.step_count + steps
        probe.return_sp, probe.follows_pops = return_sp, follows_pops
        self._setting_out_from = board.tstates, -1 if is_onward else board.z.pc
        try:
            if board.run(deadline, addresses=goals) or not failure:
                return None
        except _Done:
            return None
        except Break as stop:
            return stop
        finally:
            probe.step_limit, probe.return_sp, self._setting_out_from = NEVER, NO_STACK, None
        raise timeout_error(board, failure, timeout)

    def before_core(self, call: CoreCall) -> None:
        board, z, probe = self.board, call.z, self.probe
        self._keeps_history = self._can_break or self._setting_out_from is not None
        if self._keeps_history:
            self.history.before_running(board, (probe.served_at, probe.served_address))
            z.deadline = min(z.deadline, board.tstates + z.clock_hz)
        else:
            self.history.clear()
        if ports := board.outside.user_ports:
            ports.stops_core, ports.has_stopped_core = self._keeps_history, False
        if probe.is_tracing:
            z.frame_deadline = min(z.frame_deadline, z.frame_count + 1)
        self._first_step, self._frame_start = probe.step_count, board.tstates - board.frame_tstates
        if self._keeps_history or self.breakpoints or self._recordings:
            call.probe, call.is_watched = probe, self._needs_bus

    def after_core(self) -> None:
        probe, ports = self.probe, self.board.outside.user_ports
        if self._keeps_history:
            self.history.after_running(self.board, probe.step_count - self._first_step)
            if ports and ports.has_stopped_core:
                self.history.notice_outside_change()
        count, probe.trace_count = probe.trace_count, 0
        for recording in self._recordings:
            if recording.take_steps:
                steps = probe.buffer.view(Probe.dtype)["trace"][0, :count]
                paging = probe.trace_paging.reshape(-1, SLOTS)[:count]
                recording.take_steps(steps, self._frame_start, paging)

    def serve(self) -> None:
        """Run the hooks and conditions, and raise whatever is to stop the machine."""
        events, self.probe.events = self.probe.events, 0
        stops: list[Exception] = []
        with self._without_limits():
            if events & Event.ACCESS:
                stops += self._accessed()
            if events & Event.LINE:
                stops += self._entered_line()
            if events & Event.EXECUTE:
                stops += self._about_to_execute()
        if events & Event.DONE:
            stops.append(_Done())
        if stops:
            raise stops[0]

    def _arm(self) -> None:
        probe = self.probe
        arrays = {
            Space.MEMORY: probe.marks,
            Space.PORTS: probe.port_marks,
            Space.LINES: probe.line_marks,
        }
        for array in arrays.values():
            array[:] = 0
        targets = [target for watch in self.breakpoints for target in watch.targets]
        for target in targets:
            array, first, end = arrays[target.space], target.numbers.start, target.numbers.stop
            if target.mask == 0xFFFF:
                array[first:end] |= target.marks
            else:
                masked = np.arange(len(array)) & target.mask
                array[(first <= masked) & (masked < end)] |= target.marks
        if self._is_profiling:
            for landmark in firmware_of(self.board).program_ends:
                probe.marks[landmark.address] |= Mark.EXECUTE.value
        probe.postponed[probe.marks & Mark.EXECUTE.value == 0] = 0
        probe.is_tracing = any(each.take_steps for each in self._recordings)
        watches = any(target.marks != Mark.EXECUTE for target in targets)
        self._needs_bus = bool(probe.is_tracing) or watches
        self._can_break = not all(each.is_hook for each in self.breakpoints)

    @contextmanager
    def _without_limits(self) -> Iterator[None]:
        """A hook may run the machine itself, and those steps are not the debugger's."""
        probe = self.probe
        limit, return_sp, count = probe.step_limit, probe.return_sp, probe.step_count
        probe.step_limit, probe.return_sp = NEVER, NO_STACK
        try:
            yield
        finally:
            probe.step_limit = min(NEVER, limit + probe.step_count - count)
            probe.return_sp = return_sp

    def _stopping(
        self, space: Space, mark: int, number: int, location: int = -1, hooks_only: bool = False
    ) -> list[Watch]:
        return [
            each
            for each in list(self.breakpoints)
            if any(target.includes(space, mark, number, location) for target in each.targets)
            and (each.is_hook or not hooks_only)
            and each.should_stop(self.machine)
        ]

    def _place_of_stop(self, watches: list[Watch], address: int, bank: int | None) -> str:
        """The bank is named if one was asked for."""
        is_banked = any(target.locations for each in watches for target in each.targets)
        return self.place(address, bank if is_banked else None)

    def _accessed(self) -> Iterator[Break]:
        z, pc = self.board.z, self.probe.address
        numbers = range(self.probe.first_bus_cycle, z.bus_cycle_count)
        cycles = (z.bus_cycles[number % BUS_LOG_CYCLES] for number in numbers)
        for cycle_kind, address, location, value in [
            (c.kind, c.address, c.location, c.value) for c in cycles
        ]:
            if cycle_kind in _ACCESSES:
                kind, space, mark, template = _ACCESSES[cycle_kind]
                if watches := self._stopping(space, mark, address, location):
                    bank = bank_holding(self.board, location) if space is Space.MEMORY else None
                    place = self._place_of_stop(watches, address, bank)
                    deed = template.format(value=value, address=place, port=f"${address:04X}")
                    yield Break(f"{self.place(pc)} {deed}.", kind, address, value, pc, bank)

    def _entered_line(self) -> Iterator[Break]:
        line, pc = self.probe.line, self.board.z.pc
        if self._stopping(Space.LINES, Mark.EXECUTE, line):
            yield Break(f"Stopped at BASIC line {line}.", "line", line, None, pc)

    def _about_to_execute(self) -> Iterator[Break]:
        board, probe, pc = self.board, self.probe, self.board.z.pc
        if any(landmark.is_reached(board) for landmark in firmware_of(board).program_ends):
            probe.line = 0
        is_setting_out = (board.tstates, pc) == self._setting_out_from
        probe.served_at, probe.served_address = board.tstates, pc
        location = int(board.read_locations(pc))
        try:
            if watches := self._stopping(Space.MEMORY, Mark.EXECUTE, pc, location, is_setting_out):
                bank = bank_holding(board, location)
                place = self._place_of_stop(watches, pc, bank)
                yield Break(f"Stopped at {place}.", "execute", pc, None, pc, bank)
        finally:
            probe.served_at, probe.served_address = board.tstates, pc  # a hook may have taken time
