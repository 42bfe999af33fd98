"""Calling the core, and doing what it returns early to ask for."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from zxemu.board.board import LONGEST_CALL_TSTATES
from zxemu.board.workspace import workspace
from zxemu.core.build.native import Library
from zxemu.core.chips.state import Stop
from zxemu.core.probe.state import Call, Mark, Probe
from zxemu.core.z80.state import NEVER
from zxemu.machine.printer import take_finished_rows

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine


def run(
    zx: "Machine",
    deadline: int = NEVER,
    frame_deadline: int = NEVER,
    addresses: Iterable[int] = (),
    call: Call | None = None,
) -> bool:
    """Run to a time, a frame count or one of the addresses. Returns whether it was an address.

    With `call`, that routine is followed, and the run also ends if it strays.
    """
    z, goals = zx._hardware.z, list(addresses)
    while (now := z.epoch + z.t) < deadline and (frame := z.frame_count) < frame_deadline:
        z.deadline = min(deadline, now + LONGEST_CALL_TSTATES)
        z.frame_deadline = frame + 1 if zx._after_frame else frame_deadline
        pc, monitor = z.pc, zx._monitor
        if monitor:
            monitor.call_core(goals, call)
        else:
            call_core(zx, goals, call)
        if zx._after_frame and z.frame_count != frame:
            zx._after_frame(zx)
        if z.stop:
            _serve(zx)
            has_moved = z.epoch + z.t > now or z.pc != pc  # a hook can move it in no time
            if (z.pc in goals and not z.halted and has_moved) or (call and call.has_strayed):
                return True
    return False


def call_core(zx: "Machine", goals: list[int], call: Call | None) -> None:
    if goals:
        call_probed(zx, goals, call, workspace(Probe), zx._hardware.library)
    else:
        zx._hardware.library.call("run", zx._hardware.z.pointer)


def call_probed(
    zx: "Machine", goals: list[int], call: Call | None, probe: Probe, library: Library
) -> None:
    probe.marks[goals] |= Mark.GOAL.value
    probe.is_calling = call is not None
    if call:
        probe.call.buffer[:] = call.buffer
    try:
        library.call("run_probed", zx._hardware.z.pointer, probe.pointer)
    finally:
        probe.marks[goals] &= 0xFF ^ Mark.GOAL
        if call:
            call.buffer[:] = probe.call.buffer


def _serve(zx: "Machine") -> None:
    z = zx._hardware.z
    reasons, z.stop = z.stop, 0
    if reasons & Stop.PULSES_NEEDED:
        zx.tape._refill()
    if reasons & Stop.PAPER_FULL:
        take_finished_rows(z, zx._paper)
    if reasons & Stop.LOAD_TRAP:
        zx._traps().load()
    if reasons & Stop.SAVE_TRAP:
        zx._traps().save()
    if zx._monitor:
        zx._monitor.serve(reasons)
