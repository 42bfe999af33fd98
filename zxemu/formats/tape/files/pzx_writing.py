"""Writes the PZX tape format. It has no loops or jumps, so the tape is written as it plays."""

import struct
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from zxemu.files import MAX_FILE_BYTES
from zxemu.formats.binary import counted
from zxemu.formats.faults import fault
from zxemu.formats.tape import blocks
from zxemu.formats.tape.blocks import MS_TSTATES, BitStream, DataBlock, Zx8xBlock
from zxemu.formats.tape.cassette import Block, Position
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.files.pzx import LEVEL_BIT, MARK
from zxemu.formats.tape.files.tzx_remarks import ARCHIVE_INFO, ARCHIVE_KEYS, archive_facts
from zxemu.formats.tape.playing.playback import next_pulses
from zxemu.formats.tape.playing.rendering import check_playing_time
from zxemu.formats.tape.playing.sounds import Levels, Numbers
from zxemu.formats.tape.rom_blocks import rom_block_at
from zxemu.formats.tape.steering import Remark, SetLevel, Stop, check_pulse_count, route

_VERSION = b"\1\0"
_MAX_PULSE_TSTATES = (1 << 31) - 1


def write_pzx(tape: Tape) -> bytes:
    check_playing_time(tape)
    data = bytearray()
    for chunk in _Writer().chunks(tape):
        data += chunk
        if len(data) > MAX_FILE_BYTES:
            raise fault(f"would be larger than {MAX_FILE_BYTES >> 20} MiB. Write a .tzx instead.")
    return bytes(data if data.startswith(b"PZXT") else _chunk(b"PZXT", _VERSION) + data)


def encode_bits(block: BitStream) -> bytes:
    count = block.bits | block.first_level << LEVEL_BIT
    head = struct.pack("<IHBB", count, block.tail_tstates, len(block.zero), len(block.one))
    pulses = block.zero + block.one
    return head + struct.pack(f"<{len(pulses)}H", *pulses) + block.data


class _Writer:
    def __init__(self) -> None:
        self.level = 0  # of the next pulse
        self.pulses = 0

    def chunks(self, tape: Tape) -> Iterator[bytes]:
        for index in route(tape.blocks):
            block = tape.blocks[index]
            if isinstance(block, blocks.Recording | blocks.Generalized):
                block = (rom_block_at(tape.blocks, index) or [block])[0]
            match block:
                case DataBlock():
                    yield from self._data(block)
                case Zx8xBlock():
                    yield from self._zx8x(block)
                case BitStream():
                    yield _chunk(b"DATA", encode_bits(block))
                case Stop(only_48k):
                    yield _chunk(b"STOP", struct.pack("<H", only_48k))
                case SetLevel(level):
                    self.level = level
                case Remark():
                    yield _remark(block)
                case _:
                    yield from self._heard(block)

    def _data(self, block: DataBlock) -> Iterator[bytes]:
        runs = [(0, self.level), (block.pilot_tstates, block.pilot_count)]
        runs += [(length, 1) for length in block.sync_tstates]
        if lead := block.pilot_count + len(block.sync_tstates):
            yield _pulses(*np.array(runs).T)
        level = (self.level + lead) & 1
        tail = MS_TSTATES if level and block.pause_ms else 0
        zero, one = (block.zero_tstates,) * 2, (block.one_tstates,) * 2
        yield _chunk(
            b"DATA", encode_bits(BitStream(block.data, block.bits, zero, one, tail, level))
        )
        self.level = 0 if block.pause_ms else level
        if block.pause_ms:
            yield _pause(block.pause_ms * MS_TSTATES - tail, 0)

    def _zx8x(self, block: Zx8xBlock) -> Iterator[bytes]:
        data = block.tape_bytes
        bits = BitStream(data, 8 * len(data), blocks.ZX8X_ZERO, blocks.ZX8X_ONE, 0, 1)
        yield _pause(blocks.ZX8X_LEAD_MS * MS_TSTATES, 0)
        yield _chunk(b"DATA", encode_bits(bits))
        yield _pause(blocks.ZX8X_PAUSE_MS * MS_TSTATES, 0)
        self.level = 0

    def _heard(self, block: Block) -> Iterator[bytes]:
        """Any other block, as the pulses that it makes."""
        alone, position = Tape([block]), Position(level=self.level)
        while not position.block and (heard := next_pulses(alone, position, limit=1 << 20)):
            position = replace(heard.after, edge_owed=0)
            self.pulses += len(heard.durations)
            check_pulse_count(self.pulses)
            yield _spelled(heard.durations, heard.levels)
        self.level = position.level


def _chunk(tag: bytes, body: bytes) -> bytes:
    return tag + counted(body, 4)


def _pause(tstates: int, level: int) -> bytes:
    return _chunk(b"PAUS", struct.pack("<I", tstates | level << LEVEL_BIT))


def _remark(block: Remark) -> bytes:
    if block.tzx[0] != ARCHIVE_INFO:
        return _chunk(b"BRWS", block.text.encode())
    facts = [(key, text.decode("latin-1")) for key, text in archive_facts(block.tzx[3:])]
    words = [next((text for key, text in facts if key == 0), "")]
    words += [
        word for key, text in facts if key for word in (ARCHIVE_KEYS.get(key, "Comment"), text)
    ]
    return _chunk(b"PZXT", _VERSION + "".join(word + "\0" for word in words).encode())


def _spelled(durations: Numbers, levels: Levels) -> bytes:
    durations = np.minimum(durations, _MAX_PULSE_TSTATES)  # ten minutes of silence is enough
    if len(durations) == 1:
        return _pause(int(durations[0]), int(levels[0]))
    without_edge = np.flatnonzero(np.diff(levels, prepend=1) == 0)
    durations = np.insert(durations, without_edge, 0)
    is_first = (np.diff(durations, prepend=-1) != 0) | (np.arange(len(durations)) % 0x7FFF == 0)
    firsts = np.flatnonzero(is_first)
    return _pulses(durations[firsts], np.diff(firsts, append=len(durations)))


def _pulses(lengths: Numbers, counts: Numbers) -> bytes:
    """Each run is an optional count, an optional high word, and a low word."""
    pieces = (counts + MARK - 2) // (MARK - 1)  # a count has fifteen bits
    firsts = (np.cumsum(pieces) - pieces)[pieces > 0]
    first_counts = (counts[pieces > 0] - 1) % (MARK - 1) + 1
    lengths = np.repeat(lengths, pieces)
    counts = np.full(len(lengths), MARK - 1)
    counts[firsts] = first_counts
    is_long = lengths >= MARK
    words = np.stack([MARK | counts, MARK | lengths >> 16, lengths & 0xFFFF], axis=1)
    wanted = np.stack([is_long | (counts > 1), is_long, np.ones(len(lengths), bool)], axis=1)
    return _chunk(b"PULS", words[wanted].astype("<u2").tobytes())
