"""The DMA's transfers. It runs on the CPU's clock, and the CPU stands still while it has the bus.

The board hands the bus over after any machine cycle, and zxemu after an instruction. Its port
cycles are not the CPU's: they can be shorter, and the ULA does not hold up those to its own port.
"""

from zxemu.core.build.jit import compiled, handler, inline, rarely
from zxemu.core.systems.next.bus import idle, read, slot_of, write
from zxemu.core.systems.next.dma_state import (
    ASKING,
    BURST,
    DECREMENTS,
    IDLE,
    INCREMENTS,
    MOVING,
    PAUSING,
    Dma,
    Side,
    load_addresses,
    source_side,
    stop,
)
from zxemu.core.systems.next.state import Next
from zxemu.core.wiring import UNANSWERED, Phase, signal
from zxemu.core.z80.clock import now

# As the port of `Phase.BUS_GRANTED`. The answer to the second is whether an interrupt comes first.
GRANT, ENQUIRY = 0, 1

_PRESCALER_TICKS = 32  # 875 kHz
_MEMORY_TSTATES = 3  # which the bus's functions spend
_SPI_PORT, _SPI_BYTE_TSTATES = 0xEB, 16
_HANDSHAKE_TSTATES = 3  # for the CPU to see that BUSRQ has changed, and answer
_LONGEST_CYCLE_WAIT_TSTATES = 3


@inline
def _must_give_way(z: Next) -> bool:
    return signal(z, Phase.BUS_GRANTED.value, ENQUIRY, 0) != 0


@inline
def _release_bus(z: Next) -> None:
    z.t += _HANDSHAKE_TSTATES * z.tstate_ticks
    z.is_bus_taken = 0


@inline
def _cycle_tstates(side: Side) -> int:
    return 4 if side.timing == 3 else 4 - side.timing


@inline
def _stepped(side: Side, address: int) -> int:
    step = 1 if side.address_mode == INCREMENTS else -1 if side.address_mode == DECREMENTS else 0
    return (address + step) & 0xFFFF


@inline
def _read_from(z: Next, side: Side, address: int) -> int:
    tstates = _cycle_tstates(side)
    if side.is_port:
        idle(z, address, tstates - 1)
        value = signal(z, Phase.READ.value, address, UNANSWERED) & 0xFF
        value = signal(z, Phase.AFTER_READ.value, address, value)
        z.t += z.tstate_ticks
        return value
    value = read(z, address)
    if z.read_ticks[slot_of(address)] > _MEMORY_TSTATES * z.tstate_ticks:
        tstates = max(tstates, 3) - 1  # the wait state at 28 MHz lengthens only the shortest cycle
    z.t += (tstates - _MEMORY_TSTATES) * z.tstate_ticks
    return value


@inline
def _write_to(z: Next, side: Side, address: int, value: int) -> None:
    if side.is_port:
        idle(z, address, _cycle_tstates(side) - 1)
        signal(z, Phase.WRITE.value, address, value)
        z.t += z.tstate_ticks
        signal(z, Phase.AFTER_WRITE.value, address, value)
    else:
        write(z, address, value)
        z.t += (_cycle_tstates(side) - _MEMORY_TSTATES) * z.tstate_ticks


@inline
def _is_spi(side: Side, address: int) -> bool:
    return side.is_port != 0 and address & 0xFF == _SPI_PORT


@inline
def _end_block(dma: Dma) -> None:
    dma.has_ended = 1
    if dma.restarts:
        load_addresses(dma)
    else:
        stop(dma)


@compiled
def _end_block_on_bus(z: Next, dma: Dma) -> None:
    _end_block(dma)
    z.t += (1 + dma.restarts) * z.tstate_ticks
    if dma.stage == IDLE:
        _release_bus(z)


@inline
def _pause(z: Next, dma: Dma, until: int) -> None:
    """Only burst mode lets the CPU run meanwhile, and must then ask for the bus again."""
    dma.stage, dma.due_at = PAUSING, until
    if dma.mode == BURST and until > now(z) + z.tstate_ticks:
        dma.due_at += _HANDSHAKE_TSTATES * z.tstate_ticks
        _release_bus(z)


@inline
def _move_byte(z: Next, dma: Dma, late_ticks: int) -> None:
    """The prescaler counts from when the board would have begun, which keeps a sample's pitch."""
    began = z.t
    origin, target = dma.sides[source_side(dma)], dma.sides[source_side(dma) ^ 1]
    _write_to(z, target, dma.destination, _read_from(z, origin, dma.source))
    if rarely(_is_spi(origin, dma.source) or _is_spi(target, dma.destination)):
        z.t = max(z.t, began + _SPI_BYTE_TSTATES * z.tstate_ticks)
    dma.source, dma.destination = _stepped(origin, dma.source), _stepped(target, dma.destination)
    dma.count = (dma.count + 1) & 0xFFFF
    dma.stage, dma.has_moved = MOVING, 1

    pause_end = began + dma.prescaler * _PRESCALER_TICKS + 2 * z.tstate_ticks
    if dma.prescaler and pause_end > z.t:
        _pause(z, dma, z.epoch + max(pause_end - late_ticks, z.t + 2 * z.tstate_ticks))
    elif dma.count >= dma.length:
        _end_block_on_bus(z, dma)


@compiled
def _move_first_byte(z: Next, dma: Dma, late_ticks: int) -> None:
    """After a wait of any kind, it spends a T-state on seeing that it has the bus."""
    z.t += z.tstate_ticks
    _move_byte(z, dma, late_ticks)


@inline
def _use_bus(z: Next, dma: Dma) -> None:
    if dma.stage == IDLE:
        _release_bus(z)
    elif dma.stage == ASKING:
        late_ticks = now(z) - dma.due_at - _LONGEST_CYCLE_WAIT_TSTATES * z.tstate_ticks
        _move_first_byte(z, dma, max(late_ticks, 0))
    elif dma.stage == PAUSING:
        if now(z) < dma.due_at:
            z.t = min(z.limit, dma.due_at - z.epoch)
        elif dma.count < dma.length:
            _move_first_byte(z, dma, 0)
        else:
            dma.stage = MOVING
            _end_block_on_bus(z, dma)
    elif _must_give_way(z):
        _release_bus(z)
        dma.stage, dma.due_at = ASKING, now(z)
    else:
        while dma.stage == MOVING and z.t < z.limit:
            _move_byte(z, dma, 0)


@handler
def transfer(z: Next, dma: Dma, _grant: int, value: int) -> int:
    began = now(z)
    _use_bus(z, dma)
    if z.int_refused_at == began:  # after EI or a prefix, the CPU still owes an instruction
        z.int_refused_at = now(z)
    if z.nmi_refused_at == began:
        z.nmi_refused_at = now(z)
    return value


@handler
def ask_for_bus(z: Next, dma: Dma, _none: int, event_at: int) -> int:
    if dma.stage == IDLE or z.is_bus_taken:
        return event_at
    if now(z) < dma.due_at:
        return min(event_at, dma.due_at)
    if dma.stage == PAUSING and dma.count >= dma.length:
        _end_block(dma)
        if dma.stage == IDLE:
            return event_at
    dma.stage = ASKING
    if _must_give_way(z):
        dma.due_at = now(z)
        return now(z)  # to ask again after one instruction
    z.is_bus_taken = 1
    return event_at
