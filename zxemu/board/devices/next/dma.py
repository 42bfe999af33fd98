"""The zxnDMA."""

from collections.abc import Iterator

from zxemu.board.devices.next.part import NextPart
from zxemu.board.sections import BYTE, COUNT, FLAG, WORD, Field
from zxemu.board.wires import Wire
from zxemu.core.systems.next import dma, dma_ports, dma_state
from zxemu.core.wiring import Phase

_TWO_BITS = (0, 3)
_SIDE = {"start": WORD, "is_port": FLAG, "address_mode": _TWO_BITS, "timing": _TWO_BITS}


class Dma(NextPart):
    name = "next-dma"
    state_type = dma_state.Dma
    state: dma_state.Dma
    layout = {
        "a_to_b": Field("is_a_to_b", FLAG),
        "length": Field("length", WORD),
        "prescaler": Field("prescaler", BYTE),
        "mode": Field("mode", _TWO_BITS),
        "restarts": Field("restarts", FLAG),
        "zilog": Field("is_zilog", FLAG),
        "awaited": Field("awaited", (0, dma_ports.DEAF)),
        "read_mask": Field("read_mask", BYTE),
        "next_read": Field("next_read", (0, dma_ports.READABLE_BYTES - 1)),
        "stage": Field("stage", (dma_state.IDLE, dma_state.PAUSING)),
        "due_at": Field("due_at", COUNT),
        "source": Field("source", WORD),
        "destination": Field("destination", WORD),
        "count": Field("count", WORD),
        "moved": Field("has_moved", FLAG),
        "ended": Field("has_ended", FLAG),
    } | {
        f"{letter}_{name}": Field(f"sides.{side}.{name}", limits)
        for side, letter in enumerate("ab")
        for name, limits in _SIDE.items()
    }

    def wires(self) -> Iterator[Wire]:
        for port in (dma_ports.ZXN_PORT, dma_ports.ZILOG_PORT):
            yield Wire(Phase.AFTER_WRITE, dma_ports.write_port, 0xFF, port)
            yield Wire(Phase.READ, dma_ports.read_port, 0xFF, port)
        yield Wire(Phase.CLOCK, dma.ask_for_bus)
        yield Wire(Phase.BUS_GRANTED, dma.transfer, 0xFF, dma.GRANT)

    def reset(self) -> None:
        """The addresses, the length and the direction stay."""
        state = self.state
        state.stage, state.mode, state.read_mask = dma_state.IDLE, dma_state.CONTINUOUS, 0x7F
        state.count = state.prescaler = state.restarts = state.is_zilog = 0
        state.awaited = state.next_read = state.has_moved = state.has_ended = 0
        for side in state.sides:
            side.timing = dma_state.USUAL_TIMING
        self.board.z.is_bus_taken = 0
