"""The Compressed Square Wave tape format, versions 1 and 2."""

import re
import struct
import zlib

import numpy as np

from zxemu.formats.binary import Cursor, inflate
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.hearing.listening import tape_of_pulses
from zxemu.formats.tape.playing.rendering import Lengths, rate_for, render
from zxemu.formats.tape.steering import MAX_PULSES, check_pulse_count

_SIGNATURE = b"Compressed Square Wave\x1a"
_PLAIN, ZLIB = 1, 2
_LONG_PULSE = re.compile(rb"\0.{0,4}", re.DOTALL)  # a zero, then the length in 32 bits


def read_csw(data: bytes) -> Tape:
    cursor = Cursor(data, "its header", len(_SIGNATURE))
    major = cursor.take(2)[0]
    if major == 1:
        rate_hz, compression, flags = cursor.fields("HBB3x")
    elif major == 2:
        rate_hz, compression, flags, extension_bytes = cursor.fields("I4xBBB16x")
        cursor.take(extension_bytes)
    else:
        raise fault(f"is CSW version {major}, and zxemu knows only versions 1 and 2.")
    lengths = read_lengths(cursor.rest(), compression)
    return tape_of_pulses(lengths, checked_rate(rate_hz), flags & 1)


def checked_rate(rate_hz: int) -> int:
    if not 1000 <= rate_hz < 1 << 24:
        raise damaged(f"its sample rate is {rate_hz} Hz")
    return rate_hz


def read_lengths(data: bytes, compression: int) -> Lengths:
    if compression not in (_PLAIN, ZLIB):
        raise damaged(f"its pulses are packed in an unknown way ({compression})")
    if compression == ZLIB:
        data = inflate(data, "its sound", MAX_PULSES, may_be_cut=True)
    check_pulse_count(len(data))
    codes = np.frombuffer(data, np.uint8)
    starts = np.fromiter((found.start() for found in _LONG_PULSE.finditer(data)), np.int64)
    if len(starts) and starts[-1] + 5 > len(codes):
        warn("its last pulse is cut off. Kept the ones before it.")
        codes, starts = codes[: starts[-1]], starts[:-1]
    lengths, is_start = codes.astype("<u4"), np.ones(len(codes), bool)
    for n in range(4):
        lengths[starts] |= lengths[starts + 1 + n] << 8 * n
        is_start[starts + 1 + n] = False
    return lengths[is_start]


def pack_lengths(lengths: Lengths) -> bytes:
    is_long = (lengths > 0xFF) | (lengths == 0)
    long_bytes = lengths[is_long].astype("<u4").view(np.uint8)
    codes = np.where(is_long, 0, lengths).astype(np.uint8)
    codes = np.insert(codes, np.repeat(np.flatnonzero(is_long) + 1, 4), long_bytes)
    return zlib.compress(codes.tobytes())


def write_csw(tape: Tape) -> bytes:
    rate_hz = rate_for(tape)
    lengths, level = render(tape, rate_hz)
    header = struct.pack("<BBIIBBB16s", 2, 0, rate_hz, len(lengths), ZLIB, level, 0, b"zxemu")
    return _SIGNATURE + header + pack_lengths(lengths)
