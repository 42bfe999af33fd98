"""The image of memory that a ZX80 or ZX81 saves, and the name that a ZX81 puts before it."""

from typing import Literal, NamedTuple

from zxemu.formats.binary import word_at
from zxemu.formats.faults import GET_ANOTHER_COPY, fault, warn
from zxemu.formats.tape.blocks import Zx8xBlock
from zxemu.formats.tape.steering import check_block_count

Zx8xModel = Literal["zx80", "zx81"]
END_OF_VARIABLES = 0x80
_MAX_NAME_BYTES = 127


class Layout(NamedTuple):
    """An image's load address, then offsets into it."""

    origin: int
    program: int
    program_end_pointer: int
    variables_pointer: int
    end_pointer: int  # E_LINE

    def follow(self, image: bytes, pointer: int) -> int:
        return word_at(image, pointer) - self.origin

    def length(self, image: bytes) -> int:
        return self.follow(image, self.end_pointer)


LAYOUTS = {
    "zx80": Layout(0x4000, 0x28, 0x08, 0x08, 0x0A),
    "zx81": Layout(0x4009, 0x74, 0x03, 0x07, 0x0B),
}


def is_image(data: bytes, model: Zx8xModel) -> bool:
    """Whether the system variables agree with each other and with the data."""
    layout = LAYOUTS[model]
    program_end = layout.follow(data, layout.program_end_pointer)
    variables = layout.follow(data, layout.variables_pointer)
    length = layout.length(data)
    return (
        layout.program <= program_end <= variables < length <= len(data)
        and data[length - 1] == END_OF_VARIABLES
    )


def split_name(data: bytes) -> tuple[bytes, bytes]:
    """A ZX81 name, which ends with an inverse character, and what follows it."""
    size = next((n + 1 for n, code in enumerate(data[:_MAX_NAME_BYTES]) if code & 0x80), 0)
    return data[:size], data[size:]


def is_named_image(data: bytes) -> bool:
    name, image = split_name(data)
    return bool(name) and is_image(image, "zx81")


def read_image(data: bytes, model: Zx8xModel, name: bytes = b"") -> Zx8xBlock:
    length = LAYOUTS[model].length(data)
    if not LAYOUTS[model].end_pointer + 2 <= length <= 0xC000:
        raise fault(f"is not a {model.upper()} program: its E_LINE variable points outside RAM.")
    if len(data) == length - 1:
        warn("its last byte was missing, and has been put back.")
        data += bytes([END_OF_VARIABLES])
    if len(data) < length:
        raise fault(f"is cut off: it has {len(data)} of its {length} bytes. {GET_ANOTHER_COPY}")
    return Zx8xBlock(data[:length], name, model)


def read_named_images(data: bytes) -> list[Zx8xBlock]:
    """The programs of a .p81 file, which may hold several."""
    blocks: list[Zx8xBlock] = []
    offset = 0
    while not blocks or is_named_image(data[offset : offset + 0xC100]):
        check_block_count(len(blocks) + 1)
        name, image = split_name(data[offset : offset + 0xC100])
        blocks.append(read_image(image, "zx81", name))
        offset += len(name) + len(blocks[-1].data)
    return blocks


def from_tape_bytes(data: bytes) -> Zx8xBlock | None:
    """The program in bytes that were heard on a tape, if they are one."""
    if is_image(data, "zx80"):
        return read_image(data, "zx80")
    name, image = split_name(data)
    layout = LAYOUTS["zx81"]
    # 1K programs reuse the other pointers, so a length that matches is proof enough.
    if name and (is_image(image, "zx81") or layout.program < layout.length(image) == len(image)):
        return read_image(image, "zx81", name)
    return None
