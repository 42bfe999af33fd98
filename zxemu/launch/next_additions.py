"""Doing what a .nex file of version 1.3 asks for, and the system's loader knows nothing of."""

from zxemu.board.families.next import NextBoard
from zxemu.formats.next_program import LAYER2_BANK, TILEMAP, Additions

_LAYER2_BANK, _LAYERS, _LAYER2_CLIP, _CLIP_CONTROL = 0x12, 0x15, 0x18, 0x1C
_PALETTE_INDEX, _PALETTE_CONTROL, _NINE_BIT_COLOUR = 0x40, 0x43, 0x44
_COPPER_ADDRESS, _COPPER_CONTROL, _COPPER_WORD = 0x61, 0x62, 0x63
_DISPLAY, _LAYER2_CONTROL, _TILEMAP_SETTINGS = 0x69, 0x70, (0x6B, 0x6C, 0x6E, 0x6F)

_LAYER2_PALETTE, _TILEMAP_PALETTE = 0x10, 0x30
_SPRITES_ON_TOP, _SHOWS_LAYER2, _START_COPPER = 0x01, 0x80, 0x40
_WHOLE_WIDE_SCREEN = (0, 159, 0, 255)
_MOST_ARGUMENTS_BYTES = 2048


def apply_additions(board: NextBoard, additions: Additions, name: str) -> None:
    """The board is at the program's first instruction."""

    def write(number: int, *values: int) -> None:
        for value in values:
            board.write_register(number, value)

    kind = additions.screen_kind
    if additions.palette:
        write(_PALETTE_CONTROL, _TILEMAP_PALETTE if kind == TILEMAP else _LAYER2_PALETTE)
        write(_PALETTE_INDEX, 0)
        write(_NINE_BIT_COLOUR, *additions.palette)
    if kind:
        write(_LAYERS, _SPRITES_ON_TOP)
        write(_DISPLAY, 0 if kind == TILEMAP else _SHOWS_LAYER2)
    if kind == TILEMAP:
        for number, value in zip(_TILEMAP_SETTINGS, additions.tilemap_settings, strict=True):
            write(number, value)
    elif kind:
        write(_CLIP_CONTROL, 1)
        write(_LAYER2_CLIP, *_WHOLE_WIDE_SCREEN)
        write(_LAYER2_CONTROL, kind << 4 | additions.palette_offset)
        write(_LAYER2_BANK, LAYER2_BANK)
    if additions.copper:
        write(_COPPER_CONTROL, 0)
        write(_COPPER_ADDRESS, 0)
        write(_COPPER_WORD, *additions.copper)
        write(_COPPER_CONTROL, _START_COPPER)
    if additions.arguments_address and additions.arguments_bytes:
        line = f"{name}\r".encode("ascii", "replace")  # as if it followed the loader's name
        length = min(additions.arguments_bytes, _MOST_ARGUMENTS_BYTES)
        board.write_bytes(additions.arguments_address, line[:length])
        board.cpu.de = additions.arguments_address
