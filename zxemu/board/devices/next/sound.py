"""The Next's AYs, DACs and beeper, with what they did in the latest frames."""

from collections.abc import Iterator

import numpy as np

from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.families.next import NextBoard
from zxemu.board.families.next_sound import SOUND_DEVICE
from zxemu.board.sections import (
    BYTE,
    COUNT,
    FLAG,
    TIME,
    Field,
    Layout,
    Section,
    fields_as_section,
    fill_fields,
    parts_of,
)
from zxemu.board.wires import Wire
from zxemu.core.sound.generators import USED_BITS
from zxemu.core.sound.state import HEARD_FRAMES
from zxemu.core.systems.next import registers, sound_log, sound_ports
from zxemu.core.systems.next.sound_state import CHIPS, LEVEL_BITS, LEVELS, Audio, Log
from zxemu.core.wiring import Phase
from zxemu.formats.snapshot.contents import Snapshot

_VALUE, _FRAME_TICKS = (0, (1 << 2 * LEVEL_BITS) - 1), (0, 600_000)
_CHIP = {
    "registers": Field("registers", BYTE),
    "ticks": Field("tick", TIME),
    "phases": Field("counters", COUNT),
    "steps": Field("steps", COUNT),
}
_SOURCES: Layout = {"routing": Field("routing", _VALUE), "levels": Field("levels", _VALUE)} | {
    f"ay{chip}_{key}": Field(f"chips.{chip}.{field.path}", field.limits)
    for chip in range(CHIPS)
    for key, field in _CHIP.items()
}
_FRAME = _SOURCES | {
    "started_at": Field("started_at", TIME),
    "ticks": Field("length_ticks", _FRAME_TICKS),
    "change_ticks": Field("event_ticks", _FRAME_TICKS, "event_count"),
    "change_kinds": Field("event_targets", (0, LEVELS), "event_count"),
    "change_values": Field("event_values", _VALUE, "event_count"),
}


class SoundSources(NextPart):
    name = SOUND_DEVICE
    state_type = Audio
    state: Audio
    layout = _SOURCES | {
        "selected": Field("selected_chip", (0, CHIPS - 1)),
        "addresses": Field("addresses", (0, 31)),
        "sides": Field("sides", (0, 3)),
        "written": Field("written", BYTE),
        "dacs": Field("dacs", BYTE),
        "speaker": Field("speaker", (0, 3)),
        "ear": Field("tape_level", FLAG),
    }

    def __init__(self, board: NextBoard) -> None:
        """As if it had long been silent."""
        super().__init__(board)
        self.reset()
        for log in self.state.logs:
            log.routing, log.levels, log.event_count = self.state.routing, self.state.levels, 0
        self._start_log_with_chips()

    def wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, sound_ports.select_chip_or_register, 0xC007, 0xC005)
        yield Wire(Phase.WRITE, sound_ports.write_ay, 0xC007, 0x8005)
        yield Wire(Phase.READ, sound_ports.read_ay, 0x8007, 0x8005)
        for port in sound_ports.DAC_PORTS:
            yield Wire(Phase.WRITE, sound_ports.write_dac_port, 0xFF, port)
        yield Wire(Phase.WRITE, sound_ports.move_speaker, 1, 0)
        yield Wire(Phase.READ, sound_ports.hear_tape, 1, 0)
        yield Wire(Phase.FRAME, sound_log.start_frame)
        dacs = sound_ports.LEFT_DAC, sound_ports.MONO_DACS, sound_ports.RIGHT_DAC
        yield from after_writes_to(sound_ports.write_dac_register, *dacs)
        yield from on_reads_of(sound_ports.read_pi_sample, *dacs)
        settings = registers.PERIPHERALS_2, registers.PERIPHERALS_3, registers.PERIPHERALS_4
        yield from after_writes_to(sound_ports.obey_settings, *settings)

    def reset(self) -> None:
        self.board.library.call("reset_sound", self.board.z, self.state)

    def restore(self, snapshot: Snapshot) -> None:
        """A Spectrum's AY is the first."""
        audio = self.state
        audio.addresses[0] = snapshot.ay_selected & 31
        audio.written[:16] = np.frombuffer(snapshot.ay_registers, np.uint8)
        audio.chips[0].registers[:] = audio.written[:16] & USED_BITS
        self._start_log_with_chips()

    def _start_log_with_chips(self) -> None:
        for logged, chip in zip(self._oldest_first()[-1].chips, self.state.chips, strict=True):
            logged.buffer[:] = chip.buffer

    def _oldest_first(self) -> list[Log]:
        logs, oldest = self.state.logs, self.state.log_number + 1
        return logs[oldest:] + logs[:oldest]

    def save(self) -> Section:
        frames = [fields_as_section(log, _FRAME) for log in self._oldest_first()]
        return super().save() | {"frames": frames}

    def load(self, section: Section) -> None:
        super().load(section)
        for place, frame in enumerate(parts_of(section, "frames", HEARD_FRAMES)):
            fill_fields(self._oldest_first()[place], _FRAME, frame)
