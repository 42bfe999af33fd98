"""The copper, which runs a list of WAITs for the beam and MOVEs to NextRegs, at 28 MHz.

It looks ahead for its next MOVE, and nothing is done until that is due. The CPU can be in the
middle of an instruction by then, so each write says how long ago it was made.
"""

import numpy as np

from zxemu.core.build.jit import compiled, handler, inline, widen
from zxemu.core.records import Array, Derived, Record, array
from zxemu.core.systems.next.beam import PAPER_COLUMN, next_tick_at, position
from zxemu.core.systems.next.registers import register, write_register
from zxemu.core.systems.next.state import TICKS_PER_PIXEL, Next
from zxemu.core.z80.clock import leave_inner_loop, now
from zxemu.core.z80.state import NEVER

DATA, ADDRESS_LOW, CONTROL, WORD_DATA = 0x60, 0x61, 0x62, 0x63
INSTRUCTIONS = 1024
FIRST_EFFECTIVE = 0x100  # below it are the MOVEs to NextReg 00, which are NOOPs

_STOPPED, _RESUMED, _EACH_FRAME = 0, 2, 3  # the modes; 1 runs from the start
_WAIT = 0x8000
_MOVE_TICKS = 2


class Copper(Record):
    pc: int
    reached_at: int  # the time at which it is at `pc`
    due_at: int  # it writes nothing before this
    held_byte: int
    is_writing: Derived[int]
    program: Array = array(np.uint16, INSTRUCTIONS)
    noops_end: Derived[Array] = array(np.uint16, INSTRUCTIONS)  # where each run of them does


@inline
def _mode(z: Next) -> int:
    return register(z, CONTROL) >> 6


@inline
def _wait_end(z: Next, instruction: int, tick: int) -> int:
    """A WAIT is for one line, from a column on. The sum for the column has only nine bits."""
    line, column = instruction & 0x1FF, ((instruction >> 9 & 63) * 8 + PAPER_COLUMN) & 0x1FF
    beam_line, beam_column = position(z, tick)
    if beam_line == line and beam_column >= column:
        return tick
    return next_tick_at(z, line, column, tick)


@compiled
def _skip_to_move(z: Next, copper: Copper, pc: int, tick: int, last_tick: int) -> tuple[int, int]:
    """Where and when it comes to a MOVE, or else where it is once `last_tick` has come."""
    restart_tick = NEVER
    if _mode(z) == _EACH_FRAME:  # it is held at the start for all of line 0's first pixel
        restart_tick = next_tick_at(z, 0, 0, tick - TICKS_PER_PIXEL + 1)
    while True:
        end_tick = min(last_tick, restart_tick)
        instruction = widen(copper.program[pc & (INSTRUCTIONS - 1)])
        if tick >= restart_tick:
            pc, tick = 0, restart_tick + TICKS_PER_PIXEL
            restart_tick += z.frame_ticks
        elif tick >= last_tick or FIRST_EFFECTIVE <= instruction < _WAIT:
            return pc, tick
        elif instruction < FIRST_EFFECTIVE:
            noops = min(widen(copper.noops_end[pc & (INSTRUCTIONS - 1)]) - pc, end_tick - tick)
            pc, tick = (pc + noops) & (INSTRUCTIONS - 1), tick + noops
        else:
            tick = min(_wait_end(z, instruction, tick), end_tick)
            if tick < end_tick:
                pc, tick = (pc + 1) & (INSTRUCTIONS - 1), tick + 1


@compiled
def _catch_up(z: Next, copper: Copper) -> None:
    """Make the writes that are due. Any of them may change the list, the mode or the beam."""
    copper.is_writing = 1
    copper.reached_at = max(copper.reached_at, z.epoch - _MOVE_TICKS)
    while _mode(z) != _STOPPED:
        pc, tick = _skip_to_move(z, copper, copper.pc, copper.reached_at - z.epoch, z.t)
        copper.pc, copper.reached_at = pc, z.epoch + tick
        if tick + _MOVE_TICKS > z.t:
            break
        copper.pc = (pc + 1) & (INSTRUCTIONS - 1)
        copper.reached_at += _MOVE_TICKS
        z.write_lag_ticks = now(z) - copper.reached_at
        instruction = widen(copper.program[pc & (INSTRUCTIONS - 1)])
        write_register(z, instruction >> 8, instruction & 0xFF)
    z.write_lag_ticks = copper.is_writing = 0


@compiled
def _run_and_look_ahead(z: Next, copper: Copper) -> None:
    """No further than this frame's end, since the next may have another shape."""
    _catch_up(z, copper)
    copper.due_at = NEVER
    if _mode(z) != _STOPPED:
        _pc, tick = _skip_to_move(z, copper, copper.pc, copper.reached_at - z.epoch, z.frame_ticks)
        copper.due_at = z.epoch + min(tick + _MOVE_TICKS, z.frame_ticks)


@inline
def _run_if_due(z: Next, copper: Copper) -> None:
    if now(z) >= copper.due_at and not copper.is_writing:
        _run_and_look_ahead(z, copper)


@handler
def keep_time(z: Next, copper: Copper, _none: int, event_at: int) -> int:
    _run_if_due(z, copper)
    return now(z) if z.stop else min(event_at, copper.due_at)  # it may have asked for a reset


@handler
def precede_read(z: Next, copper: Copper, number: int, value: int) -> int:
    _run_if_due(z, copper)
    return register(z, number)


@handler
def precede_write(z: Next, copper: Copper, number: int, value: int) -> int:
    _run_if_due(z, copper)
    return value


@handler
def precede_change(z: Next, copper: Copper, number: int, value: int) -> int:
    """Of the list, the mode or the beam's offset, which spoils what it saw ahead."""
    if _mode(z) != _STOPPED and not copper.is_writing:
        _catch_up(z, copper)
    mode = value >> 6 if number == CONTROL else _mode(z)
    if mode != _mode(z):
        copper.reached_at = now(z) - z.write_lag_ticks + 1
        if mode not in (_STOPPED, _RESUMED):
            copper.pc = 0
    if mode != _STOPPED:
        copper.due_at = 0
        leave_inner_loop(z)
    return value


@inline
def _store(copper: Copper, place: int, instruction: int) -> None:
    copper.program[place] = instruction
    end = place
    if instruction < FIRST_EFFECTIVE:
        end = widen(copper.noops_end[place + 1]) if place + 1 < INSTRUCTIONS else INSTRUCTIONS
    if end != copper.noops_end[place]:
        copper.noops_end[place] = end
        while place > 0 and copper.program[place - 1] < FIRST_EFFECTIVE:
            place -= 1
            copper.noops_end[place] = end


@handler
def write_list(z: Next, copper: Copper, number: int, value: int) -> int:
    """High bytes come first. NextReg 63 holds one back, to store the instruction whole."""
    address = (register(z, CONTROL) & 7) << 8 | register(z, ADDRESS_LOW)
    place = address >> 1
    old = widen(copper.program[place])
    if address & 1:
        _store(copper, place, (old & 0xFF00 if number == DATA else copper.held_byte << 8) | value)
    else:
        copper.held_byte = value
        if number == DATA:
            _store(copper, place, value << 8 | old & 0xFF)
    z.registers[ADDRESS_LOW] = (address + 1) & 0xFF
    z.registers[CONTROL] = register(z, CONTROL) & 0xC0 | (address + 1) >> 8 & 7
    return value
