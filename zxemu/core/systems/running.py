"""The outer loops of a whole computer. Each family supplies `advance`."""

from collections.abc import Callable
from importlib import import_module

from zxemu.core.build import target
from zxemu.core.build.jit import inline
from zxemu.core.chips.deck import ask_for_pulses, refill_time
from zxemu.core.computer import Computer
from zxemu.core.probe.calls import follow_call
from zxemu.core.probe.state import Mark, Probe
from zxemu.core.probe.stepping import (
    classify,
    classify_as_dma,
    look_ahead,
    look_back,
    note_paging,
    word_at,
)
from zxemu.core.probe.tree import grow_tree
from zxemu.core.z80.bus import locate
from zxemu.core.z80.clock import fetch_count, now
from zxemu.core.z80.state import Stop


@inline
def _never(z: Computer) -> bool:
    return False


_timeline = import_module(f"zxemu.core.systems.{target.family}.timeline")

# Respond to an interrupt, or run at least one instruction and at most until the time given.
_advance: Callable[[Computer, int], None] = _timeline.advance

# A family may also have a CPU that changes its speed, and a DMA that takes the bus from it.
_cpu_tstates: Callable[[Computer], int] = getattr(_timeline, "cpu_tstates", now)
_waits_for_dma: Callable[[Computer], bool] = getattr(_timeline, "waits_for_dma", _never)
_HAS_DMA = _waits_for_dma is not _never


@inline
def _may_go_on(z: Computer) -> bool:
    ask_for_pulses(z)
    return z.stop == 0 and now(z) < z.deadline and z.frame_count < z.frame_deadline


@inline
def run_freely(z: Computer) -> None:
    while _may_go_on(z):
        _advance(z, min(z.deadline, refill_time(z)))


@inline
def run_with_probe(z: Computer, probe: Probe) -> None:
    while _may_go_on(z):
        pc, sp = z.pc, z.sp
        if probe.is_debugging:
            _debug_step(z, probe)
        else:
            _advance(z, now(z) + 1)
        if probe.is_calling:
            follow_call(z, probe.call, pc, sp)
            if probe.call.has_strayed:
                z.stop |= Stop.PROBE.value
        is_waiting = z.halted or _waits_for_dma(z)
        if probe.events or (probe.marks[z.pc & 0xFFFF] & Mark.GOAL.value and not is_waiting):
            z.stop |= Stop.PROBE.value


@inline
def _debug_step(z: Computer, probe: Probe) -> None:
    if not _waits_for_dma(z):
        look_ahead(z, probe)
    if probe.events:
        return
    pc, sp, iff1, halted, start = z.pc, z.sp, z.iff1, z.halted, now(z)
    code = word_at(z, pc) | word_at(z, pc + 2) << 16
    location = locate(z, pc & 0xFFFF)  # now, since the instruction may page itself out
    start_tstates, fetches, refresh = _cpu_tstates(z), fetch_count(z), z.refresh
    note_paging(z, probe)
    probe.first_bus_cycle = z.bus_cycle_count
    _advance(z, start + 1)
    tstates = _cpu_tstates(z) - start_tstates
    if _HAS_DMA and fetch_count(z) == fetches and z.refresh == refresh:
        classify_as_dma(z, probe, start)
    else:
        probe.location = location
        classify(z, probe, pc, sp, iff1, halted)
    look_back(z, probe, code, sp, start, tstates)
    if probe.tree.profile_count:
        grow_tree(z, probe, code, sp, tstates)
