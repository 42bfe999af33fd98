"""What becomes of a request: a pulse on INT, or a place in the daisy chain of the hardware IM 2.

A set of sources has a bit for each, in order of priority. The bit's number also makes the vector.
"""

from zxemu.core.build.jit import inline
from zxemu.core.records import Record
from zxemu.core.systems.next.registers import INTERRUPT_CONTROL, register
from zxemu.core.systems.next.state import AS_48K, AS_PLUS_3, Next

SOURCES = 14
LINE, ULA = 1 << 0, 1 << 11
FIRST_CTC = 3  # of eight places, of which four are in use
UART_0_SENT, UART_1_SENT = 1 << 12, 1 << 13  # bits 1 and 2 are for what they receive

_USES_CHAIN, _VECTOR_BASE = 0x01, 0xE0  # in NextReg C0


class Chain(Record):
    occurred: int
    requesting: int  # until RETI, so a source that asks again meanwhile is not heard
    in_service: int
    pulse_until: int


@inline
def uses_chain(z: Next) -> bool:
    return register(z, INTERRUPT_CONTROL) & _USES_CHAIN != 0


@inline
def _foremost(sources: int) -> int:
    return sources & -sources


@inline
def request(z: Next, chain: Chain, sources: int, time: int) -> None:
    """Even with the chain in use, the ULA sends its pulse to a CPU that is not in IM 2."""
    chain.occurred |= sources
    if uses_chain(z):
        chain.requesting |= sources
        sources &= 0 if z.im == 2 else ULA
    if sources and time >= chain.pulse_until:
        pulse_tstates = 32 if z.timing in (AS_48K, AS_PLUS_3) else 36
        chain.pulse_until = time + pulse_tstates * z.tstate_ticks


@inline
def next_to_serve(chain: Chain) -> int:
    """A source that is being served holds back all those behind it."""
    return _foremost(chain.requesting) & ~chain.in_service


@inline
def begin_service(z: Next, chain: Chain) -> int:
    """Returns the vector."""
    source, number = next_to_serve(chain), 0
    chain.in_service |= source
    while source >> number > 1:
        number += 1
    return register(z, INTERRUPT_CONTROL) & _VECTOR_BASE | number << 1


@inline
def end_service(chain: Chain) -> None:
    source = _foremost(chain.in_service)
    chain.in_service &= ~source
    chain.requesting &= ~source
