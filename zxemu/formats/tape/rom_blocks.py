"""Finds what a ROM's loader would read, however the file spells its sound."""

from collections.abc import Sequence

from zxemu.formats.tape.blocks import (
    RUN_BYTES,
    ZX8X_ONE,
    ZX8X_ZERO,
    BitStream,
    DataBlock,
    DirectRecording,
    Generalized,
    PulseRuns,
    Recording,
    RomBlock,
    Zx8xBlock,
)
from zxemu.formats.tape.cassette import Block
from zxemu.formats.tape.zx8x import from_tape_bytes


def rom_block_at(blocks: Sequence[Block], index: int) -> tuple[RomBlock, int] | None:
    """The ROM's block that starts at this index, and how many of the tape's blocks it covers."""
    found: RomBlock | None = None
    span = 1
    match block := blocks[index]:
        case DataBlock() | Zx8xBlock():
            found = block
        case Recording():
            found = block.decoded
        case Generalized() if len(block.symbols) == 2:
            found = _zx8x_program(block.data, *(symbol.pulses for symbol in block.symbols))
        case BitStream():
            found = _zx8x_program(block.data, block.zero, block.one)
        case PulseRuns() if index + 1 < len(blocks):
            found, span = join_pilot_and_bits(block, blocks[index + 1]), 2
    if found is None or (isinstance(found, DataBlock) and not found.has_rom_timing):
        return None
    return found, span


def is_silence(block: Block) -> bool:
    """Whether a loader that is waiting for a pilot tone hears nothing of note in it."""
    match block:
        case PulseRuns():
            return len(block.runs) <= 4 * RUN_BYTES and sum(n for _, n in block.pairs) <= 4
        case Recording():
            return len(block.lengths) <= 4 * 4
        case DataBlock() | Zx8xBlock() | BitStream() | Generalized() | DirectRecording():
            return False
    return True


def starts_high(lead: PulseRuns) -> bool:
    """PZX pulses start low, so a pulse of no length comes before a high one."""
    return lead.runs[:4] == bytes(4)


def join_pilot_and_bits(lead: PulseRuns, bits: Block) -> DataBlock | None:
    """One block for the two in which PZX keeps a pilot with its sync, and two-pulse bits."""
    if not isinstance(bits, BitStream) or not RUN_BYTES < len(lead.runs) <= 4 * RUN_BYTES:
        return None
    (pilot_tstates, pilot_pulses), *rest = lead.pairs[starts_high(lead) :]
    sync = tuple(length for length, count in rest for _ in range(min(count, 3)))
    if len(sync) != 2 or max(pilot_tstates, pilot_pulses, *sync) > 0xFFFF:
        return None
    if any(len(pair) != 2 or pair[0] != pair[1] for pair in (bits.zero, bits.one)):
        return None
    last_byte_bits = bits.bits % 8 or 8
    return DataBlock(
        bits.data, 0, pilot_tstates, pilot_pulses, sync, bits.zero[0], bits.one[0], last_byte_bits
    )


def _zx8x_program(data: bytes, zero: Sequence[int], one: Sequence[int]) -> Zx8xBlock | None:
    has_their_pulses = (len(zero), len(one)) == (len(ZX8X_ZERO), len(ZX8X_ONE))
    return from_tape_bytes(data) if has_their_pulses else None
