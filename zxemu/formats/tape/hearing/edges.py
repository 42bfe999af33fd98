"""Squares up recorded sound, as the EAR socket does, whatever its volume and offset.

The threshold follows the middle of the signal's swing over a few milliseconds, so it copes with
hum, drift, and the ZX80's lopsided bursts. Where the swing is only hiss, the level holds.
"""

from collections.abc import Iterator
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from zxemu.formats.tape.playing.rendering import Lengths
from zxemu.formats.tape.steering import check_pulse_count

Samples = NDArray[np.float32]

_CELLS_PER_SECOND = 1000
_SLICE_SAMPLES = 1 << 19
_HYSTERESIS = 0.1  # of the swing nearby
_HISS = 0.15  # of the recording's loudness


class Sound(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, span: slice, /) -> Samples: ...


def loudness(sound: Sound, rate_hz: int) -> float:
    """The swing of the loud parts, leaving out clicks."""
    return _loudness(*_envelope(sound, rate_hz))


def find_pulses(sound: Sound, rate_hz: int) -> tuple[Lengths, int]:
    """The samples between each edge and the next, and the first level."""
    lows, highs = _envelope(sound, rate_hz)
    middles, swings = (lows + highs) / 2, highs - lows
    margins = np.where(swings > _HISS * _loudness(lows, highs), _HYSTERESIS * swings, np.inf)
    lengths: list[Lengths] = []
    level, last_edge, count = None, 0, 0
    for first, cells in _slices(sound, rate_hz):
        rows = slice(first, first + len(cells))
        offsets = cells - middles[rows, None]
        decided = np.flatnonzero(np.abs(offsets) > margins[rows, None])
        if not len(decided):
            continue
        levels = offsets.ravel()[decided] > 0
        times = decided + first * cells.shape[1]
        if level is None:
            level = first_level = bool(levels[0])
        edges = np.append(last_edge, times[levels != np.append(level, levels[:-1])])
        lengths.append(np.diff(edges).astype("<u4"))
        level, last_edge = bool(levels[-1]), int(edges[-1])
        check_pulse_count(count := count + len(lengths[-1]))
    if level is None:
        return np.zeros(0, "<u4"), 0
    return np.concatenate([*lengths, np.array([len(sound) - last_edge], "<u4")]), int(first_level)


def _slices(sound: Sound, rate_hz: int) -> Iterator[tuple[int, Samples]]:
    """The sound as rows of one cell each, with the number of each slice's first cell."""
    width = max(8, rate_hz // _CELLS_PER_SECOND)
    step = _SLICE_SAMPLES // width * width
    for start in range(0, len(sound), step):
        samples = sound[start : start + step]
        yield start // width, np.pad(samples, (0, -len(samples) % width), "edge").reshape(-1, width)


def _envelope(sound: Sound, rate_hz: int) -> tuple[Samples, Samples]:
    """The lowest and highest sample in each cell and its two neighbours."""
    extremes = [(cells.min(axis=1), cells.max(axis=1)) for _, cells in _slices(sound, rate_hz)]
    lows, highs = (np.pad(np.concatenate(side), 1, "edge") for side in zip(*extremes, strict=True))
    return (
        np.minimum(np.minimum(lows[:-2], lows[2:]), lows[1:-1]),
        np.maximum(np.maximum(highs[:-2], highs[2:]), highs[1:-1]),
    )


def _loudness(lows: Samples, highs: Samples) -> float:
    swings = (highs - lows)[highs > lows]
    return float(np.percentile(swings, 99)) if len(swings) else 0.0
