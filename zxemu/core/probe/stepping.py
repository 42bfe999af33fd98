"""What the probe does before and after each step."""

from zxemu.core.build import target
from zxemu.core.build.jit import inline, widen
from zxemu.core.probe.state import (
    COUNTED_PAGES,
    LINE_NUMBERS,
    NO_STACK,
    SLOTS,
    TRACE_STEPS,
    WINDOW_BYTES,
    WINDOWS,
    Activity,
    Event,
    Mark,
    Probe,
)
from zxemu.core.z80.bus import locate, peek
from zxemu.core.z80.clock import now
from zxemu.core.z80.state import BUS_LOG_CYCLES, Cpu, Cycle

_WATCHED = target.watched


@inline
def word_at(z: Cpu, address: int) -> int:
    return peek(z, address & 0xFFFF) | peek(z, (address + 1) & 0xFFFF) << 8


@inline
def is_return(code: int) -> bool:
    """RET, RET cc, RETI or RETN."""
    return code & 0xFF == 0xC9 or code & 0xC7 == 0xC0 or code & 0xC7FF == 0x45ED


@inline
def is_indirect_jump(code: int) -> bool:
    """JP (HL), JP (IX) or JP (IY)."""
    return code & 0xFF == 0xE9 or code & 0xFFDF == 0xE9DD


@inline
def look_ahead(z: Cpu, probe: Probe) -> None:
    if z.halted:
        return
    pc = z.pc & 0xFFFF
    if probe.step_count >= probe.step_limit:
        probe.events |= Event.DONE.value
    elif probe.marks[pc] & Mark.EXECUTE.value:
        if probe.postponed[pc] == z.sp + 1:
            probe.postponed[pc] = 0
            probe.served_at, probe.served_address = now(z), pc
        if probe.served_at != now(z) or probe.served_address != pc:
            probe.events |= Event.EXECUTE.value


@inline
def note_paging(z: Cpu, probe: Probe) -> None:
    if _WATCHED and probe.is_tracing:
        first = (probe.trace_count & (TRACE_STEPS - 1)) * SLOTS
        for slot in range(SLOTS):
            probe.trace_paging[first + slot] = locate(z, slot * WINDOW_BYTES)


@inline
def classify_as_dma(z: Cpu, probe: Probe, start: int) -> None:
    """Its time goes to the instruction before, and a breakpoint that it put off is not met anew."""
    probe.activity = Activity.DMA.value
    if probe.served_at == start:
        probe.served_at = now(z)


@inline
def classify(z: Cpu, probe: Probe, pc: int, sp: int, iff1: int, halted: int) -> None:
    """Tell what the step was, from the registers before it. Only an interrupt pushes and masks."""
    has_masked = (iff1 != 0 and z.iff1 == 0) or z.nmi_refused_at == now(z)
    if has_masked and z.sp == (sp - 2) & 0xFFFF:
        probe.activity, probe.address = Activity.INTERRUPT.value, z.pc
        probe.location = locate(z, z.pc & 0xFFFF)
        if not halted and probe.marks[pc & 0xFFFF] & Mark.EXECUTE.value:
            probe.postponed[pc & 0xFFFF] = sp + 1
    elif halted:
        probe.activity, probe.address = Activity.HALTED.value, (pc - 1) & 0xFFFF
        probe.location = locate(z, probe.address)
    else:
        probe.activity, probe.address = Activity.INSTRUCTION.value, pc
        probe.visits[pc & 0xFFFF] += 1
    if not halted:
        probe.step_count += 1


@inline
def look_back(z: Cpu, probe: Probe, code: int, sp: int, start: int, tstates: int) -> None:
    """Given the four bytes at PC, SP and the time from before a step, and the CPU's T-states."""
    probe.tstates[probe.address & 0xFFFF] += tstates
    _count_in_window(probe, tstates)
    probe.line_tstates[probe.line & (LINE_NUMBERS - 1)] += tstates
    if probe.activity == Activity.INSTRUCTION.value:
        _notice_line(z, probe, code)
        if probe.return_sp != NO_STACK:
            _notice_return(z, probe, code, sp)
    if _WATCHED:
        # A Next's clock ticks several times in each of a slow CPU's T-states, which is no delay.
        delay_tstates = max(_notice_accesses(z, probe) - (now(z) - start - tstates), 0)
        if probe.is_tracing:
            _trace(z, probe, code, start, tstates, delay_tstates)


