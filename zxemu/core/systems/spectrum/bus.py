"""The Spectrum's bus. Memory is here; ports are in `ports`."""

from zxemu.core.build import target
from zxemu.core.build.jit import compiled, inline, rarely, widen
from zxemu.core.systems.spectrum.log import log_event
from zxemu.core.systems.spectrum.memory import locate as locate_as_paged
from zxemu.core.systems.spectrum.memory import peek as peek_as_paged
from zxemu.core.systems.spectrum.memory import slot_of
from zxemu.core.systems.spectrum.ports import port_in, port_out
from zxemu.core.systems.spectrum.state import (
    CONTENDED,
    DOS_ENTRIES_END,
    DOS_ROM,
    MEMORY_BYTES,
    NO_SCREEN,
    PAGE_BYTES,
    ROM_BYTES,
    ROM_PAGE,
    SCREEN_BYTES,
    SNOWING,
    WATCHED,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import contend, contend_each_tstate, disturb_fetch
from zxemu.core.wiring import Phase, signal

__all__ = ["port_in", "port_out"]  # the rest of the `Bus`

_IS_TRACED = target.watched
_LONGEST_INSTRUCTION_BYTES = 4


@inline
def locate(z: Spectrum, address: int) -> int:
    """The debugger looks at an instruction before its fetch, which may page in another ROM."""
    is_entering_dos = z.unwatched_rom_bytes < z.pc < DOS_ENTRIES_END
    if is_entering_dos and 0 <= address - z.pc < _LONGEST_INSTRUCTION_BYTES:
        return ROM_PAGE * PAGE_BYTES + DOS_ROM * ROM_BYTES + address
    return locate_as_paged(z, address)


@inline
def peek(z: Spectrum, address: int) -> int:
    return widen(z.memory[locate(z, address)]) if _IS_TRACED else peek_as_paged(z, address)


@inline
def is_usual_fetch(z: Spectrum, address: int) -> bool:
    return widen(z.fetch_hazards[slot_of(address)]) <= CONTENDED


@inline
def usual_fetch(z: Spectrum, address: int) -> int:
    opcode = peek_as_paged(z, address)
    if rarely(z.fetch_hazards[slot_of(address)] & CONTENDED):
        contend(z)
        z.last_contended_byte = opcode
    z.t += 4
    return opcode


@inline
def fetch(z: Spectrum, address: int) -> int:
    opcode = usual_fetch(z, address)
    if rarely(z.fetch_hazards[slot_of(address)] & (SNOWING | WATCHED)):
        return _finish_unusual_fetch(z, address, opcode)
    return opcode


@compiled
def _finish_unusual_fetch(z: Spectrum, address: int, opcode: int) -> int:
    hazards = widen(z.fetch_hazards[slot_of(address)])
    if hazards & SNOWING:
        disturb_fetch(z)
    if hazards & WATCHED and address >= z.unwatched_rom_bytes:
        return signal(z, Phase.FETCH.value, address, opcode) & 0xFF
    return opcode


@inline
def read(z: Spectrum, address: int) -> int:
    value = peek_as_paged(z, address)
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
