"""Plays a tape: pure functions from a position to what is heard next."""

from dataclasses import dataclass, replace

import numpy as np

from zxemu.formats.tape.blocks import MS_TSTATES, Recording, RomBlock
from zxemu.formats.tape.cassette import Block, Position, Tape
from zxemu.formats.tape.playing.sounds import Levels, Numbers, Spot, parts_of
from zxemu.formats.tape.rom_blocks import is_silence, rom_block_at
from zxemu.formats.tape.steering import MAX_ROUTE_BLOCKS, Place, SetLevel, Stop, advance

# A tape ends where it has been this busy without making a sound, so the deck can never hang.
_MAX_EMPTY_WINDOWS = 4096
_MAX_SILENT_BLOCKS = MAX_ROUTE_BLOCKS // 4
_SILENCE_TSTATES = 2 * MS_TSTATES  # no loader times a pulse this long


@dataclass(frozen=True)
class Pulses:
    durations: Numbers  # T-states at 3.5 MHz, each above zero
    levels: Levels  # neighbours may be equal
    stop: bool  # the deck stops after these; only then can there be none
    block: int
    after: Position


def next_pulses(
    tape: Tape, position: Position, *, is_48k: bool = True, limit: int = 4096
) -> Pulses | None:
    """Up to `limit` pulses from one block, or None at the end of the tape."""
    empty_windows = 0
    for _ in range(_MAX_SILENT_BLOCKS):
        index = position.block
        at_end = not 0 <= index < len(tape.blocks)
        if position.edge_owed and (at_end or _stops(tape.blocks[index], is_48k)):
            return _last_edge(position, min(index, len(tape.blocks) - 1))
        if at_end or empty_windows > _MAX_EMPTY_WINDOWS:
            break
        block = tape.blocks[index]
        parts = parts_of(block)
        if position.part >= len(parts):
            position = _next_block(tape, position)
            if _stops(block, is_48k):
                return Pulses(np.zeros(0, np.int64), np.zeros(0, np.uint8), True, index, position)
            continue
        window = parts[position.part](Spot(position.item, position.within, position.level), limit)
        elapsed = position.elapsed_tstates + int(window.durations.sum())
        position = replace(position, elapsed_tstates=elapsed, **window.after._asdict())
        if window.finished:
            position = replace(position, part=position.part + 1, item=0, within=0)
            if position.part == len(parts):
                position = _next_block(tape, position)
        heard = window.durations > 0
        if heard.any():
            durations, levels = window.durations[heard], window.levels[heard]
            is_open = levels[-1] != position.level and durations[-1] < _SILENCE_TSTATES
            position = replace(position, edge_owed=int(is_open))
            return Pulses(durations, levels, False, index, position)
        empty_windows += 1
    return None


def next_rom_block(
    tape: Tape, position: Position, *, is_48k: bool = True
) -> tuple[RomBlock, Position] | None:
    """What a ROM's loader would read next and where that ends, if a trap can stand in for it.

    Stop blocks are passed whatever `is_48k` says: a loader that listens starts the deck again.
    """
    for _ in range(_MAX_SILENT_BLOCKS):
        if not 0 <= position.block < len(tape.blocks):
            break
        block = tape.blocks[position.block]
        found = rom_block_at(tape.blocks, position.block)
        if found and _is_in_lead(block, position):
            for _ in range(found[1]):
                position = _next_block(tape, position)
            return found[0], replace(position, level=0, edge_owed=0)
        if not is_silence(block) and not _is_in_final_pause(block, position):
            break
        position = _next_block(tape, position)
    return None


def progress(tape: Tape, position: Position) -> float:
    """How much of the tape lies before the position, from 0 to 1."""
    starts = tape.start_tstates
    if not 0 <= position.block < len(tape.blocks):
        return 1.0
    played = min(starts[position.block] + position.elapsed_tstates, starts[position.block + 1])
    return played / max(1, starts[-1])


def _last_edge(position: Position, index: int) -> Pulses:
    """Without this a loader would never see the end of a pulse that nothing follows."""
    after = replace(position, level=0, edge_owed=0)
    return Pulses(np.array([MS_TSTATES]), np.array([position.level], np.uint8), False, index, after)


def _next_block(tape: Tape, at: Position) -> Position:
    block = tape.blocks[at.block]
    place = Place(at.block, at.loop_start, at.loops_left, at.caller, at.calls_made)
    level = block.level if isinstance(block, SetLevel) else at.level
    return Position(level=level, edge_owed=at.edge_owed, **advance(tape.blocks, place)._asdict())


def _stops(block: Block, is_48k: bool) -> bool:
    return isinstance(block, Stop) and (is_48k or not block.only_48k)


def _is_in_lead(block: Block, position: Position) -> bool:
    in_recorded_bits = isinstance(block, Recording) and position.item > block.lead_pulses
    return position.part == 0 and not in_recorded_bits


def _is_in_final_pause(block: Block, position: Position) -> bool:
    return position.part >= max(1, len(parts_of(block)) - 1)
