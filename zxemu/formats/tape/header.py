"""The 17-byte header that a Spectrum saves before each file."""

import struct
from dataclasses import dataclass
from enum import IntEnum

from zxemu.formats.text import count_of, spectrum_text

HEADER_FLAG = 0x00
DATA_FLAG = 0xFF
NO_AUTOSTART = 0x8000
_LAYOUT = struct.Struct("<B10sHHH")


class Kind(IntEnum):
    PROGRAM = 0
    NUMBER_ARRAY = 1
    CHARACTER_ARRAY = 2
    CODE = 3


def checksum(data: bytes) -> int:
    """All the bytes XORed together, by folding them in half as one long number."""
    value, size = int.from_bytes(data), len(data)
    while size > 1:
        size = (size + 1) // 2
        value = (value >> 8 * size) ^ (value & ((1 << 8 * size) - 1))
    return value


def with_flag_and_checksum(flag: int, payload: bytes) -> bytes:
    return bytes([flag]) + payload + bytes([flag ^ checksum(payload)])


@dataclass(frozen=True)
class Header:
    kind: int
    name: bytes  # ten Spectrum character codes
    length: int
    parameter1: int  # a program's autostart line; the address of code
    parameter2: int  # a program's length without its variables

    @classmethod
    def parse(cls, data: bytes) -> "Header | None":
        """The header in a block's data (flag and checksum included), if it is one."""
        if len(data) != _LAYOUT.size + 2 or data[0] != HEADER_FLAG or data[1] > Kind.CODE:
            return None
        return cls(*_LAYOUT.unpack_from(data, 1))

    def encode(self) -> bytes:
        """A block's data, flag and checksum included."""
        fields = (self.kind, self.name.ljust(10), self.length, self.parameter1, self.parameter2)
        return with_flag_and_checksum(HEADER_FLAG, _LAYOUT.pack(*fields))

    @property
    def title(self) -> str:
        return spectrum_text(self.name)

    @property
    def autostart(self) -> int | None:
        starts = self.kind == Kind.PROGRAM and self.parameter1 < 0x4000  # the ROM tests 2 bits
        return self.parameter1 if starts else None

    @property
    def description(self) -> str:
        label = ("Program", "Number array", "Character array", "Bytes")[self.kind]
        text = f'{label}: "{self.title}"'
        if self.kind == Kind.CODE:
            return f"{text} CODE {self.parameter1},{self.length}"
        return text if self.autostart is None else f"{text} LINE {self.autostart}"


def describe_data(data: bytes) -> str:
    """What a tape browser shows for a block in the ROM's form."""
    if len(data) < 2:
        return f"Fragment, {count_of(len(data), 'byte')}" if data else "Empty block"
    if header := Header.parse(data):
        text = header.description
    else:
        text = f"Data, {count_of(len(data) - 2, 'byte')}"
        text += "" if data[0] == DATA_FLAG else f", flag {data[0]}"
    return text + (" (bad checksum)" if checksum(data) else "")
