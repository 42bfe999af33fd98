"""A tape kept inside a saved state: exact, and with the same block numbers.

docs/state-file.md describes the layout. Later versions may add kinds, but never change these.
"""

import struct
import zlib

from zxemu.formats.binary import Cursor, counted, inflate
from zxemu.formats.faults import damaged, fault
from zxemu.formats.tape.blocks import BitStream, DataBlock, PulseRuns, Recording, Zx8xBlock
from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.files.csw import checked_rate
from zxemu.formats.tape.files.pzx import read_bits
from zxemu.formats.tape.files.pzx_writing import encode_bits
from zxemu.formats.tape.files.tzx import Tally, read_block
from zxemu.formats.tape.files.tzx_writing import encode_block
from zxemu.formats.tape.steering import MAX_PULSES
from zxemu.models import MODELS

_SIGNATURE = b"ZXETAPE\1"
_MAX_BYTES = 9 * MAX_PULSES
_DATA, _ZX8X, _RUNS, _BITS, _RECORDING, _TZX = (bytes([letter]) for letter in b"DZPBRT")
_ZX8X_MODELS = ("zx80", "zx81")


def write_stored_tape(tape: Tape) -> bytes:
    records = b"".join(counted(_encode(block), 4) for block in tape.blocks)
    return _SIGNATURE + counted((tape.model or "").encode(), 1) + zlib.compress(records, 1)


def read_stored_tape(data: bytes) -> Tape:
    cursor = Cursor(data, "its header")
    if cursor.take(len(_SIGNATURE)) != _SIGNATURE:
        raise fault("is damaged, or is from a later version of zxemu.")
    model = cursor.counted(1).decode("latin-1")
    cursor = Cursor(inflate(cursor.rest(), "it", _MAX_BYTES), "a block")
    blocks: list[Block] = []
    tally = Tally()
    while cursor.remaining:
        blocks.append(tally.count(cursor.inside(cursor.counted(4), _decode)))
    return Tape(blocks, model if model in MODELS else None)


def _optional(value: int | None) -> int:
    return -1 if value is None else value


def _encode(block: Block) -> bytes:
    match block:
        case DataBlock():
            numbers = (
                block.pause_ms, block.pilot_tstates, _optional(block.pilot_pulses),
                block.zero_tstates, block.one_tstates, block.last_byte_bits,
                len(block.sync_tstates), *block.sync_tstates,
            )  # fmt: skip
            return _DATA + struct.pack(f"<IHiHHBB{len(block.sync_tstates)}H", *numbers) + block.data
        case Zx8xBlock():
            model = bytes([_ZX8X_MODELS.index(block.model)])
            return _ZX8X + model + counted(block.name, 2) + block.data
        case PulseRuns():
            return _RUNS + struct.pack("b", _optional(block.first_level)) + block.runs
        case BitStream():
            return _BITS + encode_bits(block)
        case Recording():
            level = _optional(block.first_level)
            head = struct.pack("<IbHI", block.rate_hz, level, block.pause_ms, block.lead_pulses)
            decoded = _encode(block.decoded) if block.decoded else b""
            return _RECORDING + head + counted(decoded, 4) + block.lengths
    return _TZX + encode_block(block)


def _decode(body: Cursor) -> Block:
    kind = body.take(1)
    if kind == _RUNS:
        level = _level(*body.fields("b"))
        return PulseRuns(body.take(body.remaining & ~7), level)
    if kind == _BITS:
        return read_bits(body)
    if kind == _TZX and body.data[1:2] != b"\x18":
        return read_block(body)
    if kind == _RECORDING:
        rate_hz, level, pause_ms, lead_pulses = body.fields("IbHI")
        inner = Cursor(body.counted(4), body.what)
        decoded = _rom_block(inner.take(1), inner) if inner.data else None
        lengths = body.take(body.remaining & ~3)
        rate_hz = checked_rate(rate_hz)
        return Recording(lengths, rate_hz, _level(level), pause_ms, decoded, lead_pulses)
    return _rom_block(kind, body)


def _level(stored: int) -> int | None:
    return None if stored < 0 else stored & 1


def _rom_block(kind: bytes, body: Cursor) -> DataBlock | Zx8xBlock:
    if kind == _ZX8X:
        is_zx81, name = body.number(1), body.counted(2)
        return Zx8xBlock(body.rest(), name, "zx81" if is_zx81 else "zx80")
    if kind != _DATA:
        raise damaged("it has a block of an unknown kind")
    pause_ms, pilot, pulses, zero, one, bits, syncs = body.fields("IHiHHBB")
    sync, pulses = body.fields(f"{syncs}H"), None if pulses < 0 else pulses
    return DataBlock(body.rest(), pause_ms, pilot, pulses, sync, zero, one, min(bits, 8))
