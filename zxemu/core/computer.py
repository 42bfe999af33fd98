"""What every whole computer has beside its CPU: frames, keys, a tape deck and a speaker."""

import numpy as np

from zxemu.core.records import Array, Derived, Record, array, records
from zxemu.core.sound.state import SoundLogs
from zxemu.core.wiring import WiredCpu

DECK_PULSES = 0x2000
LOADING, SAVING = range(2)  # positions in `Computer.traps`
NO_ADDRESS = -1


class Deck(Record):
    """A stretch of tape. Tape time counts the T-states for which the deck has been playing."""

    playing: int
    automatic: int  # it starts when a loader listens, and stops when none does
    stopped_tstates: int  # how long it has not played: the machine's time less the tape time
    stopped_at_tape_time: int
    refill_at_tape_time: int
    pulse: int  # the one under the head
    pulse_count: int
    pulse_ends: Array = array(np.int64, DECK_PULSES)  # in tape time
    pulse_levels: Array = array(np.uint8, DECK_PULSES)


class Listener(Record):
    """What is known of the last read of the tape port, to tell a loader from a keyboard scan."""

    read_at: int
    pc: int
    port: int
    registers: int
    loader_reads: int
    loader_seen_at: int


class Trap(Record):
    """A ROM's tape routine, known by a port access in it so that no other instruction pays."""

    pc: Derived[int]  # after that IN or OUT
    caller: Derived[int]  # the word on top of the stack, or NO_ADDRESS for any
    is_sprung: Derived[int]


class Computer(WiredCpu):
    clock_hz: Derived[int]
    frame_count: int
    frame_deadline: Derived[int]
    frame_origin: Derived[int]  # what `t` was as the frame's sound log began

    keys: Array = array(np.uint8, 8)  # by half-row; a set bit is a key held down
    stick_keys: Derived[Array] = array(np.uint8, 8)  # those that a joystick is holding
    keys_polled_at: int  # when a program last read them, as opposed to the ROM's regular scan
    regular_scan_caller: Derived[int]  # where that scan returns to, if interrupts are on in it

    traps: list[Trap] = records(Trap, 2)
    load_trap_armed_at: int
    listener: Listener
    deck: Deck
    sound: SoundLogs
