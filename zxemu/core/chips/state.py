"""The state of the devices, and of what every whole computer has beside its CPU."""

from enum import IntEnum

import numpy as np

from zxemu.core.records import Array, Record, array, records
from zxemu.core.z80.state import Cpu

DECK_PULSES = 0x2000
PAPER_ROWS = 64
PAPER_ROW_BYTES = 32
LOADING, SAVING = range(2)  # positions in `Computer.traps`
ANY_CALLER = -1
PRINTER_PORT = 0xFB
AY_USED_BITS = np.frombuffer(bytes.fromhex("FF0F FF0F FF0F 1F FF 1F1F1F FFFF 0F FFFF"), np.uint8)


class Stop(IntEnum):
    """The bits of `Cpu.stop`: why the core has returned early."""

    LOAD_TRAP = 1 << LOADING
    SAVE_TRAP = 1 << SAVING
    PULSES_NEEDED = 4
    PAPER_FULL = 8
    HOST_PORT = 16
    PROBE = 32


class Stick(IntEnum):
    """The bits of a joystick, in the order of the Kempston port."""

    RIGHT = 1
    LEFT = 2
    DOWN = 4
    UP = 8
    FIRE = 16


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


class Printer(Record):
    port_mask: int  # the address bits that it decodes, or 0 if it is not plugged in
    running: int
    slow: int  # the speed asked for, which takes effect at the next row
    dot_tstates: int
    row_started_at: int
    row_is_open: int
    stylus: int
    written_dot: int  # where the stylus was at the last write
    row_count: int  # finished rows in `paper`; the next is the one being printed
    paper: Array = array(np.uint8, PAPER_ROWS * PAPER_ROW_BYTES)


class Ay(Record):
    """The AY-3-8912. It counts in ticks of 16 T-states, which are 8 of its own clock cycles."""

    selected: int
    tick: int  # since power-on: how far the counters have got
    registers: Array = array(np.uint8, 16)
    counters: Array = array(np.int64, 5)  # ticks since each generator stepped
    steps: Array = array(np.int64, 5)  # tones A, B and C, noise, envelope


class Trap(Record):
    """A ROM's tape routine, known by a port access in it so that no other instruction pays."""

    pc: int  # after that IN or OUT
    caller: int  # the word on top of the stack
    armed_at: int


class Computer(Cpu):
    clock_hz: int
    frame_count: int
    frame_deadline: int
    last_frame_tstates: int

    keys: Array = array(np.uint8, 8)  # by half-row; a set bit is a key held down
    stick_keys: Array = array(np.uint8, 8)  # those that a joystick is holding
    sticks: Array = array(np.uint8, 2)
    keys_polled_at: int  # when a program last read them, as opposed to the ROM's regular scan

    host_port_mask: int  # an OUT whose masked port equals `host_port` returns to Python
    host_port: int
    host_port_written: int
    host_port_value: int

    traps: list[Trap] = records(Trap, 2)
    listener: Listener
    printer: Printer
    deck: Deck
