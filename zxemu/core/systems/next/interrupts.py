"""The sources of interrupts, which are the ULA, a chosen line and the CTC, and their NextRegs.

Only a source that is enabled has its events on the timeline. The others catch up when asked.
"""

from zxemu.core.build.jit import compiled, handler, inline
from zxemu.core.records import Record
from zxemu.core.systems.next.beam import next_tick_at
from zxemu.core.systems.next.ctc import CHANNELS, INTERRUPTS, Ctc, follow_plan, plan, write_channel
from zxemu.core.systems.next.interrupt_chain import (
    FIRST_CTC,
    LINE,
    UART_0_SENT,
    UART_1_SENT,
    ULA,
    Chain,
    begin_service,
    end_service,
    next_to_serve,
    request,
    uses_chain,
)
from zxemu.core.systems.next.registers import INTERRUPT_CONTROL, is_port_enabled, register
from zxemu.core.systems.next.state import Next
from zxemu.core.z80.clock import leave_inner_loop, now
from zxemu.core.z80.state import NEVER

GENERATE, LINE_CONTROL, LINE_LOW = 0x20, 0x22, 0x23
ENABLES, CTC_ENABLES = 0xC4, 0xC5
STATUS, CTC_STATUS, UART_STATUS = 0xC8, 0xC9, 0xCA
BREAKS_DMA, CTC_BREAKS_DMA = 0xCC, 0xCD

_ULA_IS_MASKED = 0x40  # in port FF
_LINE_IS_ENABLED = 0x02  # in NextRegs 22 and C4
_NMI_BREAKS_DMA = 0x80
_LINE_COLUMN = 256  # of the line before, which leaves the border for getting ready
_ENABLE_CTC_PORTS = 27
_NMI_ADDRESS = 0x66


class Interrupts(Record):
    chain: Chain
    ctc: Ctc
    caught_up_at: int
    due_at: int  # no source that is enabled asks before this
    is_nmi_holding_dma: int


@inline
def _next_line_interrupt(z: Next, after: int) -> int:
    control = register(z, LINE_CONTROL)
    if not control & _LINE_IS_ENABLED:
        return NEVER
    line = (control & 1) << 8 | register(z, LINE_LOW)
    line_before = (line if line else z.frame_lines) - 1
    return z.epoch + next_tick_at(z, line_before, _LINE_COLUMN, after + 1 - z.epoch)


@compiled
def _catch_up(z: Next, state: Interrupts) -> None:
    time, chain = max(now(z) - z.write_lag_ticks, state.caught_up_at), state.chain
    line_at = _next_line_interrupt(z, state.caught_up_at)
    if line_at <= time:
        request(z, chain, LINE, line_at)
    plan(state.ctc, state.caught_up_at)
    for number in range(CHANNELS):
        channel, source = state.ctc.channels[number], 1 << (FIRST_CTC + number)
        if channel.zero_at <= time:
            chain.occurred |= source
            if channel.control & INTERRUPTS:
                request(z, chain, source, channel.zero_at)
                # If that zero fell within a pulse, another may have come since the pulse's end.
                wait_ticks = (channel.zero_at - chain.pulse_until) % channel.period_ticks
                if channel.zero_at < chain.pulse_until <= time - wait_ticks:
                    request(z, chain, source, chain.pulse_until + wait_ticks)
    follow_plan(state.ctc, time)
    state.caught_up_at = time


@compiled
def _look_ahead(z: Next, state: Interrupts) -> None:
    """No further than this frame's end, since the next may have another shape."""
    state.due_at = min(_next_line_interrupt(z, state.caught_up_at), z.epoch + z.frame_ticks)
    plan(state.ctc, state.caught_up_at)
    for number in range(CHANNELS):
        if state.ctc.channels[number].control & INTERRUPTS:
            state.due_at = min(state.due_at, state.ctc.channels[number].zero_at)


@inline
def _follow_nmi(z: Next, state: Interrupts) -> None:
    """One lasts until the Multiface or DivMMC that took it is paged out."""
    is_paged_in = z.pc == _NMI_ADDRESS or z.is_multiface_mapped or z.is_divmmc_mapped
    is_active = z.nmi_pending != 0 or (state.is_nmi_holding_dma != 0 and is_paged_in != 0)
    state.is_nmi_holding_dma = is_active and register(z, BREAKS_DMA) & _NMI_BREAKS_DMA != 0


@handler
def drive_int(z: Next, state: Interrupts, _none: int, event_at: int) -> int:
    if now(z) >= state.due_at:
        _catch_up(z, state)
        _look_ahead(z, state)
    _follow_nmi(z, state)
    is_asking = next_to_serve(state.chain) != 0
    z.int_until = NEVER if is_asking and z.im == 2 else state.chain.pulse_until
    may_enter_im_2 = is_asking and z.im != 2 and z.iff1 and not z.halted
    if may_enter_im_2 or state.is_nmi_holding_dma:
        return now(z)  # nothing tells us when these change, so look after each instruction
    return min(event_at, state.due_at)


