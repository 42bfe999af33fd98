"""The circuits that make sync.

VSYNC is a latch: an IN with A0 low sets it, and any OUT clears it. The ZX80 has no timer for
HSYNC, which comes from counting M1 cycles after an interrupt acknowledge. The ZX81 has a counter
of 207 T, which the acknowledge restarts, and whose pulses can also be NMIs.
"""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.systems.zx8x.state import LINE_TSTATES, Zx8x
from zxemu.core.systems.zx8x.television import receive_sync
from zxemu.core.z80.clock import leave_inner_loop
from zxemu.core.z80.state import NEVER

HSYNC_TSTATES = 16
_RESTART_TO_HSYNC_TSTATES = 16
_M1_THAT_STARTS_HSYNC, _M1_THAT_ENDS_HSYNC = 2, 4


@inline
def _set_hsync(z: Zx8x, time: int, hsync: int) -> None:
    if hsync and not z.hsync and not z.vsync:
        z.line_counter = (z.line_counter + 1) & 7
    z.hsync = hsync
    receive_sync(z, time, hsync | z.vsync)


@inline
def set_vsync(z: Zx8x, vsync: int) -> None:
    z.vsync = vsync
    if vsync:
        z.line_counter = 0
    receive_sync(z, z.t, z.hsync | vsync)


@compiled
def clock_m1_chain(z: Zx8x) -> None:
    if z.m1_chain == _M1_THAT_STARTS_HSYNC:
        _set_hsync(z, z.t, 1)
    if z.m1_chain < _M1_THAT_ENDS_HSYNC:
        z.m1_chain += 1
    else:
        _set_hsync(z, z.t, 0)
        z.m1_chain = 0


@inline
def _expect_wait(z: Zx8x) -> None:
    pulse_start = z.next_edge_at - (HSYNC_TSTATES if z.hsync else 0)
    z.wait_from = pulse_start if z.nmi_generator else NEVER


@compiled
def _pass_counter_edge(z: Zx8x) -> None:
    _set_hsync(z, z.next_edge_at, z.hsync ^ 1)
    z.nmi_pending |= z.hsync & z.nmi_generator
    z.next_edge_at += HSYNC_TSTATES if z.hsync else LINE_TSTATES - HSYNC_TSTATES
    _expect_wait(z)


@inline
def run_counter(z: Zx8x) -> None:
    """Catch up. An edge counts once the T-state that it begins is over."""
    while z.next_edge_at < z.t:
        _pass_counter_edge(z)


@inline
def switch_nmi_generator(z: Zx8x, on: int) -> None:
    z.nmi_pending |= z.hsync & on & ~z.nmi_generator
    z.nmi_generator = on
    _expect_wait(z)
    leave_inner_loop(z)


@inline
def notice_acknowledge(z: Zx8x) -> None:
    if z.has_line_timer:
        _set_hsync(z, z.t, 0)
        z.next_edge_at = z.t + _RESTART_TO_HSYNC_TSTATES
        _expect_wait(z)
    else:
        z.m1_chain = 1
