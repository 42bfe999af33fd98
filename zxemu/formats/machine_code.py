"""Machine code with no loader: raw binaries, named as `code.bin@32768`, and Intel hex."""

import re

from zxemu.formats.content import Code, Segment
from zxemu.formats.faults import fault, warn

_MEMORY_BYTES = 0x10000
_HEX_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*:[0-9A-Fa-f]{10}")
_HEX_RECORD = re.compile(rb":((?:[0-9A-Fa-f]{2}){5,260})")
_DATA, _END, _SEGMENT_BASE, _SEGMENT_START, _LINEAR_BASE, _LINEAR_START = range(6)
_BODY_BYTES = {_END: 0, _SEGMENT_BASE: 2, _SEGMENT_START: 4, _LINEAR_BASE: 2, _LINEAR_START: 4}


def read_raw(data: bytes, address: int) -> Code:
    if not data:
        raise fault("is empty.")
    if address + len(data) > _MEMORY_BYTES:
        raise fault(f"has {len(data)} bytes, which at {address} would go past address 65535.")
    return Code((Segment(address, data),), address)


def is_hex(data: bytes) -> bool:
    return bool(_HEX_START.match(data))


def read_hex(data: bytes) -> Code:
    """It starts where a start record or the end record says, or else at its lowest address."""
    memory: dict[int, int] = {}
    base, entry = 0, None
    for number, line in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if not (line := line.strip(b" \t\0\x1a")):
            continue
        kind, offset, body = _record(line, number)
        high, low = int.from_bytes(body[:2], "big"), int.from_bytes(body[2:4], "big")
        if kind == _END:
            entry = entry or offset
            break
        if kind == _DATA:
            _check_address(base + offset + len(body) - 1, number)
            memory.update(enumerate(body, base + offset))
        elif kind in (_SEGMENT_BASE, _LINEAR_BASE):
            base = high << (4 if kind == _SEGMENT_BASE else 16)
        else:
            entry = (high << (4 if kind == _SEGMENT_START else 16)) + low
            _check_address(entry, number)
    else:
        warn("has no end record, so it may be cut off.")
    if not memory:
        raise fault("is Intel hex with no bytes in it.")
    return Code(_segments(memory), entry or min(memory))


def _record(line: bytes, number: int) -> tuple[int, int, bytes]:
    """Its kind, address and body."""
    if not (match := _HEX_RECORD.fullmatch(line)):
        raise fault(f"line {number} is not an Intel hex record.")
    record = bytes.fromhex(match[1].decode())
    length, kind, body = record[0], record[3], record[4:-1]
    if kind > _LINEAR_START:
        raise fault(f"line {number} is a record of the unknown type {kind}.")
    if not len(body) == length == _BODY_BYTES.get(kind, length):
        raise fault(f"line {number} has the wrong length.")
    if sum(record) & 0xFF:
        raise fault(f"line {number} has the wrong checksum.")
    return kind, int.from_bytes(record[1:3], "big"), body


def _check_address(address: int, number: int) -> None:
    if address >= _MEMORY_BYTES:
        raise fault(f"line {number} reaches address 0x{address:X}, beyond the Z80's 64K.")


def _segments(memory: dict[int, int]) -> tuple[Segment, ...]:
    starts = sorted(address for address in memory if address - 1 not in memory)
    ends = sorted(address + 1 for address in memory if address + 1 not in memory)
    return tuple(
        Segment(start, bytes(memory[address] for address in range(start, end)))
        for start, end in zip(starts, ends, strict=True)
    )
