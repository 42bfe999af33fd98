"""The NextRegs, and the clock."""

from collections.abc import Iterator

from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.sections import (
    BYTE,
    COUNT,
    FLAG,
    Field,
    Section,
    fields_as_section,
    fill_fields,
    require,
)
from zxemu.board.wires import Wire
from zxemu.core.systems.next import control, registers
from zxemu.core.systems.next.state import AS_48K, AS_PENTAGON
from zxemu.core.wiring import Phase

_LAYOUT = {
    "registers": Field("registers", BYTE),
    "selected": Field("selected_register", BYTE),
    "configuring": Field("is_configuring", FLAG),
    "timing": Field("timing", (AS_48K, AS_PENTAGON)),
    "60_hz": Field("is_60_hz", FLAG),
    "frame_ticks": Field("t", (0, 600_000)),
    "last_frame_ticks": Field("last_frame_ticks", (400_000, 600_000)),
    "tstates": Field("earlier_tstates", COUNT),
    "speed_changed_at": Field("speed_changed_at", COUNT),
    "bus_byte": Field("last_contended_byte", BYTE),
    "stackless_return": Field("has_stackless_return", FLAG),
    "bus_taken": Field("is_bus_taken", FLAG),
}


class Control(NextPart):
    name = "next"
    is_always_saved = True
    state_type = control.Control
    state: control.Control

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, control.select_register, 0xFFFF, 0x243B)
        yield Wire(Phase.READ, control.read_selection, 0xFFFF, 0x243B)
        yield Wire(Phase.WRITE, control.write_selected, 0xFFFF, 0x253B)
        yield Wire(Phase.READ, control.read_selected, 0xFFFF, 0x253B)
        yield Wire(Phase.FRAME, control.start_frame)
        yield from after_writes_to(control.ask_for_reset, registers.RESET)
        yield from after_writes_to(control.choose_machine, registers.MACHINE)
        yield from after_writes_to(control.change_speed, registers.SPEED)
        yield from after_writes_to(control.forget_nmi_return, registers.INTERRUPT_CONTROL)
        yield from on_reads_of(control.read_nothing, registers.CONFIGURED_BANK)
        yield from on_reads_of(control.read_speed, registers.SPEED)
        yield from on_reads_of(control.read_interrupt_mode, registers.INTERRUPT_CONTROL)

    def serve(self) -> None:
        asked, self.state.asked_reset = self.state.asked_reset, 0
        if asked & control.HARD_RESET:
            self.board.reset()
        elif asked:
            self.board.reset_softly()

    def save(self) -> Section:
        return fields_as_section(self.board.z, _LAYOUT)

    def load(self, section: Section) -> None:
        z, now = self.board.z, self.board.tstates
        fill_fields(z, _LAYOUT, section)
        self.board.set_tstates(now)
        require(AS_48K <= z.registers[registers.MACHINE] >> 4 <= AS_PENTAGON)
        require(z.speed_changed_at <= now)
        self.board.apply_settings()
