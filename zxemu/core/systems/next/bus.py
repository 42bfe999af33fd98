"""The Next's bus. Every port, the ULA's too, is reached by a wire."""

from zxemu.core.build.jit import compiled, inline, rarely, widen
from zxemu.core.systems.next.registers import (
    INTERRUPT_CONTROL,
    NMI_RETURN,
    STACKLESS_NMI,
    is_port_enabled,
    register,
    write_register,
)
from zxemu.core.systems.next.state import AS_128K, AS_PLUS_3, ROM_BYTES, Next
from zxemu.core.systems.next.timing import contend
from zxemu.core.wiring import UNANSWERED, Phase, signal

__all__ = ["write_register"]  # the rest of the `NextBus`

_NO_RETURN = -1
_RETI = 0x4D
_ENABLE_7FFD, _ENABLE_ULAPLUS = 1, 24


@inline
def slot_of(address: int) -> int:
    return address >> 13 & 7


@inline
def locate(z: Next, address: int) -> int:
    return widen(z.read_offsets[slot_of(address)]) + (address & 0xFFFF)


@inline
def peek(z: Next, address: int) -> int:
    return widen(z.memory[locate(z, address)])


@inline
def read(z: Next, address: int) -> int:
    value = peek(z, address)
    if rarely(z.contended[slot_of(address)]):
        _contend_for(z, value)
    z.t += widen(z.read_ticks[slot_of(address)])
    return value


@inline
def is_usual_fetch(z: Next, address: int) -> bool:
    is_watched = address < ROM_BYTES and z.watched_fetches[address & (ROM_BYTES - 1)] != 0
    return not (is_watched or z.contended[slot_of(address)])


@inline
def usual_fetch(z: Next, address: int) -> int:
    z.t += widen(z.read_ticks[slot_of(address)]) + z.tstate_ticks
    return peek(z, address)


@inline
def fetch(z: Next, address: int) -> int:
    if rarely(not is_usual_fetch(z, address)):
        return _unusual_fetch(z, address)
    return usual_fetch(z, address)


@compiled
def _unusual_fetch(z: Next, address: int) -> int:
    opcode = read(z, address)
    z.t += z.tstate_ticks
    return signal(z, Phase.FETCH.value, address, opcode) & 0xFF if address < ROM_BYTES else opcode


@inline
def write(z: Next, address: int, value: int) -> None:
    if rarely(z.contended[slot_of(address)]):
        _contend_for_write(z, address, value)
    z.t += 3 * z.tstate_ticks
    z.memory[widen(z.write_offsets[slot_of(address)]) + (address & 0xFFFF)] = value


@compiled
def _contend_for(z: Next, value: int) -> None:
    contend(z)
    z.last_contended_byte = value


@compiled
def _contend_for_write(z: Next, address: int, value: int) -> None:
    _contend_for(z, value)
    signal(z, Phase.CONTENDED_WRITE.value, address & 0xFFFF, value)


@inline
def idle(z: Next, address: int, tstates: int) -> None:
    if rarely(z.contended[slot_of(address)]):
        _idle_in_contended_memory(z, tstates)
    else:
        z.t += tstates * z.tstate_ticks


@compiled
def _idle_in_contended_memory(z: Next, tstates: int) -> None:
    for _ in range(tstates):
        if z.timing != AS_PLUS_3:
            contend(z)
        z.t += z.tstate_ticks


@inline
def _is_contended_port(z: Next, port: int) -> bool:
    if port & 0x8003 == 0x0001:
        return z.timing == AS_128K and is_port_enabled(z, _ENABLE_7FFD)
    return not port & 1 or (port & 0xBFFF == 0xBF3B and is_port_enabled(z, _ENABLE_ULAPLUS))


@inline
def _spend_port_cycle(z: Next, port: int) -> None:
    """But for its last T-state."""
    idle(z, port, 1)
    if z.contends_ports and _is_contended_port(z, port):
        contend(z)
        z.t += 2 * z.tstate_ticks
    else:
        idle(z, port, 2)


@compiled
def port_in(z: Next, port: int) -> int:
    _spend_port_cycle(z, port)
    value = signal(z, Phase.READ.value, port, UNANSWERED) & 0xFF
    value = signal(z, Phase.AFTER_READ.value, port, value)
    z.t += z.tstate_ticks
    return value


@compiled
def port_out(z: Next, port: int, value: int) -> None:
    _spend_port_cycle(z, port)
    signal(z, Phase.WRITE.value, port, value)
    z.t += z.tstate_ticks
    signal(z, Phase.AFTER_WRITE.value, port, value)


@inline
def acknowledge(z: Next) -> int:
    z.t += 7 * z.tstate_ticks
    return signal(z, Phase.ACKNOWLEDGE.value, 0, 0xFF) & 0xFF


@inline
def keep_nmi_return(z: Next) -> bool:
    z.registers[NMI_RETURN], z.registers[NMI_RETURN + 1] = z.pc & 0xFF, z.pc >> 8
    z.has_stackless_return = register(z, INTERRUPT_CONTROL) & STACKLESS_NMI != 0
    return z.has_stackless_return != 0


@compiled
def notice_return(z: Next, opcode: int) -> int:
    signal(z, Phase.RETURN.value, opcode, 0)
    if opcode == _RETI or not z.has_stackless_return:
        return _NO_RETURN
    z.has_stackless_return = 0
    return register(z, NMI_RETURN + 1) << 8 | register(z, NMI_RETURN)
