"""The Next's three AYs and four DACs, the log of what they did, and the record that mixes it."""

import numpy as np

from zxemu.core.records import Array, Derived, Record, array, records
from zxemu.core.sound.generators import TICK_TSTATES
from zxemu.core.sound.state import HEARD_FRAMES, MOST_TICKS, Generators
from zxemu.core.systems.next.state import SLOWEST_TSTATE_TICKS

CHIPS, DACS = 3, 4
VOICES = 3 * CHIPS
AY_TICK_TICKS = TICK_TSTATES * SLOWEST_TSTATE_TICKS  # the generators' own tick, in the Next's

# An event's target is 16 times a chip plus one of its registers, or one of these.
# The routing has a bit for each voice that is heard on the left, the same for the right, and IS_AY.
# The levels are those of the DACs and the beeper together: the left's, and the right's above it.
ROUTING, LEVELS = 16 * CHIPS, 16 * CHIPS + 1
IS_AY = 1 << 2 * VOICES  # and not a YM
LEVEL_BITS = 12
DAC_AT_REST, DAC_WEIGHT = 0x80, 4
EVENTS = 0x2000


class Log(Record):
    """One frame: how it began, and what then changed."""

    started_at: int
    length_ticks: int  # once it has ended
    routing: int
    levels: int
    chips: list[Generators] = records(Generators, CHIPS)
    event_count: int
    event_ticks: Array = array(np.int32, EVENTS)
    event_targets: Array = array(np.uint8, EVENTS)
    event_values: Array = array(np.int32, EVENTS)


class Audio(Record):
    selected_chip: int
    addresses: Array = array(np.uint8, CHIPS)
    sides: Array = array(np.uint8, CHIPS)  # bit 1 enables the left, and bit 0 the right
    written: Array = array(np.uint8, 16 * CHIPS)  # with the unused bits, which a YM reads back
    chips: list[Generators] = records(Generators, CHIPS)
    dacs: Array = array(np.uint8, DACS)  # A and B are on the left
    speaker: int  # bit 1 the speaker's own pin, bit 0 MIC
    tape_level: int

    # As they were last logged.
    routing: int
    levels: int
    log_number: Derived[int]  # of the frame in progress
    logs: list[Log] = records(Log, HEARD_FRAMES)


class Mixer(Record):
    """What a log is played on. It goes with one `Sound`, which has the tracks."""

    started_at: int
    routing: int
    chips: list[Generators] = records(Generators, CHIPS)
    heard: Array = array(np.int64, 2 * (VOICES + 1))  # by source and channel; the DACs are last
    has_changes: int
    changes: Array = array(np.int32, 2 * MOST_TICKS)  # by channel and AY's tick in the frame
    played_digest: int  # of the frame that the tracks have come to the end of
