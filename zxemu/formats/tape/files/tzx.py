"""Reads the TZX tape format, version 1.20."""

from collections import deque
from collections.abc import Callable

from zxemu.formats.binary import Cursor, CutOff
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.tape.blocks import (
    DataBlock,
    DirectRecording,
    Generalized,
    Pause,
    PulseRuns,
    Recording,
    Symbol,
)
from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.files.tap import warn_of_cut, warn_of_padding
from zxemu.formats.tape.files.tzx_remarks import REMARKS, model_in
from zxemu.formats.tape.steering import (
    Call,
    Jump,
    LoopEnd,
    LoopStart,
    Remark,
    Return,
    SetLevel,
    Stop,
    check_block_count,
    check_pulse_count,
    route,
)

HEADER = b"ZXTape!\x1a\x01\x14"
_MAX_SYMBOLS = 100_000


class Tally:
    """Stops at the limits the things that take far more memory than file."""

    def __init__(self) -> None:
        self.blocks = self.pulses = self.symbols = 0

    def count(self, block: Block) -> Block:
        self.blocks += 1
        if isinstance(block, Recording):
            self.pulses += len(block.lengths) // 4
        elif isinstance(block, Generalized):
            self.symbols += len(block.pilot_symbols) + len(block.symbols)
        check_block_count(self.blocks)
        check_pulse_count(self.pulses)
        if self.symbols > _MAX_SYMBOLS:
            raise fault(f"defines more than the limit of {_MAX_SYMBOLS:,} symbols.")
        return block


def read_tzx(data: bytes) -> Tape:
    cursor = Cursor(data, "its header")
    if (major := cursor.take(len(HEADER))[-2]) > 1:
        raise fault(f"is TZX version {major}, and zxemu knows only version 1.")
    blocks: list[Block] = []
    tally = Tally()
    try:
        while not cursor.at_padding:
            cursor.what = f"block {len(blocks)}"
            blocks.append(tally.count(read_block(cursor)))
        warn_of_padding(cursor.remaining)
    except CutOff:
        if all(isinstance(block, Remark) for block in blocks):
            raise
        warn_of_cut(len(blocks))
    remarks = [block.tzx for block in blocks if isinstance(block, Remark)]
    for unknown in sorted({remark[0] for remark in remarks} - REMARKS.keys()):
        warn(f"skipped a block of unknown type 0x{unknown:02X}.")
    deque(route(blocks), 0)  # refuses a tape that never ends
    return Tape(blocks, model_in(remarks))


def read_block(cursor: Cursor) -> Block:
    start = cursor.offset
    kind = cursor.number(1)
    if kind in _READERS:
        return _READERS[kind](cursor)
    if kind in REMARKS:
        text = REMARKS[kind](cursor)
    else:
        cursor.counted(4)
        text = f"Unknown block 0x{kind:02X}"
    return Remark(text, cursor.data[start : cursor.offset])


def _used_bits(stated: int) -> int:
    return stated if 1 <= stated <= 8 else 8


def _standard(cursor: Cursor) -> Block:
    pause_ms = cursor.number(2)
    return DataBlock(cursor.counted(2), pause_ms)


def _turbo(cursor: Cursor) -> Block:
    pilot, sync1, sync2, zero, one, pulses, bits, pause_ms = cursor.fields("6HBH")
    data = cursor.counted(3)
    return DataBlock(data, pause_ms, pilot, pulses, (sync1, sync2), zero, one, _used_bits(bits))


def _sequence(cursor: Cursor) -> Block:
    return PulseRuns.of(*((length, 1) for length in cursor.fields(f"{cursor.number(1)}H")))


def _pure_data(cursor: Cursor) -> Block:
    zero, one, bits, pause_ms = cursor.fields("HHBH")
    return DataBlock(cursor.counted(3), pause_ms, 0, 0, (), zero, one, _used_bits(bits))


def _direct(cursor: Cursor) -> Block:
    sample_tstates, pause_ms, bits = cursor.fields("HHB")
    return DirectRecording(cursor.counted(3), sample_tstates, _used_bits(bits), pause_ms)


def _csw(body: Cursor) -> Block:
    from zxemu.formats.tape.files.csw import checked_rate, read_lengths

    pause_ms, rate_hz, compression, _ = (body.number(size) for size in (2, 3, 1, 4))
    lengths = read_lengths(body.rest(), compression)
    return Recording(lengths.tobytes(), checked_rate(rate_hz), None, pause_ms)


def _alphabet(body: Cursor, size: int, max_pulses: int) -> tuple[Symbol, ...]:
    rows = (body.fields(f"B{max_pulses}H") for _ in range(size or 256))
    return tuple(Symbol(row[0] & 3, row[1 : (*row, 0).index(0, 1)]) for row in rows)


def _generalized(body: Cursor) -> Block:
    pause_ms, runs, pilot_pulses, pilot_size, count, data_pulses, size = body.fields("HIBBIBB")
    pilot_symbols = _alphabet(body, pilot_size, pilot_pulses) if runs else ()
    pilot = body.take(3 * runs)
    if pilot and max(pilot[::3]) >= len(pilot_symbols):
        raise damaged(f"the pilot of {body.what} uses a symbol that it does not define")
    symbols = _alphabet(body, size, data_pulses) if count else ()
    data = body.take((count * (len(symbols) - 1).bit_length() + 7) // 8)
    return Generalized(pilot_symbols, pilot, symbols, count, data, pause_ms)


def _pause(cursor: Cursor) -> Block:
    return Pause(pause_ms) if (pause_ms := cursor.number(2)) else Stop()


def _sized(read: Callable[[Cursor], Block]) -> Callable[[Cursor], Block]:
    """The reader of a block that starts with its own length."""
    return lambda cursor: cursor.inside(cursor.counted(4), read)


_READERS: dict[int, Callable[[Cursor], Block]] = {
    0x10: _standard,
    0x11: _turbo,
    0x12: lambda cursor: PulseRuns.of(cursor.fields("HH")),
    0x13: _sequence,
    0x14: _pure_data,
    0x15: _direct,
    0x18: _sized(_csw),
    0x19: _sized(_generalized),
    0x20: _pause,
    0x23: lambda cursor: Jump(*cursor.fields("h")),
    0x24: lambda cursor: LoopStart(cursor.number(2)),
    0x25: lambda _: LoopEnd(),
    0x26: lambda cursor: Call(cursor.fields(f"{cursor.number(2)}h")),
    0x27: lambda _: Return(),
    0x2A: _sized(lambda _: Stop(only_48k=True)),
    0x2B: _sized(lambda body: SetLevel(body.number(1) & 1)),
}
