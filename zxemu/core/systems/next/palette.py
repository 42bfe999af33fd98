"""Reading and writing the eight palettes, through the NextRegs and ULAplus's ports."""

from zxemu.core.build.jit import handler, inline, widen
from zxemu.core.systems.next.layers.spans import nine_bits, palette_start
from zxemu.core.systems.next.layers.ula_colours import ULA_PLUS_ENTRIES
from zxemu.core.systems.next.registers import is_port_enabled, register, write_register
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.next.video_state import (
    PALETTE_CONTROL,
    ULA_CONTROL,
    ULA_PALETTE,
    ULA_PLUS_IS_ON,
    Video,
)

FIRST_BYTE, INDEX, COLOUR_8, COLOUR_9, ULA_PLUS_COLOUR = 0x28, 0x40, 0x41, 0x44, 0xFF
_HOLDS_INDEX, _WRITES_SECOND = 0x80, 0x40  # in NextReg 43
_ENABLE_ULA_PLUS = 24
_COLOURS_GROUP, _MODE_GROUP = 0, 1


@inline
def _entry(z: Next) -> int:
    return (register(z, PALETTE_CONTROL) >> 4 & 7) << 8 | register(z, INDEX)


@inline
def _store(z: Next, video: Video, colour: int) -> None:
    video.palettes[_entry(z)] = colour
    video.awaits_second_byte = 0
    if not register(z, PALETTE_CONTROL) & _HOLDS_INDEX:
        z.registers[INDEX] = (register(z, INDEX) + 1) & 0xFF


@handler
def start_colour(z: Next, video: Video, number: int, value: int) -> int:
    video.awaits_second_byte = 0
    return value


@handler
def write_8_bits(z: Next, video: Video, number: int, value: int) -> int:
    _store(z, video, nine_bits(value & 0xFF))
    return value


@handler
def write_9_bits(z: Next, video: Video, number: int, value: int) -> int:
    """RRRGGGBB, and then the priority in bits 7-6 with blue's last bit in bit 0."""
    if video.awaits_second_byte:
        _store(z, video, (value & 0xC0) << 3 | video.colour_first_byte << 1 | value & 1)
    else:
        video.colour_first_byte, video.awaits_second_byte = value & 0xFF, 1
    return value


@handler
def read_colour(z: Next, video: Video, number: int, value: int) -> int:
    colour = widen(video.palettes[_entry(z)])
    return colour >> 1 & 0xFF if number == COLOUR_8 else colour >> 3 & 0xC0 | colour & 1


@handler
def read_first_byte(z: Next, video: Video, number: int, value: int) -> int:
    return video.colour_first_byte


@handler
def read_whether_waiting(z: Next, video: Video, number: int, value: int) -> int:
    return value | video.awaits_second_byte << 7


# ULAplus's 64 colours are the last of a ULA palette.


@inline
def _ula_plus_entry(z: Next, video: Video) -> int:
    start = palette_start(ULA_PALETTE, register(z, PALETTE_CONTROL) & _WRITES_SECOND)
    return start | ULA_PLUS_ENTRIES | video.ula_plus_index & 0x3F


@inline
def _swap_red_and_green(colour: int) -> int:
    return colour << 3 & 0xE0 | colour >> 3 & 0x1C | colour & 3


@handler
def write_ula_plus_colour(z: Next, video: Video, number: int, value: int) -> int:
    video.palettes[_ula_plus_entry(z, video)] = nine_bits(value & 0xFF)
    return value


@handler
def write_bf3b(z: Next, video: Video, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_ULA_PLUS):
        video.ula_plus_group = value >> 6 & 3
        if video.ula_plus_group == _COLOURS_GROUP:
            video.ula_plus_index = value & 0x3F
    return value


@handler
def write_ff3b(z: Next, video: Video, port: int, value: int) -> int:
    if not is_port_enabled(z, _ENABLE_ULA_PLUS):
        return value
    if video.ula_plus_group == _COLOURS_GROUP:
        write_register(z, ULA_PLUS_COLOUR, _swap_red_and_green(value))
    elif video.ula_plus_group == _MODE_GROUP:
        others = register(z, ULA_CONTROL) & ~ULA_PLUS_IS_ON
        write_register(z, ULA_CONTROL, others | (value & 1) * ULA_PLUS_IS_ON)
    return value


@handler
def read_ff3b(z: Next, video: Video, port: int, value: int) -> int:
    if not is_port_enabled(z, _ENABLE_ULA_PLUS):
        return value
    if video.ula_plus_group == _COLOURS_GROUP:
        return _swap_red_and_green(widen(video.palettes[_ula_plus_entry(z, video)]) >> 1)
    return 1 if register(z, ULA_CONTROL) & ULA_PLUS_IS_ON else 0
