"""The outer loops of a whole computer. Each family supplies `advance`."""

from collections.abc import Callable
from importlib import import_module

from zxemu.core import target
from zxemu.core.devices.deck import ask_for_pulses, refill_time
from zxemu.core.devices.state import Computer, Probe, Stop
from zxemu.core.jit import inline
from zxemu.core.z80.clock import now

# Respond to an interrupt, or run at least one instruction and at most until the time given.
_advance: Callable[[Computer, int], None] = import_module(
    f"zxemu.core.{target.family}.timeline"
).advance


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
        _advance(z, now(z) + 1)
        if probe.marks[z.pc & 0xFFFF] and not z.halted:
            z.stop |= Stop.PROBE.value