@handler
def interrupt_for_frame(z: Next, state: Interrupts, _none: int, value: int) -> int:
    if not z.port_ff & _ULA_IS_MASKED:
        request(z, state.chain, ULA, z.epoch)
    return value


@handler
def give_vector(z: Next, state: Interrupts, _none: int, value: int) -> int:
    return begin_service(z, state.chain) if state.chain.requesting and z.im == 2 else value


@handler
def notice_reti(z: Next, state: Interrupts, opcode: int, value: int) -> int:
    if state.chain.in_service and z.im == 2:
        _catch_up(z, state)
        end_service(state.chain)
        leave_inner_loop(z)
    return value


@inline
def _line_and_ula(bits: int) -> int:
    return (LINE if bits & 2 else 0) | (ULA if bits & 1 else 0)


@inline
def _bits_of_line_and_ula(sources: int) -> int:
    return (2 if sources & LINE else 0) | (1 if sources & ULA else 0)


@handler
def hold_off_dma(z: Next, state: Interrupts, _enquiry: int, value: int) -> int:
    sources = _line_and_ula(register(z, BREAKS_DMA)) | register(z, CTC_BREAKS_DMA) << FIRST_CTC
    return state.chain.requesting & sources | state.is_nmi_holding_dma


@handler
def precede_change(z: Next, state: Interrupts, number: int, value: int) -> int:
    """Of anything that decides when there is an interrupt, or what becomes of it."""
    _catch_up(z, state)
    state.due_at = 0
    leave_inner_loop(z)
    return value


@inline
def _mask_ula(z: Next, is_masked: bool) -> None:
    z.port_ff = z.port_ff & ~_ULA_IS_MASKED | (_ULA_IS_MASKED if is_masked else 0)


@handler
def write_setting(z: Next, state: Interrupts, number: int, value: int) -> int:
    chain = state.chain
    if number == GENERATE:  # whether they are enabled or not
        request(z, chain, _line_and_ula(value >> 6) | (value & 15) << FIRST_CTC, state.caught_up_at)
    elif number == LINE_CONTROL:
        _mask_ula(z, value & 4 != 0)
    elif number == INTERRUPT_CONTROL and not uses_chain(z):
        chain.requesting = chain.in_service = 0
    elif number == ENABLES:
        _mask_ula(z, not value & 1)
        z.registers[LINE_CONTROL] = register(z, LINE_CONTROL) & 1 | value & _LINE_IS_ENABLED
    elif number == CTC_ENABLES:
        for bit in range(CHANNELS):
            channel = state.ctc.channels[bit]
            channel.control = channel.control & ~INTERRUPTS | (value >> bit & 1) * INTERRUPTS
    elif number == STATUS:
        chain.occurred &= ~_line_and_ula(value)
    elif number == CTC_STATUS:
        chain.occurred &= ~(value << FIRST_CTC)
    elif number == UART_STATUS:
        sent = (UART_0_SENT if value & 0x04 else 0) | (UART_1_SENT if value & 0x40 else 0)
        chain.occurred &= ~sent
    return value


@handler
def read_setting(z: Next, state: Interrupts, number: int, value: int) -> int:
    _catch_up(z, state)
    status, is_ula_masked = state.chain.occurred | state.chain.requesting, z.port_ff >> 6 & 1
    if number == GENERATE:
        return _bits_of_line_and_ula(status) << 6 | status >> FIRST_CTC & 15
    if number == LINE_CONTROL:
        return value | is_ula_masked << 2 | (0x80 if now(z) < state.chain.pulse_until else 0)
    if number == ENABLES:
        return value | register(z, LINE_CONTROL) & _LINE_IS_ENABLED | is_ula_masked ^ 1
    if number == CTC_ENABLES:
        for bit in range(CHANNELS):
            value |= (state.ctc.channels[bit].control >> 7) << bit
        return value
    if number == STATUS:
        return _bits_of_line_and_ula(status)
    if number == CTC_STATUS:
        return status >> FIRST_CTC & 0xFF
    return (0x04 if status & UART_0_SENT else 0) | (0x40 if status & UART_1_SENT else 0)


@handler
def write_ctc(z: Next, state: Interrupts, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_CTC_PORTS) and port >> 8 & 7 < CHANNELS:
        _catch_up(z, state)
        zeros = write_channel(state.ctc, port >> 8 & 3, value, state.caught_up_at)
        state.chain.occurred |= zeros << FIRST_CTC
        for number in range(CHANNELS):
            if zeros >> number & 1 and state.ctc.channels[number].control & INTERRUPTS:
                request(z, state.chain, 1 << (FIRST_CTC + number), state.caught_up_at)
        state.due_at = 0
        leave_inner_loop(z)
    return value


@handler
def read_ctc(z: Next, state: Interrupts, port: int, value: int) -> int:
    """There are ports for four more channels, which this core leaves out."""
    if not is_port_enabled(z, _ENABLE_CTC_PORTS):
        return value
    _catch_up(z, state)
    return state.ctc.channels[port >> 8 & 3].count if port >> 8 & 7 < CHANNELS else 0
