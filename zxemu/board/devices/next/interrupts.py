"""The Next's interrupts, and the CTC."""

from collections.abc import Iterator

from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.sections import (
    BYTE,
    COUNT,
    FLAG,
    TIME_OR_NEVER,
    Field,
    Section,
    fields_as_section,
    fill_fields,
    require,
)
from zxemu.board.wires import Wire
from zxemu.core.systems.next import beam, ctc, dma, interrupt_chain, interrupts, registers
from zxemu.core.wiring import Phase

_RETI = 0x4D
_CTC_PORTS = (0xF8FF, 0x183B)

_SETTINGS = (
    interrupts.GENERATE,
    interrupts.LINE_CONTROL,
    interrupts.ENABLES,
    interrupts.CTC_ENABLES,
    interrupts.STATUS,
    interrupts.CTC_STATUS,
    interrupts.UART_STATUS,
)
_OTHER_INFLUENCES = (
    interrupts.LINE_LOW,
    interrupts.BREAKS_DMA,
    interrupts.CTC_BREAKS_DMA,
    beam.LINE_OFFSET,
    registers.INTERRUPT_CONTROL,
)

_SOURCES = (0, (1 << interrupt_chain.SOURCES) - 1)
_CHANNEL = {
    "control": BYTE,
    "constant": BYTE,
    "count": BYTE,
    "stage": (ctc.STOPPED, ctc.RUNNING),
    "started_at": COUNT,
}
_INT_LINE = {"int_until": Field("int_until", TIME_OR_NEVER)}


class Interrupts(NextPart):
    name = "next-interrupts"
    state_type = interrupts.Interrupts
    state: interrupts.Interrupts
    layout = {
        "occurred": Field("chain.occurred", _SOURCES),
        "requesting": Field("chain.requesting", _SOURCES),
        "in_service": Field("chain.in_service", _SOURCES),
        "pulse_until": Field("chain.pulse_until", COUNT),
        "caught_up_at": Field("caught_up_at", COUNT),
        "due_at": Field("due_at", COUNT),
        "nmi_holds_dma": Field("is_nmi_holding_dma", FLAG),
    } | {
        f"ctc_{number}_{name}": Field(f"ctc.channels.{number}.{name}", limits)
        for number in range(ctc.CHANNELS)
        for name, limits in _CHANNEL.items()
    }

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.CLOCK, interrupts.drive_int)
        yield Wire(Phase.FRAME, interrupts.interrupt_for_frame)
        yield Wire(Phase.ACKNOWLEDGE, interrupts.give_vector)
        yield Wire(Phase.RETURN, interrupts.notice_reti, 0xFF, _RETI)
        yield Wire(Phase.BUS_GRANTED, interrupts.hold_off_dma, 0xFF, dma.ENQUIRY)
        yield Wire(Phase.WRITE, interrupts.write_ctc, *_CTC_PORTS)
        yield Wire(Phase.READ, interrupts.read_ctc, *_CTC_PORTS)
        for number in (*_SETTINGS, *_OTHER_INFLUENCES):
            yield Wire(Phase.REGISTER_WRITING, interrupts.precede_change, 0xFF, number)
        yield from after_writes_to(
            interrupts.write_setting, *_SETTINGS, registers.INTERRUPT_CONTROL
        )
        yield from on_reads_of(interrupts.read_setting, *_SETTINGS)

    def reset(self) -> None:
        """The UARTs report that they have nothing left to send."""
        self.state.buffer[:] = 0
        self.state.caught_up_at = self.board.tstates
        self.state.chain.occurred = interrupt_chain.UART_0_SENT | interrupt_chain.UART_1_SENT
        self.board.z.int_until = 0

    def save(self) -> Section:
        return super().save() | fields_as_section(self.board.z, _INT_LINE)

    def load(self, section: Section) -> None:
        super().load(section)
        fill_fields(self.board.z, _INT_LINE, section)
        require(self.state.caught_up_at <= self.board.tstates)
        require(not self.state.chain.in_service & ~self.state.chain.requesting)
