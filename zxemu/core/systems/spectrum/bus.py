"""The Spectrum's bus. Memory is here; ports are in `ports`."""

from zxemu.core.build.jit import inline, rarely, widen
from zxemu.core.systems.spectrum.log import log_event
from zxemu.core.systems.spectrum.memory import locate, peek, slot_of
from zxemu.core.systems.spectrum.ports import port_in, port_out
from zxemu.core.systems.spectrum.state import (
    CONTENDED,
    MEMORY_BYTES,
    NO_SCREEN,
    PAGE_BYTES,
    SCREEN_BYTES,
    SNOWING,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import contend, contend_each_tstate, disturb_fetch

__all__ = ["locate", "peek", "port_in", "port_out"]  # the rest of the `Bus`


@inline
def is_usual_fetch(z: Spectrum, address: int) -> bool:
    return widen(z.fetch_hazards[slot_of(address)]) <= CONTENDED


@inline
def usual_fetch(z: Spectrum, address: int) -> int:
    opcode = peek(z, address)
    if rarely(z.fetch_hazards[slot_of(address)] & CONTENDED):
        contend(z)
        z.last_contended_byte = opcode
    z.t += 4
    return opcode


@inline
def fetch(z: Spectrum, address: int) -> int:
    opcode = usual_fetch(z, address)
    if rarely(z.fetch_hazards[slot_of(address)] & SNOWING):
        disturb_fetch(z)
    return opcode


@inline
def read(z: Spectrum, address: int) -> int:
    value = peek(z, address)
    if rarely(z.contended[slot_of(address)]):
        contend(z)
        z.last_contended_byte = value
    z.t += 3
    return value


@inline
def write(z: Spectrum, address: int, value: int) -> None:
    slot = slot_of(address)
    index = (widen(z.write_offsets[slot]) + address) & (MEMORY_BYTES - 1)
    if rarely(z.contended[slot]):  # as every screen is
        contend(z)
        z.t += 3
        z.last_contended_byte = value
        offset, screen = address & (PAGE_BYTES - 1), widen(z.screen_offsets[slot])
        if offset < SCREEN_BYTES and screen != NO_SCREEN and widen(z.memory[index]) != value:
            log_event(z, screen + offset, value)
    else:
        z.t += 3
    z.memory[index] = value


@inline
def idle(z: Spectrum, address: int, tstates: int) -> None:
    if rarely(z.contended_without_mreq[slot_of(address)]):
        contend_each_tstate(z, tstates)
    else:
        z.t += tstates


@inline
def acknowledge(z: Spectrum) -> int:
    z.t += 7
    return 0xFF
