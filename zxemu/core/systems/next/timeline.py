"""Running from one event to the next. Each device that keeps time says when its next one is."""

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline
from zxemu.core.chips.deck import stop_if_unheard
from zxemu.core.systems.next.bus import is_usual_fetch, slot_of
from zxemu.core.systems.next.state import Next
from zxemu.core.wiring import Phase, signal
from zxemu.core.z80.clock import now
from zxemu.core.z80.execution import run_instructions
from zxemu.core.z80.interrupts import (
    accepts_int,
    accepts_nmi,
    respond_to_int,
    respond_to_nmi,
    stay_halted,
)

_WATCHED = target.watched


@inline
def cpu_tstates(z: Next) -> int:
    return z.earlier_tstates + (now(z) - z.speed_changed_at) // z.tstate_ticks


@inline
def waits_for_dma(z: Next) -> bool:
    return z.is_bus_taken != 0


@compiled
def advance(z: Next, until: int) -> None:
    event_at = signal(z, Phase.CLOCK.value, 0, z.epoch + z.frame_ticks)
    int_line = now(z) < z.int_until
    is_due = (int_line and z.iff1) or z.nmi_pending
    z.limit = max(min(until, event_at) - z.epoch, z.t + 1)

    if z.is_bus_taken:
        signal(z, Phase.BUS_GRANTED.value, 0, 0)
    elif accepts_nmi(z):
        respond_to_nmi(z)
    elif int_line and accepts_int(z):
        respond_to_int(z)
    else:
        z.limit = z.t + 1 if is_due else z.limit
        _run_to_limit(z)

    if z.t >= z.frame_ticks:
        _end_frame(z)


@inline
def _run_to_limit(z: Next) -> None:
    if not z.halted:
        run_instructions(z)
    elif _WATCHED or not is_usual_fetch(z, z.pc):
        stay_halted(z)
    else:
        fetch_ticks = z.read_ticks[slot_of(z.pc)] + z.tstate_ticks
        fetches = (z.limit - z.t + fetch_ticks - 1) // fetch_ticks
        z.t += fetches * fetch_ticks
        z.refresh += fetches


@inline
def _end_frame(z: Next) -> None:
    signal(z, Phase.CLOCK.value, 0, 0)
    z.last_frame_ticks = z.frame_ticks
    z.t -= z.frame_ticks
    z.epoch += z.frame_ticks
    z.frame_count += 1
    stop_if_unheard(z)
    signal(z, Phase.FRAME.value, 0, 0)
