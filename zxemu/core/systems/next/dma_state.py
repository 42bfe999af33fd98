"""The zxnDMA's registers, which are a subset of the Z80 DMA's."""

from zxemu.core.build.jit import inline
from zxemu.core.records import Record, records

A, B = 0, 1
DECREMENTS, INCREMENTS = 0, 1  # the other two modes leave an address as it is
USUAL_TIMING = 1
CONTINUOUS, BURST = 1, 2

# The stages of a transfer.
IDLE = 0
ASKING = 1  # for the bus, since `due_at`
MOVING = 2
PAUSING = 3  # for the prescaler, until `due_at`


class Side(Record):
    """What Zilog calls a port: one end of a transfer."""

    start: int
    is_port: int
    address_mode: int
    timing: int


class Dma(Record):
    sides: list[Side] = records(Side, 2)
    is_a_to_b: int
    length: int
    prescaler: int
    mode: int
    restarts: int
    is_zilog: int  # whether it was last reached by port 0B

    awaited: int  # the parameters that are still to come, a bit for each
    read_mask: int
    next_read: int

    stage: int
    due_at: int
    source: int
    destination: int
    count: int
    has_moved: int
    has_ended: int


@inline
def source_side(dma: Dma) -> int:
    return A if dma.is_a_to_b else B


@inline
def restart_count(dma: Dma) -> None:
    """Zilog's chip moves one byte more than the length."""
    dma.count = 0xFFFF if dma.is_zilog else 0


@inline
def load_addresses(dma: Dma) -> None:
    dma.source = dma.sides[source_side(dma)].start
    dma.destination = dma.sides[source_side(dma) ^ 1].start
    restart_count(dma)


@inline
def stop(dma: Dma) -> None:
    dma.stage, dma.has_moved = IDLE, 0
