"""The filter and the mix that the core makes samples with."""

import numpy as np

from zxemu.board.workspace import workspace
from zxemu.core.records import Array
from zxemu.core.sound.state import STEP_PHASES, STEP_SCALE_BITS, STEP_TAPS, Sound

_CUTOFF = 0.42  # of the sample rate, so that the stop band starts by half of it
_KAISER_BETA = 7.5
_AVERAGINGS_PER_SECOND = 86

# With the beeper, three channels at full level just fit in 16 bits. In stereo, A is on the left.
_MONO_GAINS = (5400, 5400, 5400) * 2
_STEREO_GAINS = (9000, 5400, 1800, 1800, 5400, 9000)


def synthesiser(sample_rate: int, stereo: bool) -> Sound:
    return workspace(_make, sample_rate, stereo)


def samples_of(sound: Sound, count: int) -> Array:
    """A view of the first so many, with two columns in stereo."""
    samples = sound.samples[: count * sound.channel_count]
    return samples.reshape(-1, 2) if sound.channel_count == 2 else samples


def _make(sample_rate: int, stereo: bool) -> Sound:
    sound = Sound()
    sound.sample_rate, sound.channel_count = sample_rate, 2 if stereo else 1
    sound.ay_gains[:] = _STEREO_GAINS if stereo else _MONO_GAINS
    sound.step_shapes[:] = _step_shapes().ravel()
    sound.window_samples = sample_rate // _AVERAGINGS_PER_SECOND
    return sound


def _step_shapes() -> Array:
    """The integral of a windowed sinc, rounded before it is differenced so that steps are exact."""
    points = (STEP_TAPS - 1) * STEP_PHASES
    samples_from_centre = (np.arange(points) - (points - 1) / 2) / STEP_PHASES
    impulse = np.sinc(2 * _CUTOFF * samples_from_centre) * np.kaiser(points, _KAISER_BETA)
    step = np.rint(impulse.cumsum() / impulse.sum() * (1 << STEP_SCALE_BITS))
    step = np.pad(step, STEP_PHASES, constant_values=(0, step[-1]))
    by_phase = step[: STEP_TAPS * STEP_PHASES + STEP_PHASES].reshape(-1, STEP_PHASES).T[::-1]
    return np.diff(by_phase, axis=1)
