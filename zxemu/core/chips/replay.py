"""A frame's INs: given to the CPU from a recording, or noted down for one."""

import numpy as np

from zxemu.core.build.jit import handler, inline, widen
from zxemu.core.computer import Computer
from zxemu.core.records import Array, Record, array
from zxemu.core.wiring import ask_for_service

_MOST_INS = 0x10000


class Ins(Record):
    count: int  # so far in this frame
    recorded_count: int
    values: Array = array(np.uint8, _MOST_INS)


@inline
def _next_value(ins: Ins, value: int) -> int:
    is_recorded = ins.count < ins.recorded_count
    return widen(ins.values[ins.count & (_MOST_INS - 1)]) if is_recorded else value


@handler
def drive_bus(z: Computer, ins: Ins, port: int, value: int) -> int:
    """Early in the cycle, for a latch that takes a read for a write."""
    return _next_value(ins, value)


@handler
def give_in(z: Computer, ins: Ins, port: int, value: int) -> int:
    z.deck.automatic = 0  # a loader is listening to the recording, and must not start the tape
    value = _next_value(ins, value)
    ins.count += 1
    if ins.count > ins.recorded_count:
        ask_for_service(z)
    return value


@handler
def note_in(z: Computer, ins: Ins, port: int, value: int) -> int:
    ins.values[ins.count & (_MOST_INS - 1)] = value
    ins.count += 1
    return value
