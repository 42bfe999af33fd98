"""Stands between a machine and its core while it is being debugged, and acts on the probe."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from zxemu.basic.areas import AREAS
from zxemu.board import running as runner
from zxemu.core.build.native import library
from zxemu.core.chips.state import Stop
from zxemu.core.probe.state import NO_STACK, Call, Event, Mark, Probe
from zxemu.core.z80.state import BUS_LOG_CYCLES, NEVER, Cycle
from zxemu.debug.breakpoints import Break, Breakpoint, Space
from zxemu.debug.history import History
from zxemu.debug.host_port import PORT_MASK, PRINT_PORT, HostPort
from zxemu.debug.profile import Profile
from zxemu.debug.trace import Trace
from zxemu.firmware.editor import Landmark

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

Tool = Breakpoint | Profile | Trace

_MAIN_4 = Landmark(0x1303, "76fdcb01ae")
# Where each ROM goes to give its report. PPC keeps the last line, so it cannot tell.
_PROGRAM_ENDS = {
    "48k": (_MAIN_4,),
    "128k": (_MAIN_4, Landmark(0x0321, "ed7bb25c33"), Landmark(0x25CB, "ed7bb25c33")),
    "ts2068": (Landmark(0x0E8D, "76fd7e00"),),
    "zx80": (Landmark(0x0488, "cde006"),),
    "zx81": (Landmark(0x06AE, "fdcb387e"),),
}
_ACCESSES = {
    Cycle.READ.value: ("read", Space.MEMORY, Mark.READ, "read ${value:02X} from {address}"),
    Cycle.WRITE.value: ("write", Space.MEMORY, Mark.WRITE, "wrote ${value:02X} to {address}"),
    Cycle.PORT_IN.value: ("in", Space.PORTS, Mark.READ, "read ${value:02X} from port {port}"),
    Cycle.PORT_OUT.value: ("out", Space.PORTS, Mark.WRITE, "wrote ${value:02X} to port {port}"),
}


class Done(Exception):
    """The steps that were asked for have been taken."""


class Monitor:
    def __init__(self, zx: "Machine") -> None:
        self.zx, self.probe, self.history = zx, Probe(), History()
        self.breakpoints: list[Breakpoint] = []
        self.host_port: HostPort | None = None
        self._recorders: list[Profile | Trace] = []
        self._setting_out_from: tuple[int, int] | None = None  # the time and PC
        self._needs_bus = self._can_break = False
        self.probe.is_debugging, self.probe.served_at = 1, -1
        self.probe.step_limit, self.probe.return_sp = NEVER, NO_STACK
        self.probe.line_variable = AREAS[zx._spec.dialect].line_number
        self.probe.has_statements = zx._spec.family.name == "spectrum"

    @property
    def _is_profiling(self) -> bool:
        return any(isinstance(each, Profile) for each in self._recorders)

    def add(self, tool: Tool) -> None:
        if isinstance(tool, Profile) and not self._is_profiling:
            self.probe.line = 0  # only a profile notices the program's end, so this may be stale
        if isinstance(tool, Breakpoint):
            self.breakpoints.append(tool)
        else:
            self._recorders.append(tool)
        self._arm()

    def remove(self, tool: Tool) -> None:
        self.breakpoints = [each for each in self.breakpoints if each is not tool]
        self._recorders = [each for each in self._recorders if each is not tool]
        self._arm()

    def place(self, address: int) -> str:
        name = self.zx.symbols.place(address)
        return f"${address:04X}" + (f" ({name})" if name else "")

    @contextmanager
    def moving(
        self, steps: int | None, return_sp: int, follows_pops: bool, is_onward: bool
    ) -> Iterator[None]:
        """While the debugger runs the machine. A breakpoint where it sets out does not count."""
        probe = self.probe
        probe.step_limit = NEVER if steps is None else probe.step_count + steps
        probe.return_sp, probe.follows_pops = return_sp, follows_pops
        self._setting_out_from = self.zx.tstates, -1 if is_onward else self.zx.cpu.pc
        try:
            yield
        finally:
            probe.step_limit, probe.return_sp, self._setting_out_from = NEVER, NO_STACK, None

    def call_core(self, goals: list[int], call: Call | None) -> None:
        zx, z, probe = self.zx, self.zx._hardware.z, self.probe
        keeps_history = self._can_break or self._setting_out_from is not None
        if keeps_history:
            self.history.before_running(zx, (probe.served_at, probe.served_address))
            z.deadline = min(z.deadline, zx.tstates + zx.clock_hz)
        else:
            self.history.clear()
        if probe.is_tracing:
            z.frame_deadline = min(z.frame_deadline, z.frame_count + 1)
        step_count, frame_start = probe.step_count, zx.tstates - zx.frame_tstates
        if self.host_port:  # only for now, so that no copy of the machine has it
            z.host_port_mask, z.host_port = PORT_MASK, PRINT_PORT
        try:
            if keeps_history or self.breakpoints or self._recorders:
                core = library(zx._spec.family.name, self._needs_bus)
                runner.call_probed(zx, goals, call, probe, core)
            else:
                runner.call_core(zx, goals, call)
        finally:  # Ctrl-C arrives just as the core returns
            z.host_port_mask = z.host_port = 0
            if keeps_history:
                self.history.after_running(zx, probe.step_count - step_count)
            self._hand_on_trace(frame_start)

    def serve(self, reasons: int) -> None:
        """Run the hooks and conditions, and raise whatever is to stop the machine."""
        z, probe = self.zx._hardware.z, self.probe
        events, probe.events = probe.events, 0
        stops: list[Exception | None] = []
        if reasons & Stop.HOST_PORT and self.host_port:
            stops.append(self.host_port._receive(z.host_port_written, z.host_port_value))
        with self._without_limits():
            if events & Event.ACCESS:
                stops += self._accessed()
            if events & Event.LINE:
                stops += self._entered_line()
            if events & Event.EXECUTE:
                stops += self._about_to_execute()
        if events & Event.DONE:
            stops.append(Done())
        if stop := next(filter(None, stops), None):
            raise stop

    def _arm(self) -> None:
        probe = self.probe
        arrays = {
            Space.MEMORY: probe.marks,
            Space.PORTS: probe.port_marks,
            Space.LINES: probe.line_marks,
        }
        for array in arrays.values():
            array[:] = 0
        for target in (breakpoint._target for breakpoint in self.breakpoints):
            array, first, end = arrays[target.space], target.numbers.start, target.numbers.stop
            if target.mask == 0xFFFF:
                array[first:end] |= target.marks
            else:
                array[np.arange(len(array)) & target.mask == first] |= target.marks
        if self._is_profiling:
            for landmark in _PROGRAM_ENDS[self.zx._spec.dialect]:
                probe.marks[landmark.address] |= Mark.EXECUTE.value
        probe.postponed[probe.marks & Mark.EXECUTE.value == 0] = 0
        probe.is_tracing = any(isinstance(each, Trace) for each in self._recorders)
        watches = any(each._target.marks != Mark.EXECUTE for each in self.breakpoints)
        self._needs_bus = bool(probe.is_tracing) or watches
        self._can_break = not all(each._is_hook for each in self.breakpoints)

    def _hand_on_trace(self, frame_start: int) -> None:
        count, self.probe.trace_count = self.probe.trace_count, 0
        for trace in self._recorders:
            if isinstance(trace, Trace):
                trace._extend(self.probe.buffer.view(Probe.dtype)["trace"][0, :count], frame_start)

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

    def _stopping(self, space: Space, mark: int, number: int, hooks_only: bool = False) -> bool:
        answers = [
            each._should_stop(self.zx)
            for each in self.breakpoints
            if each._target.includes(space, mark, number) and (each._is_hook or not hooks_only)
        ]
        return any(answers)

    def _accessed(self) -> Iterator[Break]:
        z, pc = self.zx._hardware.z, self.probe.address
        numbers = range(self.probe.first_bus_cycle, z.bus_cycle_count)
        cycles = (z.bus_cycles[number % BUS_LOG_CYCLES] for number in numbers)
        for cycle_kind, address, value in [(c.kind, c.address, c.value) for c in cycles]:
            if cycle_kind in _ACCESSES:
                kind, space, mark, template = _ACCESSES[cycle_kind]
                if self._stopping(space, mark, address):
                    port = f"${address:04X}"
                    deed = template.format(value=value, address=self.place(address), port=port)
                    yield Break(f"{self.place(pc)} {deed}.", kind, address, value, pc)

    def _entered_line(self) -> Iterator[Break]:
        line, pc = self.probe.line, self.zx.cpu.pc
        if self._stopping(Space.LINES, Mark.EXECUTE, line):
            yield Break(f"Stopped at BASIC line {line}.", "line", line, None, pc)

    def _about_to_execute(self) -> Iterator[Break]:
        zx, probe, pc = self.zx, self.probe, self.zx.cpu.pc
        if any(landmark.is_reached(zx) for landmark in _PROGRAM_ENDS[zx._spec.dialect]):
            probe.line = 0
        is_setting_out = (zx.tstates, pc) == self._setting_out_from
        probe.served_at, probe.served_address = zx.tstates, pc
        try:
            if self._stopping(Space.MEMORY, Mark.EXECUTE, pc, hooks_only=is_setting_out):
                yield Break(f"Stopped at {self.place(pc)}.", "execute", pc, None, pc)
        finally:
            probe.served_at, probe.served_address = zx.tstates, pc  # a hook may have taken time
