"""Calling the core, and doing what it returns early to ask for."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from zxemu.core.devices.state import Probe, Stop
from zxemu.core.z80.state import NEVER
from zxemu.machine.hardware import LONGEST_CALL_TSTATES
from zxemu.machine.printer import take_finished_rows
from zxemu.machine.workspace import workspace

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine


def run(
    zx: "Machine", deadline: int = NEVER, frame_deadline: int = NEVER, addresses: Iterable[int] = ()
) -> bool:
    """Run to a time, a frame count or one of the addresses. Returns whether it was an address."""
    z, library = zx._hardware.z, zx._hardware.library
    marked = list(addresses)
    while (now := z.epoch + z.t) < deadline and (frame := z.frame_count) < frame_deadline:
        z.deadline = min(deadline, now + LONGEST_CALL_TSTATES)
        z.frame_deadline = frame + 1 if zx._after_frame else frame_deadline
        if marked:
            probe = workspace(Probe)
            probe.marks[marked] = 1
            try:
                library.call("run_probed", z.pointer, probe.pointer)
            finally:
                probe.marks[marked] = 0
        else:
            library.call("run", z.pointer)
        if zx._after_frame and z.frame_count != frame:
            zx._after_frame(zx)
        if z.stop:
            _serve(zx)
            if z.pc in marked and not z.halted and z.epoch + z.t > now:
                return True
    return False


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
