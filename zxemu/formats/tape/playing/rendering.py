"""Plays a whole tape into sampled sound, for the formats that hold nothing else."""

import numpy as np
from numpy.typing import NDArray

from zxemu.formats.faults import fault, warn
from zxemu.formats.tape.blocks import TAPE_HZ, Pause, Recording
from zxemu.formats.tape.cassette import Block, Position
from zxemu.formats.tape.contents import Tape
from zxemu.formats.tape.playing.playback import next_pulses
from zxemu.formats.tape.steering import SetLevel, Stop, check_pulse_count, route
from zxemu.formats.text import count_of

Lengths = NDArray[np.uint32]  # of pulses, in samples

_USUAL_RATE_HZ = 44_100
MAX_HOURS = 6
_STOP_PAUSE_MS = 2000


def check_playing_time(tape: Tape) -> None:
    starts = tape.start_tstates
    if sum(starts[n + 1] - starts[n] for n in route(tape.blocks)) > MAX_HOURS * 3600 * TAPE_HZ:
        raise fault(f"the tape plays for more than the limit of {MAX_HOURS} hours.")


def rate_for(tape: Tape) -> int:
    """A recording keeps its own rate, so that converting it changes no pulse."""
    rates = {block.rate_hz if isinstance(block, Recording) else 0 for block in tape.blocks}
    return rates.pop() if len(rates) == 1 and 8000 <= max(rates) <= 192_000 else _USUAL_RATE_HZ


def render(tape: Tape, rate_hz: int) -> tuple[Lengths, int]:
    """The time between each edge and the next, and the first level."""
    check_playing_time(tape)
    straight, position = _straightened(tape), Position()
    times, levels = [np.zeros(1, np.int64)], []
    count = 0
    while pulses := next_pulses(straight, position, limit=1 << 16):
        check_pulse_count(count := count + len(pulses.durations))
        times.append(times[-1][-1] + np.cumsum(pulses.durations))
        levels.append(pulses.levels)
        position = pulses.after
    ends = (np.concatenate(times) * rate_hz + TAPE_HZ // 2) // TAPE_HZ
    if not ends[-1]:
        raise fault("the tape makes no sound, so there is nothing to write.")
    audible = np.diff(ends) > 0
    ends, heard = ends[1:][audible], np.concatenate(levels)[audible]
    edges = ends[np.append(heard[1:] != heard[:-1], True)]
    return np.minimum(np.diff(edges, prepend=0), 0xFFFF_FFFF).astype("<u4"), int(heard[0])


def _straightened(tape: Tape) -> Tape:
    """The tape without its loops and jumps, and with a pause for each stop."""
    blocks: list[Block] = []
    starts, stops = tape.start_tstates, 0
    for index in route(tape.blocks):
        block = tape.blocks[index]
        if isinstance(block, Stop):
            blocks.append(Pause(_STOP_PAUSE_MS))
            stops += 1
        elif starts[index + 1] > starts[index] or isinstance(block, SetLevel):
            blocks.append(block)
    if stops:
        warn(f"sound cannot stop the deck, so {count_of(stops, 'stop')} became a pause.")
    return Tape(blocks)