@inline
def _count_in_window(probe: Probe, tstates: int) -> None:
    address = probe.address & 0xFFFF
    place = probe.location // WINDOW_BYTES * SLOTS + address // WINDOW_BYTES
    if not 0 <= place < COUNTED_PAGES * SLOTS:
        return
    if not probe.window_numbers[place] and probe.window_count < WINDOWS:
        probe.window_count += 1
        probe.window_numbers[place] = probe.window_count
    if probe.window_numbers[place]:
        index = (widen(probe.window_numbers[place]) - 1) * WINDOW_BYTES + address % WINDOW_BYTES
        probe.window_tstates[index] += tstates
        if probe.activity == Activity.INSTRUCTION.value:
            probe.window_visits[index] += 1


@inline
def _notice_line(z: Cpu, probe: Probe, code: int) -> None:
    """Every ROM enters a line with LD (PPC),DE. A Spectrum's has the statement's number in A."""
    number = word_at(z, probe.line_variable)
    if not 0 < number < LINE_NUMBERS:
        probe.line = 0
    elif code == probe.line_variable << 16 | 0x53ED:
        probe.line = number
        if z.a <= 1 or not probe.has_statements:
            probe.line_visits[number] += 1
            if probe.line_marks[number]:
                probe.events |= Event.LINE.value


@inline
def _notice_return(z: Cpu, probe: Probe, code: int, sp: int) -> None:
    if not 0 < (z.sp - probe.return_sp) & 0xFFFF < 0x8000:
        return
    if (is_return(code) and z.sp != sp) or is_indirect_jump(code):
        probe.events |= Event.DONE.value
    elif probe.follows_pops:
        probe.return_sp = z.sp


@inline
def _notice_accesses(z: Cpu, probe: Probe) -> int:
    """Returns the step's contention."""
    delay_tstates = marks = 0
    for number in range(probe.first_bus_cycle, z.bus_cycle_count):
        cycle = z.bus_cycles[number & (BUS_LOG_CYCLES - 1)]
        delay_tstates += cycle.delay_tstates
        address = cycle.address & 0xFFFF
        if cycle.kind == Cycle.READ.value:
            marks |= widen(probe.marks[address]) & Mark.READ.value
        elif cycle.kind == Cycle.WRITE.value:
            marks |= widen(probe.marks[address]) & Mark.WRITE.value
        elif cycle.kind == Cycle.PORT_IN.value:
            marks |= widen(probe.port_marks[address]) & Mark.READ.value
        elif cycle.kind == Cycle.PORT_OUT.value:
            marks |= widen(probe.port_marks[address]) & Mark.WRITE.value
    if marks:
        probe.events |= Event.ACCESS.value
    return delay_tstates


@inline
def _trace(z: Cpu, probe: Probe, code: int, start: int, tstates: int, delay_tstates: int) -> None:
    latest = probe.trace[(probe.trace_count - 1) & (TRACE_STEPS - 1)]
    if probe.trace_count and probe.activity == latest.activity >= Activity.HALTED.value:
        latest.tstates += tstates
        latest.delay_tstates += delay_tstates
        return
    step = probe.trace[probe.trace_count & (TRACE_STEPS - 1)]
    probe.trace_count += 1
    if probe.trace_count >= TRACE_STEPS:
        probe.events |= Event.TRACE_FULL.value
    step.activity, step.address = probe.activity, probe.address
    step.start_tstate = start
    step.tstates, step.delay_tstates = tstates, delay_tstates
    # In a ZX80's or ZX81's display file, the CPU is given a NOP in place of the byte.
    step.code = code & ~0xFF | z.bus_cycles[probe.first_bus_cycle & (BUS_LOG_CYCLES - 1)].value
    step.af, step.bc, step.de, step.hl = z.a << 8 | z.f, z.bc, z.de, z.hl
    step.ix, step.iy, step.sp = z.ix, z.iy, z.sp
