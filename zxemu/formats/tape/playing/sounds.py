"""Turns a block into pulses, a window at a time.

A block is a few parts (pilot, data, pause), and a part is a row of items (runs, symbols, samples).
`level` is always the level that the next pulse has unless it asks for another.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zxemu.formats.tape import blocks
from zxemu.formats.tape.blocks import EDGE, HIGH, LOW, MS_TSTATES, TAPE_HZ, Symbol
from zxemu.formats.tape.cassette import Block

Numbers = NDArray[np.int64]
Levels = NDArray[np.uint8]


class Spot(NamedTuple):
    """A point in a part."""

    item: int
    within: int  # pulses of the item that are played; in a recording, the fraction carried over
    level: int


class Window(NamedTuple):
    durations: Numbers
    levels: Levels
    after: Spot
    finished: bool


Part = Callable[[Spot, int], Window]
_Items = Callable[[int, int], tuple[Numbers, Numbers | int]]  # symbols and repeats in a range


def parts_of(block: Block) -> list[Part]:
    """The parts of a block. In one that a ROM can load, the first is the pilot or lead-in."""
    match block:
        case blocks.DataBlock():
            zero, one = (block.zero_tstates,) * 2, (block.one_tstates,) * 2
            return [
                _runs([(block.pilot_tstates, block.pilot_count)]),
                _runs([(length, 1) for length in block.sync_tstates]),
                _bits(block.data, block.bits, zero, one),
                _pause(block.pause_ms),
            ]
        case blocks.Zx8xBlock():
            data = block.tape_bytes
            return [
                _runs([(blocks.ZX8X_LEAD_MS * MS_TSTATES, 1)], 0),
                _bits(data, 8 * len(data), blocks.ZX8X_ZERO, blocks.ZX8X_ONE, 1),
                _runs([(blocks.ZX8X_PAUSE_MS * MS_TSTATES, 1)], 0),
            ]
        case blocks.PulseRuns():
            runs = np.frombuffer(block.runs, "<u4").reshape(-1, 2)
            return [partial(_play_runs, runs, block.first_level)]
        case blocks.BitStream():
            return [
                _runs([]),
                _bits(block.data, block.bits, block.zero, block.one, block.first_level),
                _runs([(block.tail_tstates, 1)] if block.tail_tstates else []),
            ]
        case blocks.Generalized():
            pilot = partial(_pilot, block.pilot)
            stream = partial(_unpack, block.data, block.symbol_bits)
            return [
                partial(_play_symbols, block.pilot_symbols, len(block.pilot) // 3, pilot, None),
                partial(_play_symbols, block.symbols, block.count, stream, None),
                _pause(block.pause_ms),
            ]
        case blocks.DirectRecording():
            return [partial(_play_samples, block), _pause(block.pause_ms, after_samples=True)]
        case blocks.Recording():
            return [partial(_play_recording, block), _pause(block.pause_ms, after_samples=True)]
        case blocks.Pause():
            return [_pause(block.pause_ms)]
    return []


def _runs(runs: Sequence[tuple[int, int]], first_level: int | None = None) -> Part:
    return partial(_play_runs, np.array(runs, np.uint32).reshape(-1, 2), first_level)


def _bits(
    data: bytes, count: int, zero: tuple[int, ...], one: tuple[int, ...], level: int | None = None
) -> Part:
    symbols = (Symbol(EDGE, zero), Symbol(EDGE, one))
    return partial(_play_symbols, symbols, count, partial(_unpack, data, 1), level)


def _pause(pause_ms: int, after_samples: bool = False) -> Part:
    """A millisecond that ends the last pulse with an edge, then the low level."""

    def play(spot: Spot, limit: int) -> Window:
        if not pause_ms:
            return _nothing(spot)
        level = spot.level ^ (after_samples and not spot.item)
        if level and not spot.item:
            return Window(np.array([MS_TSTATES]), np.ones(1, np.uint8), Spot(1, 0, 0), False)
        durations = np.array([(pause_ms - bool(spot.item)) * MS_TSTATES])
        return Window(durations, np.zeros(1, np.uint8), Spot(0, 0, 0), True)

    return play


def _nothing(spot: Spot) -> Window:
    return Window(np.zeros(0, np.int64), np.zeros(0, np.uint8), spot, True)


def _starting_level(spot: Spot, first_level: int | None) -> int:
    return spot.level if first_level is None or spot.item or spot.within else first_level


def _alternating(level: int, count: int) -> Levels:
    return ((np.arange(count) + level) & 1).astype(np.uint8)


def _spread(counts: Numbers, skip: int, limit: int) -> tuple[Numbers, Numbers, int, int]:
    """For each pulse to play, its item and its number in the item; then the same for the next."""
    ends = np.cumsum(counts)
    starts = np.append(0, ends)
    last = min(int(ends[-1]), skip + limit)
    pulses = np.arange(min(skip, last), last + 1)
    items = np.searchsorted(ends, pulses, "right")
    within = pulses - starts[items]
    return items[:-1], within[:-1], int(items[-1]), int(within[-1])


def _play_runs(runs: NDArray[np.uint32], first_level: int | None, spot: Spot, limit: int) -> Window:
    window = runs[spot.item : spot.item + limit].astype(np.int64)
    if not len(window):
        return _nothing(spot)
    items, _, done, within = _spread(window[:, 1], spot.within, limit)
    level = _starting_level(spot, first_level)
    after = Spot(spot.item + done, within, (level + len(items)) & 1)
    return Window(window[items, 0], _alternating(level, len(items)), after, after.item >= len(runs))


def _unpack(data: bytes, width: int, start: int, stop: int) -> tuple[Numbers, int]:
    first_byte, skipped = divmod(start * width, 8)
    bits = np.unpackbits(np.frombuffer(data[first_byte : (stop * width + 7) // 8], np.uint8))
    rows = bits[skipped : skipped + (stop - start) * width].reshape(stop - start, width)
    return rows @ (1 << np.arange(width)[::-1]), 1


def _pilot(entries: bytes, start: int, stop: int) -> tuple[Numbers, Numbers]:
    rows = np.frombuffer(entries[3 * start : 3 * stop], np.uint8).reshape(-1, 3).astype(np.int64)
    return rows[:, 0], rows[:, 1] | rows[:, 2] << 8


def _play_symbols(
    symbols: Sequence[Symbol],
    count: int,
    fetch: _Items,
    first_level: int | None,
    spot: Spot,
    limit: int,
) -> Window:
    sizes = np.array([len(symbol.pulses) for symbol in symbols], np.int64)
    if spot.item >= count or not sizes.any():
        return _nothing(spot)
    codes, repeats = fetch(spot.item, min(count, spot.item + limit))
    codes = np.minimum(codes, len(symbols) - 1)  # the bits can spell more than the alphabet has
    items, within, done, next_within = _spread(sizes[codes] * repeats, spot.within, limit)
    codes = codes[items]
    within %= sizes[codes]
    table = np.array([pulse for symbol in symbols for pulse in symbol.pulses], np.int64)
    durations = table[(np.cumsum(sizes) - sizes)[codes] + within]
    starts = np.where(within, EDGE, np.array([symbol.start for symbol in symbols])[codes])
    level = _starting_level(spot, first_level)
    levels = _levels(starts, level)
    after = Spot(spot.item + done, next_within, 1 - int(levels[-1]) if len(levels) else level)
    return Window(durations, levels, after, after.item >= count)


def _levels(starts: Numbers, level: int) -> Levels:
    """The level of each pulse: the last one that was forced, flipped by every edge since."""
    starts = np.append(LOW if level else HIGH, starts)
    edges = np.cumsum(starts == EDGE)
    forced = np.maximum.accumulate(np.where(starts >= LOW, np.arange(len(starts)), 0))
    levels: Levels = ((starts[forced] + edges - edges[forced]) & 1).astype(np.uint8)
    return levels[1:]


def _play_samples(block: blocks.DirectRecording, spot: Spot, limit: int) -> Window:
    if spot.item >= block.samples:
        return _nothing(spot)
    samples, _ = _unpack(block.data, 1, spot.item, min(block.samples, spot.item + 16 * limit))
    ends = np.append(np.flatnonzero(np.diff(samples)) + 1, len(samples))[:limit]
    levels = samples[ends - 1].astype(np.uint8)
    after = Spot(spot.item + int(ends[-1]), 0, int(levels[-1]))  # TZX: no edge follows samples
    durations = np.diff(ends, prepend=0) * block.sample_tstates
    return Window(durations, levels, after, after.item >= block.samples)


def _play_recording(block: blocks.Recording, spot: Spot, limit: int) -> Window:
    lengths = np.frombuffer(block.lengths, "<u4")
    if spot.item >= len(lengths):
        return _nothing(spot)
    scaled = lengths[spot.item : spot.item + limit].astype(np.int64) * TAPE_HZ
    whole, fractions = np.divmod(scaled, block.rate_hz)
    carried, left = np.divmod(np.cumsum(fractions) + spot.within % block.rate_hz, block.rate_hz)
    levels = _alternating(_starting_level(spot, block.first_level), len(scaled))
    finished = spot.item + len(scaled) >= len(lengths)
    after = Spot(spot.item + len(scaled), int(left[-1]), int(levels[-1]) ^ (not finished))
    return Window(whole + np.diff(carried, prepend=0), levels, after, finished)
