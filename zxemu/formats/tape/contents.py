"""What is on a tape, whatever its format: the ROM's blocks, and BASIC programs."""

from collections.abc import Iterator
from dataclasses import dataclass

from zxemu.errors import FormatError
from zxemu.formats.binary import word_at
from zxemu.formats.tape.blocks import DataBlock, RomBlock, Zx8xBlock
from zxemu.formats.tape.cassette import Block, Tape
from zxemu.formats.tape.header import DATA_FLAG, NO_AUTOSTART, Header, Kind, with_flag_and_checksum
from zxemu.formats.tape.rom_blocks import rom_block_at
from zxemu.formats.tape.zx8x import LAYOUTS
from zxemu.formats.text import spectrum_codes

__all__ = [
    "NO_AUTOSTART",
    "Block",
    "DataBlock",
    "Header",
    "Kind",
    "Program",
    "Tape",
    "Zx8xBlock",
    "programs",
    "rom_blocks",
    "spectrum_file",
]

_MAX_FILE_BYTES = 0xFFFF - 2
_ZX81_NXTLIN = 0x20


@dataclass(frozen=True)
class Program:
    name: str  # safe to show
    program: bytes
    variables: bytes
    autostart: int | None
    model: str | None = None  # "zx80" or "zx81"; None for the Spectrum family


def spectrum_file(
    kind: int, name: str | bytes, data: bytes, parameter1: int, parameter2: int = NO_AUTOSTART
) -> list[DataBlock]:
    """The two blocks that SAVE makes."""
    if len(data) > _MAX_FILE_BYTES:
        raise FormatError(f"{len(data)} bytes are more than the {_MAX_FILE_BYTES} of a tape file.")
    codes = spectrum_codes(name) if isinstance(name, str) else name
    header = Header(kind, codes[:10], len(data), parameter1, parameter2)
    return [DataBlock(header.encode()), DataBlock(with_flag_and_checksum(DATA_FLAG, data))]


def rom_blocks(tape: Tape) -> Iterator[RomBlock]:
    """The blocks that a ROM could load, in the order of the file."""
    for index in range(len(tape.blocks)):
        if found := rom_block_at(tape.blocks, index):
            yield found[0]


def programs(tape: Tape) -> list[Program]:
    """The BASIC programs on a tape."""
    found = []
    header = None
    for block in rom_blocks(tape):
        if isinstance(block, Zx8xBlock):
            found.append(_zx8x_program(block))
            continue
        if header and header.kind == Kind.PROGRAM and block.data[:1] == bytes([DATA_FLAG]):
            saved, split = block.data[1:-1][: header.length], header.parameter2
            found.append(Program(header.title, saved[:split], saved[split:], header.autostart))
        header = Header.parse(block.data)
    return found


def _zx8x_program(block: Zx8xBlock) -> Program:
    layout, image = LAYOUTS[block.model], block.data
    end = max(0, layout.follow(image, layout.program_end_pointer))
    variables = image[max(0, layout.follow(image, layout.variables_pointer)) : -1]
    next_line = word_at(image, _ZX81_NXTLIN) - layout.origin
    starts = block.model == "zx81" and layout.program <= next_line < end
    autostart = int.from_bytes(image[next_line : next_line + 2]) if starts else None
    return Program(block.title, image[layout.program : end], variables, autostart, block.model)
