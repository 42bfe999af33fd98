"""A bus with no delays."""

from zxemu.core.build.jit import inline, widen
from zxemu.core.systems.bare.state import BareCpu
from zxemu.core.wiring import Phase, signal


@inline
def locate(z: BareCpu, address: int) -> int:
    return address & 0xFFFF


@inline
def peek(z: BareCpu, address: int) -> int:
    return widen(z.memory[address & 0xFFFF])


@inline
def fetch(z: BareCpu, address: int) -> int:
    z.t += 4
    return peek(z, address)


@inline
def is_usual_fetch(z: BareCpu, address: int) -> bool:
    return True


usual_fetch = fetch


@inline
def read(z: BareCpu, address: int) -> int:
    z.t += 3
    return peek(z, address)


@inline
def write(z: BareCpu, address: int, value: int) -> None:
    z.t += 3
    z.memory[address & 0xFFFF] = value


@inline
def idle(z: BareCpu, address: int, tstates: int) -> None:
    z.t += tstates


@inline
def port_in(z: BareCpu, port: int) -> int:
    z.t += 4
    return signal(z, Phase.AFTER_READ.value, port, widen(z.ports[port & 0xFFFF]))


@inline
def port_out(z: BareCpu, port: int, value: int) -> None:
    z.t += 4
    signal(z, Phase.WRITE.value, port, value)


@inline
def acknowledge(z: BareCpu) -> int:
    z.t += 7
    return z.int_vector
