"""Writes the TZX tape format. A block that came from a TZX stays one block, so jumps hold."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from zxemu.formats.binary import Cursor, counted
from zxemu.formats.faults import fault
from zxemu.formats.tape import blocks, steering
from zxemu.formats.tape.blocks import EDGE, HIGH, MS_TSTATES, TAPE_HZ, DataBlock, Symbol
from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.files.tzx import HEADER, read_block
from zxemu.formats.tape.files.tzx_remarks import HARDWARE, hardware_block
from zxemu.formats.tape.rom_blocks import join_pilot_and_bits, starts_high

_MAX_WORD = 0xFFFF
_MAX_DIRECT_SAMPLES = 8 * 0xFFFFFF


def write_tzx(tape: Tape) -> bytes:
    remarks = (block for block in tape.blocks if isinstance(block, steering.Remark))
    is_named = any(remark.tzx[0] == HARDWARE for remark in remarks)
    hardware = hardware_block(tape.model) if tape.model and not is_named else b""
    try:
        return HEADER + hardware + b"".join(map(encode_block, _tzx_blocks(tape.blocks)))
    except (OverflowError, struct.error):
        raise fault("a block is too long for TZX. Write a .pzx instead.") from None


def extend_tzx(old: bytes, tape: Tape) -> bytes:
    """The file with more blocks in place of its padding. One that is cut off is refused."""
    cursor = Cursor(old or HEADER, "a block, so nothing can be added to it")
    cursor.take(len(HEADER))
    while not cursor.at_padding:
        read_block(cursor)
    return cursor.data[: cursor.offset] + write_tzx(tape)[len(HEADER) :]


def encode_block(block: Block) -> bytes:
    """One of the blocks that TZX has."""
    match block:
        case DataBlock():
            return _data(block)
        case blocks.PulseRuns():
            pairs = block.pairs
            if len(pairs) == 1:
                return struct.pack("<BHH", 0x12, *pairs[0])
            return struct.pack(f"<BB{len(pairs)}H", 0x13, len(pairs), *(n for n, _ in pairs))
        case blocks.DirectRecording():
            fields = (block.sample_tstates, block.pause_ms, block.last_byte_bits)
            return struct.pack("<BHHB", 0x15, *fields) + counted(block.data, 3)
        case blocks.Recording():
            return b"\x18" + counted(_csw(block), 4)
        case blocks.Generalized():
            return b"\x19" + counted(_generalized(block), 4)
        case blocks.Pause(pause_ms):
            return struct.pack("<BH", 0x20, pause_ms)
        case steering.Stop(only_48k):
            return b"\x2a\0\0\0\0" if only_48k else b"\x20\0\0"
        case steering.Jump(offset):
            return struct.pack("<Bh", 0x23, offset)
        case steering.LoopStart(count):
            return struct.pack("<BH", 0x24, count)
        case steering.LoopEnd():
            return b"\x25"
        case steering.Call(offsets):
            return struct.pack(f"<BH{len(offsets)}h", 0x26, len(offsets), *offsets)
        case steering.Return():
            return b"\x27"
        case steering.SetLevel(level):
            return struct.pack("<BIB", 0x2B, 1, level)
        case steering.Remark():
            return block.tzx
    raise TypeError(f"TZX has no {type(block).__name__} block.")


def _data(block: DataBlock) -> bytes:
    usual = DataBlock(block.data, block.pause_ms)
    is_usual = replace(block, pilot_pulses=None) == usual and block.pilot_count == usual.pilot_count
    if is_usual and len(block.data) <= _MAX_WORD:
        return struct.pack("<BH", 0x10, block.pause_ms) + counted(block.data, 2)
    bits = (block.zero_tstates, block.one_tstates)
    ending = struct.pack("<BH", block.last_byte_bits, block.pause_ms) + counted(block.data, 3)
    if not block.sync_tstates:
        return struct.pack("<BHH", 0x14, *bits) + ending
    lead = (block.pilot_tstates, *block.sync_tstates)
    return struct.pack("<B6H", 0x11, *lead, *bits, block.pilot_count) + ending


def _csw(block: blocks.Recording) -> bytes:
    import numpy as np

    from zxemu.formats.tape.files.csw import ZLIB, pack_lengths

    lengths = np.frombuffer(block.lengths, "<u4")
    fields = ((block.pause_ms, 2), (block.rate_hz, 3), (ZLIB, 1), (len(lengths), 4))
    return b"".join(n.to_bytes(size, "little") for n, size in fields) + pack_lengths(lengths)


def _generalized(block: blocks.Generalized) -> bytes:
    sizes, tables = [], []
    for symbols in (block.pilot_symbols, block.symbols):
        width = max((len(symbol.pulses) for symbol in symbols), default=0)
        rows = ((symbol.start, *symbol.pulses, *[0] * width)[: width + 1] for symbol in symbols)
        sizes.append((width, len(symbols) & 0xFF))
        tables.append(b"".join(struct.pack(f"<B{width}H", *row) for row in rows))
    counts = (len(block.pilot) // 3, *sizes[0], block.count, *sizes[1])
    head = struct.pack("<HIBBIBB", block.pause_ms, *counts)
    return head + tables[0] + block.pilot + tables[1] + block.data


def _tzx_blocks(source: Sequence[Block]) -> Iterator[Block]:
    """The same sound, in blocks that TZX has."""
    index = 0
    while index < len(source):
        spelled, used = _join_pzx_blocks(source[index : index + 3]) or (_spell(source[index]), 1)
        yield from spelled
        index += used


def _join_pzx_blocks(group: Sequence[Block]) -> tuple[list[Block], int] | None:
    """A PZX pilot, its data and its pause, as the one block that loaders can take quickly."""
    match group:
        case [blocks.PulseRuns() as lead, blocks.BitStream() as bits, *rest]:
            joined = join_pilot_and_bits(lead, bits)
        case _:
            return None
    if joined is None:
        return None
    level: list[Block] = [steering.SetLevel(1)] if starts_high(lead) else []
    match rest:
        case [blocks.PulseRuns(pairs=[(silence_tstates, 1)])] if (
            MS_TSTATES <= silence_tstates < (_MAX_WORD - 20) * MS_TSTATES
        ):
            pause_ms = round((bits.tail_tstates + silence_tstates) / MS_TSTATES)
            return [*level, replace(joined, pause_ms=pause_ms)], 3
    return [*level, joined, *_tail(bits)], 2


def _tail(bits: blocks.BitStream) -> list[Block]:
    return [blocks.PulseRuns.of((bits.tail_tstates, 1))] if bits.tail_tstates else []


def _spell(block: Block) -> list[Block]:
    match block:
        case blocks.Recording(decoded=decoded) if decoded:
            return _spell(decoded)
        case blocks.Recording(first_level=int(level)):
            return _spell_recording(block, level)
        case blocks.Zx8xBlock():
            data = block.tape_bytes
            symbols = (Symbol(HIGH, blocks.ZX8X_ZERO), Symbol(HIGH, blocks.ZX8X_ONE))
            bits = blocks.Generalized((), b"", symbols, 8 * len(data), data, blocks.ZX8X_PAUSE_MS)
            return [blocks.Pause(blocks.ZX8X_LEAD_MS), bits]
        case blocks.BitStream() if 0 in block.zero + block.one:
            return _spell_heard(block)  # a zero would end a TZX symbol
        case blocks.BitStream():
            symbols = (Symbol(EDGE, block.zero), Symbol(EDGE, block.one))
            bits = blocks.Generalized((), b"", symbols, block.bits, block.data, 0)
            return [steering.SetLevel(block.first_level), *[bits][: block.bits], *_tail(block)]
        case blocks.PulseRuns(first_level=int(level)):
            return list(_spell_runs(block.pairs, level))
    return [block]


def _spell_runs(pairs: list[tuple[int, int]], level: int) -> Iterator[Block]:
    """Tones and sequences. A pulse too long for a word is several, each with its level set."""
    yield steering.SetLevel(level)
    made = 0
    for is_plain, group in groupby(pairs, lambda run: run[1] == 1 and run[0] <= _MAX_WORD):
        runs = list(group)
        if is_plain:
            yield from (blocks.PulseRuns.of(*runs[n : n + 255]) for n in range(0, len(runs), 255))
            level ^= len(runs) & 1
            continue
        for length, count in runs:
            if length <= _MAX_WORD:
                yield blocks.PulseRuns.of((length, count))
                level ^= count & 1
                continue
            steering.check_block_count(made := made + 3 * count)
            for _ in range(count):
                yield from _hold(length, level)
                level ^= 1
                yield steering.SetLevel(level)


def _hold(tstates: int, level: int) -> Iterator[Block]:
    samples, rest = divmod(tstates, _MAX_WORD)
    data = (b"\xff" if level else b"\0") * ((samples + 7) // 8)
    yield blocks.DirectRecording(data, _MAX_WORD, samples % 8 or 8)
    yield blocks.PulseRuns.of((rest, 1))


def _spell_heard(block: Block) -> list[Block]:
    from zxemu.formats.tape.playing.rendering import render

    if not block.tstates:
        return []
    lengths, level = render(Tape([block]), TAPE_HZ)
    lengths = lengths[lengths.cumsum() <= block.tstates]  # without the edge that ends a tape
    return [steering.SetLevel(level), blocks.Recording(lengths.tobytes(), TAPE_HZ)]


def _spell_recording(block: blocks.Recording, level: int) -> list[Block]:
    """A direct recording where one fits, because few programs read TZX's CSW block."""
    import numpy as np

    lengths = np.frombuffer(block.lengths, "<u4")
    samples = int(lengths.sum(dtype=np.int64))
    if samples > _MAX_DIRECT_SAMPLES or block.rate_hz > 96_000:
        return [steering.SetLevel(level), replace(block, first_level=None)]
    bits = np.repeat(((np.arange(len(lengths)) + level) & 1).astype(np.uint8), lengths)
    data, sample_tstates = np.packbits(bits).tobytes(), round(TAPE_HZ / block.rate_hz)
    return [blocks.DirectRecording(data, sample_tstates, samples % 8 or 8, block.pause_ms)]
