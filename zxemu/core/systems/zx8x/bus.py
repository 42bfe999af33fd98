"""The bus of the ZX80 and ZX81, on which executing the display file makes the picture."""

from zxemu.core.build.jit import compiled, inline, rarely
from zxemu.core.chips.deck import notice_read, tape_level
from zxemu.core.chips.keyboard import scan_keys
from zxemu.core.chips.traps import check_tape_traps
from zxemu.core.systems.zx8x.characters import show_character
from zxemu.core.systems.zx8x.memory import locate, peek, poke
from zxemu.core.systems.zx8x.state import A6, ECHO_START, Zx8x
from zxemu.core.systems.zx8x.sync import (
    HSYNC_TSTATES,
    clock_m1_chain,
    notice_acknowledge,
    run_counter,
    set_vsync,
    switch_nmi_generator,
)
from zxemu.core.wiring import UNANSWERED, Phase, signal
from zxemu.core.z80.clock import leave_inner_loop, r_register

__all__ = ["locate", "peek"]  # the rest of the `Bus`

_NOP = 0x00
_REGULAR_SCAN_TSTATES = 1500


@compiled
def _wait(z: Zx8x, wait_tstate: int) -> None:
    """While NMI is low, a ZX81 holds WAIT low too, unless the CPU is halted."""
    if not z.halted:
        z.t = max(z.t, z.wait_from + HSYNC_TSTATES - wait_tstate)


@inline
def _spend(z: Zx8x, address: int, tstates: int, wait_tstate: int) -> None:
    z.bus_address = address
    if rarely(z.t + wait_tstate >= z.wait_from):
        _wait(z, wait_tstate)
    z.t += tstates


@inline
def is_usual_fetch(z: Zx8x, address: int) -> bool:
    return not address & 0x8000 | z.m1_chain | z.iff1 | (z.t + 1 >= z.wait_from)


@inline
def usual_fetch(z: Zx8x, address: int) -> int:
    idle(z, z.i << 8 | r_register(z), 4)
    return peek(z, address)


@inline
def fetch(z: Zx8x, address: int) -> int:
    return usual_fetch(z, address) if is_usual_fetch(z, address) else _eventful_fetch(z, address)


@inline
def _is_display(z: Zx8x, address: int) -> bool:
    """M1NOT must be switched off for a program so big that its display file is above 32K.

    Ours is off while interrupts are on, as they are only while the ROM shows a row.
    """
    return address >= (ECHO_START if z.has_m1not and not z.iff1 else 0x8000)


@inline
def _eventful_fetch(z: Zx8x, address: int) -> int:
    if z.m1_chain:
        clock_m1_chain(z)
    opcode = peek(z, address & 0x7FFF if address >= ECHO_START else address)
    _spend(z, z.i << 8 | r_register(z), 4, 1)
    is_character = _is_display(z, address) and not opcode & 0x40 and not z.halted
    # A character ends with its refresh address on the bus; an instruction may end with any.
    if z.iff1 and not (is_character and z.bus_address & A6):
        leave_inner_loop(z)
    if is_character:
        run_counter(z)
        show_character(z, address, opcode)
        return _NOP
    return opcode


@inline
def read(z: Zx8x, address: int) -> int:
    _spend(z, address, 3, 1)
    return peek(z, address)


@inline
def write(z: Zx8x, address: int, value: int) -> None:
    _spend(z, address, 3, 1)
    poke(z, address, value)


@inline
def idle(z: Zx8x, address: int, tstates: int) -> None:
    """No WAIT is sampled, but the address still drives INT."""
    z.bus_address = address
    z.t += tstates


@inline
def _begin_port_cycle(z: Zx8x, port: int) -> None:
    _spend(z, port, 4, 2)
    run_counter(z)
    check_tape_traps(z, peek(z, (z.sp + 1) & 0xFFFF) << 8 | peek(z, z.sp))


@compiled
def port_in(z: Zx8x, port: int) -> int:
    _begin_port_cycle(z, port)
    value = signal(z, Phase.READ.value, port, UNANSWERED) if port & 1 else _read_fe(z, port)
    return signal(z, Phase.AFTER_READ.value, port, value & 0xFF)


@inline
def _read_fe(z: Zx8x, port: int) -> int:
    # INKEY$ finds the NMI generator on, or in FAST mode, VSYNC on since before its scan.
    is_old_vsync = z.vsync != 0 and z.t - z.television.sync_started_at > _REGULAR_SCAN_TSTATES
    is_inkey = z.has_line_timer != 0 and (z.nmi_generator != 0 or is_old_vsync)
    if not z.nmi_generator:
        set_vsync(z, 1)
    if z.deck.automatic:
        notice_read(z, port, False)
    level = tape_level(z) if z.deck.playing else 0
    return level << 7 | z.is_50_hz << 6 | 0x20 | scan_keys(z, port, not is_inkey)


@compiled
def port_out(z: Zx8x, port: int, value: int) -> None:
    _begin_port_cycle(z, port)
    set_vsync(z, 0)
    if z.has_line_timer and port & 3 != 3:
        switch_nmi_generator(z, port >> 1 & 1)  # FE is on, FD is off
    signal(z, Phase.WRITE.value, port, value)


@inline
def acknowledge(z: Zx8x) -> int:
    notice_acknowledge(z)
    z.t += 7
    return 0xFF
