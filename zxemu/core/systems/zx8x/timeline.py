"""Running from one event to the next: a sync edge, an interrupt, or the end of a line."""

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline
from zxemu.core.systems.zx8x.state import A6, Zx8x
from zxemu.core.systems.zx8x.sync import run_counter
from zxemu.core.systems.zx8x.television import line_overdue_at, scan_until
from zxemu.core.z80.bus import fetch
from zxemu.core.z80.execution import run_instructions
from zxemu.core.z80.interrupts import (
    accepts_int,
    accepts_nmi,
    respond_to_int,
    respond_to_nmi,
    skip_halted_time,
)

_WATCHED = target.watched


@compiled
def advance(z: Zx8x, until: int) -> None:
    z.limit = max(min(until, z.next_edge_at + 1, line_overdue_at(z.television)), z.t + 1)
    if accepts_nmi(z):
        respond_to_nmi(z)
    elif not z.bus_address & A6 and accepts_int(z):
        respond_to_int(z)
    elif z.halted:
        _stay_halted(z)
    else:
        if z.nmi_pending:
            z.limit = z.t + 1
        run_instructions(z)
    run_counter(z)
    scan_until(z, z.t)


@inline
def _stay_halted(z: Zx8x) -> None:
    """A halted CPU only counts R, so skip to the fetch that matters, and make that one.

    It is the last before the limit, or the first whose refresh address has A6 low.
    """
    if not (_WATCHED or z.m1_chain or z.nmi_pending):
        if z.iff1:
            fetches_with_a6_high = -z.refresh & 0x7F if z.refresh & A6 else 0
            z.limit = min(z.limit, z.t + 4 * fetches_with_a6_high + 4)
        z.limit = max(z.limit - 4, z.t)
        skip_halted_time(z)
    fetch(z, z.pc)
