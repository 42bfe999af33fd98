"""Setting sprites, by ports or by NextRegs. Each way has its own selection, unless tied."""

from zxemu.core.build.jit import handler, inline
from zxemu.core.systems.next.layers.sprite_attributes import HAS_FIFTH_BYTE
from zxemu.core.systems.next.registers import PERIPHERALS_4, is_port_enabled, register
from zxemu.core.systems.next.state import Next
from zxemu.core.systems.next.video_state import PATTERN_BYTES, SPRITE_COUNT, Sprites, Video

SELECTION = 0x34
ATTRIBUTE_REGISTERS = (*range(0x35, 0x3A), *range(0x75, 0x7A))
_GOES_ON = 0x40  # in the number of such a register
_TIED = 0x10  # in NextReg 09
_ENABLE_SPRITES = 14
_SECOND_HALF = 0x80  # of a pattern, both in a selection and in the pattern's index
_INDEX_MASK = 8 * SPRITE_COUNT - 1


@inline
def _store(sprites: Sprites, index: int, value: int) -> None:
    sprites.attributes[index & _INDEX_MASK] = value
    sprites.unpacked_count = min(sprites.unpacked_count, (index & _INDEX_MASK) >> 3)


@inline
def _point_ports_at(sprites: Sprites, selection: int) -> None:
    sprites.attribute_index = 8 * selection & _INDEX_MASK
    sprites.pattern_index = (selection & 0x3F) << 8 | selection & _SECOND_HALF


@inline
def _follow_ports(z: Next, sprites: Sprites) -> None:
    if register(z, PERIPHERALS_4) & _TIED:
        sprites.selection = sprites.attribute_index >> 3 | sprites.pattern_index & _SECOND_HALF


@inline
def _select(z: Next, sprites: Sprites, selection: int) -> None:
    sprites.selection = selection & 0xFF
    if register(z, PERIPHERALS_4) & _TIED:
        _point_ports_at(sprites, selection)


@handler
def write_303b(z: Next, video: Video, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_SPRITES):
        _point_ports_at(video.sprites, value)
        _follow_ports(z, video.sprites)
    return value


@handler
def read_status(z: Next, video: Video, port: int, value: int) -> int:
    if is_port_enabled(z, _ENABLE_SPRITES):
        value, video.sprites.status = video.sprites.status, 0
    return value


@handler
def write_attribute(z: Next, video: Video, port: int, value: int) -> int:
    sprites, index = video.sprites, video.sprites.attribute_index
    if is_port_enabled(z, _ENABLE_SPRITES):
        _store(sprites, index, value)
        is_last = index & 4 or (index & 7 == 3 and not value & HAS_FIFTH_BYTE)
        sprites.attribute_index = ((index | 7 if is_last else index) + 1) & _INDEX_MASK
        if is_last:
            _follow_ports(z, sprites)
    return value


@handler
def write_pattern(z: Next, video: Video, port: int, value: int) -> int:
    sprites = video.sprites
    if is_port_enabled(z, _ENABLE_SPRITES):
        sprites.patterns[sprites.pattern_index & (PATTERN_BYTES - 1)] = value
        sprites.pattern_index = (sprites.pattern_index + 1) & (PATTERN_BYTES - 1)
    return value


@handler
def write_selection(z: Next, video: Video, number: int, value: int) -> int:
    _select(z, video.sprites, value)
    return value


@handler
def read_selection(z: Next, video: Video, number: int, value: int) -> int:
    return video.sprites.selection & (SPRITE_COUNT - 1)


@handler
def write_attribute_register(z: Next, video: Video, number: int, value: int) -> int:
    sprites = video.sprites
    _store(sprites, 8 * sprites.selection + (number & ~_GOES_ON) - ATTRIBUTE_REGISTERS[0], value)
    if number & _GOES_ON:
        following = (sprites.selection + 1) & (SPRITE_COUNT - 1)
        _select(z, sprites, following | sprites.pattern_index & _SECOND_HALF)
    return value
