"""The log of what could be heard, and the record in which samples are made from it."""

import numpy as np

from zxemu.core.records import Array, Derived, Record, array, records

# An event's target is the number of an AY register, or one of these.
SPEAKER, TAPE_LEVEL = 16, 17
SOUND_EVENTS = 0x2000  # more than the fastest code can cause in a frame
HEARD_FRAMES = 3  # the one in progress, the last, and the one that rings on into the last

VOICES, BEEPER = 4, 3  # the AY's A, B and C come first

STEP_TAPS = 32
STEP_PHASES = 512
STEP_SCALE_BITS = 15
MOST_SAMPLES = 0x2000  # two frames at the highest rate
MOST_TICKS = 0x2000  # of the AY, in a frame


class Generators(Record):
    """What the AY makes its sound from. It counts in ticks, which are 8 cycles of its clock."""

    tick: int  # since power-on: how far the counters have got
    registers: Array = array(np.uint8, 16)
    counters: Array = array(np.int64, 5)  # ticks since each generator stepped
    steps: Array = array(np.int64, 5)  # tones A, B and C, noise, envelope


class SoundLog(Record):
    """One frame: how it began, and what then changed."""

    speaker: int  # bit 1 the speaker's own pin, bit 0 MIC
    tape_level: int
    has_ay: int
    ay: Generators
    event_count: int
    event_tstates: Array = array(np.int32, SOUND_EVENTS)
    event_targets: Array = array(np.uint8, SOUND_EVENTS)
    event_values: Array = array(np.uint8, SOUND_EVENTS)


class SoundLogs(Record):
    speaker: Derived[int]
    tape_level: int
    number: Derived[int]  # of the frame in progress
    frames: list[SoundLog] = records(SoundLog, HEARD_FRAMES)


class Track(Record):
    """One channel of the output, between the voices and the samples."""

    voice_levels: Array = array(np.int64, VOICES)
    scaled_level: int  # the sum of all the changes so far
    window_total: int  # of the levels that are being averaged
    changes: Array = array(np.int32, MOST_SAMPLES + STEP_TAPS)  # from each sample to the next
    levels: Array = array(np.int32, 2 * MOST_SAMPLES)  # those being averaged, then the frame's


class Sound(Record):
    sample_rate: int
    channel_count: int
    sample_count: int
    ay_gains: Array = array(np.int64, 6)  # of A, B and C in 65536ths: left, then right
    # A band-limited step, as the differences between its samples, for each fraction of a sample.
    step_shapes: Array = array(np.int16, STEP_PHASES * STEP_TAPS)
    window_samples: int  # how many are averaged, to find the DC

    clock_hz: int
    # Where the frame's first T-state falls in `changes`. A sample is clock_hz of these units and
    # a T-state is sample_rate of them, so that both are whole numbers.
    origin: int
    unsettled_samples: int  # after these, there is silence until the next step
    ay: Generators
    tick_changes: Array = array(np.int32, MOST_TICKS)  # the AY's, on their way to a track
    changed_ticks: Array = array(np.int16, MOST_TICKS)
    tracks: list[Track] = records(Track, 2)
    samples: Array = array(np.int16, 2 * MOST_SAMPLES)

    # The frame that the tracks have come to the end of.
    played: SoundLog
    played_end: int
    played_tstates: int
    played_clock_hz: int  # 0 if the tracks depend on more than that frame
