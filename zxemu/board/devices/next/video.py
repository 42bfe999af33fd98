"""The Next's picture: its palettes, clip windows and sprites, and the beam that shows them."""

from collections.abc import Iterator

from zxemu.board.devices.next.part import NextPart, after_writes_to, on_reads_of
from zxemu.board.families.next_screen import VIDEO_DEVICE
from zxemu.board.sections import BYTE, FLAG, WORD, Field, Section
from zxemu.board.wires import Wire
from zxemu.core.systems.next import (
    beam,
    clip_windows,
    floating_bus,
    palette,
    registers,
    sprite_ports,
    video,
    video_state,
)
from zxemu.core.systems.next.video_state import COLOUR, PATTERN_BYTES, ROWS, SPRITE_COUNT
from zxemu.core.wiring import Phase

# As masks and matches: what the beam must be caught up with before it is written.
_SEEN_PORTS = (
    (1, 0), (0xFF, 0xFF), (0x8003, 0x0001), (0xFFFF, 0x123B), (0xFF, 0x57), (0xFF, 0x5B),
)  # fmt: skip
_SEEN_REGISTERS = (
    (0xF0, 0x10), (0xFE, 0x26), (0xFF, 0x2F), (0xF0, 0x30), (0xF0, 0x40), (0xF8, 0x68),
    (0xF0, 0x70), (0xFF, 0xFF),
)  # fmt: skip

_WHOLE_PAPER, _WHOLE_WIDE_AREA = (0, 255, 0, 191), (0, 159, 0, 255)


class Video(NextPart):
    """It comes after the copper, whose writes lie in the past when the clock is signalled."""

    name = VIDEO_DEVICE
    state_type = video_state.Video
    state: video_state.Video
    layout = {
        "palettes": Field("palettes", (0, 0x7FF)),
        "colour_first_byte": Field("colour_first_byte", BYTE),
        "awaits_second_byte": Field("awaits_second_byte", FLAG),
        "ulaplus_group": Field("ula_plus_group", (0, 3)),
        "ulaplus_index": Field("ula_plus_index", (0, 63)),
        "windows": Field("windows", BYTE),
        "window_steps": Field("window_steps", BYTE),
        "sprite_attributes": Field("sprites.attributes", BYTE),
        "sprite_patterns": Field("sprites.patterns", BYTE),
        "attribute_index": Field("sprites.attribute_index", (0, 8 * SPRITE_COUNT - 1)),
        "pattern_index": Field("sprites.pattern_index", (0, PATTERN_BYTES - 1)),
        "sprite_selection": Field("sprites.selection", BYTE),
        "sprite_status": Field("sprites.status", (0, 3)),
        "even_sprite_row": Field("sprites.rows.0.dots", WORD),
        "odd_sprite_row": Field("sprites.rows.1.dots", WORD),
        "next_sprite": Field("sprites.next_number", (0, SPRITE_COUNT)),
        "sprite_ticks": Field("sprites.busy_ticks", WORD),
        "cell_bits": Field("fetches.bits", WORD),
        "cell_attributes": Field("fetches.attributes", WORD),
        "cell_scrolls": Field("fetches.scrolls", (0, 15)),
        "cells_hi_res": Field("fetches.are_hi_res", FLAG),
        "border_attribute": Field("fetches.border_attribute", BYTE),
        "row": Field("row", (0, ROWS)),
        "column": Field("column", (0, 511)),
        "shown_picture": Field("shown_picture", FLAG),
        "60_hz": Field("is_60_hz", FLAG),
        "was_60_hz": Field("was_60_hz", FLAG),
        "pictures": Field("pictures", (0, COLOUR)),
    }

    def wires(self) -> Iterator[Wire]:
        yield from self._beam_wires()
        yield from self._palette_wires()
        yield from self._sprite_wires()
        yield Wire(Phase.REGISTER_WRITTEN, clip_windows.write_edge, 0xFC, clip_windows.FIRST_WINDOW)
        yield Wire(Phase.REGISTER_READ, clip_windows.read_edge, 0xFC, clip_windows.FIRST_WINDOW)
        yield from after_writes_to(clip_windows.restart, clip_windows.WINDOW_CONTROL)
        yield from on_reads_of(clip_windows.read_steps, clip_windows.WINDOW_CONTROL)
        yield Wire(Phase.READ, floating_bus.read_as_128k, 0xFF, 0xFF)
        yield Wire(Phase.READ, floating_bus.read_as_plus_3, 0xF003, 0x0001)

    def _beam_wires(self) -> Iterator[Wire]:
        yield Wire(Phase.CLOCK, video.draw_ended_rows)
        yield Wire(Phase.FRAME, video.start_picture)
        yield Wire(Phase.CONTENDED_WRITE, video.catch_up_if_in_row)
        yield Wire(Phase.READ, video.catch_up, 0xFFFF, 0x303B)
        for mask, match in _SEEN_PORTS:
            yield Wire(Phase.WRITE, video.catch_up, mask, match)
        for mask, match in _SEEN_REGISTERS:
            yield Wire(Phase.REGISTER_WRITING, video.catch_up, mask, match)
        yield from on_reads_of(beam.read_line, beam.LINE_HIGH, beam.LINE_LOW)

    def _palette_wires(self) -> Iterator[Wire]:
        yield from after_writes_to(palette.start_colour, palette.INDEX, video_state.PALETTE_CONTROL)
        yield from after_writes_to(palette.write_8_bits, palette.COLOUR_8)
        yield from after_writes_to(palette.write_9_bits, palette.COLOUR_9)
        yield from after_writes_to(palette.write_ula_plus_colour, palette.ULA_PLUS_COLOUR)
        yield from on_reads_of(palette.read_colour, palette.COLOUR_8, palette.COLOUR_9)
        yield from on_reads_of(palette.read_first_byte, palette.FIRST_BYTE)
        yield from on_reads_of(palette.read_whether_waiting, registers.MACHINE)
        yield Wire(Phase.WRITE, palette.write_bf3b, 0xFFFF, 0xBF3B)
        yield Wire(Phase.WRITE, palette.write_ff3b, 0xFFFF, 0xFF3B)
        yield Wire(Phase.READ, palette.read_ff3b, 0xFFFF, 0xFF3B)

    def _sprite_wires(self) -> Iterator[Wire]:
        yield Wire(Phase.WRITE, sprite_ports.write_303b, 0xFFFF, 0x303B)
        yield Wire(Phase.READ, sprite_ports.read_status, 0xFFFF, 0x303B)
        yield Wire(Phase.WRITE, sprite_ports.write_attribute, 0xFF, 0x57)
        yield Wire(Phase.WRITE, sprite_ports.write_pattern, 0xFF, 0x5B)
        yield from after_writes_to(sprite_ports.write_selection, sprite_ports.SELECTION)
        yield from on_reads_of(sprite_ports.read_selection, sprite_ports.SELECTION)
        numbers = sprite_ports.ATTRIBUTE_REGISTERS
        yield from after_writes_to(sprite_ports.write_attribute_register, *numbers)

    def reset(self) -> None:
        """Palettes, patterns and attributes are memory, which a reset leaves alone."""
        state, sprites = self.state, self.state.sprites
        state.windows[:] = 3 * _WHOLE_PAPER + _WHOLE_WIDE_AREA
        state.window_steps = state.colour_first_byte = state.awaits_second_byte = 0
        state.ula_plus_group = state.ula_plus_index = 0
        sprites.attribute_index = sprites.pattern_index = sprites.selection = sprites.status = 0

    def load(self, section: Section) -> None:
        super().load(section)
        self.state.sprites.unpacked_count = 0
