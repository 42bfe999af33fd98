"""Reads the PZX tape format, version 1."""

import numpy as np

from zxemu.formats.binary import Cursor, CutOff
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.tape.blocks import BitStream, PulseRuns
from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.files.tap import warn_of_cut, warn_of_padding
from zxemu.formats.tape.files.tzx_remarks import ARCHIVE_KEYS, archive_remark, text_remark
from zxemu.formats.tape.steering import Remark, Stop, check_block_count
from zxemu.formats.text import printable

MARK = 0x8000  # the top bit of a word says that it is a repeat count, or half of a long pulse
LEVEL_BIT = 31
_KEYS_BY_NAME = {name.encode(): key for key, name in ARCHIVE_KEYS.items()}
_MAX_NAMED_TAGS = 8


def read_pzx(data: bytes) -> Tape:
    cursor = Cursor(data, "a block")
    blocks: list[Block] = []
    unknown: list[bytes] = []
    seen = 0
    try:
        while not cursor.at_padding:
            check_block_count(seen := seen + 1)
            tag, body = cursor.take(4), cursor.counted(4)
            if tag not in _READERS:
                unknown.append(tag)
            elif block := cursor.inside(body, _READERS[tag]):
                blocks.append(block)
        warn_of_padding(cursor.remaining)
    except CutOff:
        if all(isinstance(block, Remark) for block in blocks):
            raise
        warn_of_cut(len(blocks))
    for tag in list(dict.fromkeys(unknown))[:_MAX_NAMED_TAGS]:
        warn(f"skipped a block of unknown type {printable(tag.decode('latin-1'))}.")
    return Tape(blocks)


def _latin1(text: bytes) -> bytes:
    return text.decode(errors="replace").encode("latin-1", "replace")


def _header(body: Cursor) -> Block | None:
    if (major := body.take(2)[0]) > 1:
        raise fault(f"is PZX version {major}, and zxemu knows only version 1.")
    title, *rest = _latin1(body.rest()).split(b"\0", 500)
    pairs = zip(rest[::2], rest[1::2], strict=False)
    facts = [(0, title), *((_KEYS_BY_NAME.get(name, 0xFF), text) for name, text in pairs)]
    facts = [fact for fact in facts if fact[1]]
    return archive_remark(facts) if facts else None


def _pulses(body: Cursor) -> Block:
    words = np.frombuffer(body.take(body.remaining & ~1), "<u2")
    runs = np.ones((len(words), 2), "<u4")
    runs[:, 0] = words
    starts_run = np.ones(len(words), bool)
    end = 0
    try:
        for start in map(int, np.flatnonzero(words >= MARK)):
            if start < end:
                continue
            has_count = words.item(start) > MARK
            end = start + has_count + 1
            if (length := words.item(end - 1)) >= MARK:
                length, end = (length - MARK) << 16 | words.item(end), end + 1
            count = words.item(start) - MARK if has_count else 1
            runs[start] = length, count if length else count & 1
            starts_run[start + 1 : end] = False
    except IndexError:
        raise damaged("a block of pulses ends in the middle of one") from None
    return PulseRuns(runs[starts_run].tobytes(), 0)


def read_bits(body: Cursor) -> BitStream:
    count, tail_tstates, zero_pulses, one_pulses = body.fields("IHBB")
    level, bits = divmod(count, 1 << LEVEL_BIT)
    zero, one = body.fields(f"{zero_pulses}H"), body.fields(f"{one_pulses}H")
    return BitStream(body.take((bits + 7) // 8), bits, zero, one, tail_tstates, level)


def _pause(body: Cursor) -> Block:
    level, tstates = divmod(body.number(4), 1 << LEVEL_BIT)
    return PulseRuns.of((tstates, 1), first_level=level)


_READERS = {
    b"PZXT": _header,
    b"PULS": _pulses,
    b"DATA": read_bits,
    b"PAUS": _pause,
    b"BRWS": lambda body: text_remark(_latin1(body.rest())),
    b"STOP": lambda body: Stop(only_48k=body.number(2) == 1),
}
