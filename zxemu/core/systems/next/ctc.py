"""The CTC's four channels. Each counts the 28 MHz clock, or the zeros of the one before it.

They form a ring. Left alone, each reaches zero at even intervals, so any stretch of time is crossed
in one step. The tick or two that a zero takes to reach the next channel is left out.
"""

from zxemu.core.build.jit import compiled, inline
from zxemu.core.records import Derived, Record, records
from zxemu.core.z80.state import NEVER

CHANNELS = 4

# In a control word.
INTERRUPTS = 0x80
_COUNTS_ZEROS, _DIVIDES_BY_256, _RISING_EDGE, _NEEDS_TRIGGER = 0x40, 0x20, 0x10, 0x08
_CONSTANT_FOLLOWS, _RESETS, _IS_CONTROL = 0x04, 0x02, 0x01

STOPPED, AWAITS_CONSTANT, AWAITS_TRIGGER, RUNNING = range(4)


class Channel(Record):
    control: int
    constant: int  # 0 stands for 256, here and in the count
    count: int
    stage: int
    started_at: int

    # What `plan` foresees.
    step_at: Derived[int]
    step_ticks: Derived[int]
    zero_at: Derived[int]
    period_ticks: Derived[int]


class Ctc(Record):
    channels: list[Channel] = records(Channel, CHANNELS)


@inline
def _in_full(count: int) -> int:
    return count if count else 256


@inline
def _is_timing(channel: Channel) -> bool:
    return channel.stage == RUNNING and not channel.control & _COUNTS_ZEROS


@inline
def _plan_channel(channel: Channel, before: Channel, time: int) -> None:
    channel.step_ticks = 256 if channel.control & _DIVIDES_BY_256 else 16
    if _is_timing(channel):
        since = max(time, channel.started_at)
        channel.step_at = since + 1 + (channel.started_at - since - 1) % channel.step_ticks
    elif channel.stage < AWAITS_TRIGGER or before.zero_at == NEVER:
        return
    elif channel.stage == AWAITS_TRIGGER:
        channel.step_at = before.zero_at + channel.step_ticks
    else:
        channel.step_at, channel.step_ticks = before.zero_at, before.period_ticks
    channel.zero_at = channel.step_at + (_in_full(channel.count) - 1) * channel.step_ticks
    channel.period_ticks = _in_full(channel.constant) * channel.step_ticks


@compiled
def plan(ctc: Ctc, time: int) -> None:
    """From the time that the counts are for. All movement starts at a running timer."""
    first = 0
    for number in range(CHANNELS):
        channel = ctc.channels[number]
        channel.step_at = channel.zero_at = NEVER
        first = number if _is_timing(channel) else first
    for number in range(first, first + CHANNELS):
        _plan_channel(ctc.channels[number & 3], ctc.channels[(number - 1) & 3], time)


@inline
def follow_plan(ctc: Ctc, time: int) -> None:
    for number in range(CHANNELS):
        channel, trigger_at = ctc.channels[number], ctc.channels[(number - 1) & 3].zero_at
        if channel.stage == AWAITS_TRIGGER and trigger_at <= time:
            channel.stage, channel.started_at = RUNNING, trigger_at
        if channel.zero_at <= time:
            steps = (time - channel.zero_at) % channel.period_ticks // channel.step_ticks
            channel.count = (channel.constant - steps) & 0xFF
        elif channel.step_at <= time:
            steps = (time - channel.step_at) // channel.step_ticks + 1
            channel.count = (channel.count - steps) & 0xFF


@inline
def _give_edge(ctc: Ctc, first: int, time: int) -> int:
    """Returns the channels that it brings to zero, a bit for each."""
    zeros = 0
    for number in range(first, first + CHANNELS):
        channel = ctc.channels[number & 3]
        if channel.stage == AWAITS_TRIGGER:
            channel.stage, channel.started_at = RUNNING, time
            break
        if channel.stage != RUNNING or _is_timing(channel):
            break
        channel.count = (channel.count - 1) & 0xFF
        if channel.count:
            break
        channel.count = channel.constant
        zeros |= 1 << (number & 3)
    return zeros


@inline
def write_channel(ctc: Ctc, number: int, value: int, time: int) -> int:
    """Returns the channels that reach zero, since a change of edge counts as an edge."""
    channel, zeros = ctc.channels[number & 3], 0
    if channel.control & _CONSTANT_FOLLOWS and channel.stage != STOPPED:
        channel.constant = value
        channel.control &= ~_CONSTANT_FOLLOWS
        if channel.stage == AWAITS_CONSTANT:
            channel.stage = AWAITS_TRIGGER
    elif value & _IS_CONTROL:
        if value & _RESETS or channel.stage == STOPPED:
            channel.stage = AWAITS_CONSTANT if value & _CONSTANT_FOLLOWS else STOPPED
        elif (value ^ channel.control) & _RISING_EDGE:
            zeros = _give_edge(ctc, number, time)
        channel.control = value
    if channel.stage != RUNNING:
        channel.count = channel.constant
    is_held = channel.control & (_COUNTS_ZEROS | _NEEDS_TRIGGER) == _NEEDS_TRIGGER
    if channel.stage == AWAITS_TRIGGER and not is_held:
        channel.stage, channel.started_at = RUNNING, time + 2
    return zeros
