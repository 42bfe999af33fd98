"""The WD1793 as a CPU sees it: its registers, how commands start, and how the head is moved."""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.chips.drive import (
    TICKS_PER_SECOND,
    angle_at,
    is_at_index,
    keep_busy,
    move_head,
    prepare_to_format,
    present_tick,
)
from zxemu.core.chips.wd1793_state import (
    AT_ONCE,
    AWAITING_INDEX,
    BUSY,
    DATA_REQUEST,
    FORCE_INTERRUPT,
    HEAD_ENGAGED,
    HEAD_LOADED,
    IDLE,
    INDEX,
    LOADS_HEAD,
    NOT_FOUND,
    NOT_READY,
    ON_INDEX,
    READ_SECTOR,
    READ_TRACK,
    RESTORE,
    RUNNING,
    SEARCHING,
    SEEK,
    SETTLES,
    SETTLING,
    STEP,
    STEP_IN,
    STEP_OUT,
    STEP_RATE,
    STEPPED,
    STEPPING,
    TRACK_0,
    UPDATES_TRACK,
    VERIFIES,
    WRITE_PROTECTED,
    WRITE_SECTOR,
    WRITE_TRACK,
    Wd1793,
    enter,
    finish,
    is_at_track_0,
    is_drive_selected,
    is_protected,
    is_spinning,
    load_head,
)
from zxemu.core.chips.wd1793_transfers import pass_cell, start_search
from zxemu.core.computer import Computer

_STATUS, _TRACK, _SECTOR = range(3)  # the registers' numbers. The last is the data register.
_STEP_TICKS = np.array([ms * TICKS_PER_SECOND // 1000 for ms in (6, 12, 20, 30)], np.int64)
_SETTLING_TICKS = 30 * TICKS_PER_SECOND // 1000
_UNLOADING_INDEX_PULSES = 15
_RESET_COMMAND = RESTORE | STEP_RATE


@inline
def _end_steps(chip: Wd1793) -> None:
    if not chip.command & VERIFIES:
        finish(chip, 0)
    elif chip.command < SEEK and not is_at_track_0(chip):
        finish(chip, NOT_FOUND)
    else:
        load_head(chip, 1)
        enter(chip, SETTLING)


@inline
def _step(z: Computer, chip: Wd1793) -> None:
    is_seeking = chip.command < STEP
    if is_seeking and chip.track == chip.data:
        _end_steps(chip)
        return
    if is_seeking:
        chip.steps_outwards = chip.data < chip.track
    direction = -1 if chip.steps_outwards else 1
    if is_seeking or chip.command & UPDATES_TRACK:
        chip.track = (chip.track + direction) & 0xFF
    if chip.steps_outwards and is_at_track_0(chip):
        chip.track = 0
        _end_steps(chip)
        return
    if is_drive_selected(chip):
        move_head(z, chip.drive, chip.drive.cylinder + direction, chip.drive.side)
    enter(chip, STEPPED)


@inline
def _start_transfer(chip: Wd1793) -> None:
    is_writing = chip.command >= WRITE_TRACK or chip.command & 0xE0 == WRITE_SECTOR
    if is_writing and is_protected(chip):
        finish(chip, WRITE_PROTECTED)
    elif chip.command < READ_TRACK:
        start_search(chip)
    else:
        if is_writing and is_spinning(chip):
            prepare_to_format(chip.drive)
        chip.requests_data = is_writing
        enter(chip, AWAITING_INDEX)


@inline
def _pass_tick(z: Computer, chip: Wd1793) -> None:
    is_index = is_spinning(chip) and angle_at(chip.drive, chip.tick) == 0
    chip.count += 1
    chip.index_pulses += is_index
    if chip.stage >= SEARCHING:
        pass_cell(z, chip, 1 if is_index else 0)
    elif chip.stage == IDLE:
        if is_index and chip.interrupt_conditions & ON_INDEX:
            chip.requests_interrupt = 1
        if chip.index_pulses >= _UNLOADING_INDEX_PULSES:
            load_head(chip, 0)
    elif chip.stage == SETTLING:
        # That flag is also the one that has a type I command verify.
        has_settled = chip.count >= _SETTLING_TICKS or not chip.command & SETTLES
        if has_settled and chip.inputs & HEAD_ENGAGED:
            _start_transfer(chip)
    elif chip.stage == STEPPING or chip.count >= widen(_STEP_TICKS[chip.command & STEP_RATE]):
        if chip.stage == STEPPED and chip.command >= STEP:
            _end_steps(chip)
        else:
            _step(z, chip)


@compiled
def catch_up(z: Computer, chip: Wd1793) -> None:
    """Call it at least once a frame, so that a track is laid before the head has settled on it."""
    present = present_tick(z)
    chip.tick = max(chip.tick, present - TICKS_PER_SECOND)  # which bounds the work, come what may
    while chip.tick < present:
        if chip.stage == IDLE and not is_spinning(chip):
            chip.tick = present
        elif chip.stage >= SEARCHING and chip.drive.awaits_track:
            break
        else:
            _pass_tick(z, chip)
            chip.tick += 1
    if chip.stage != IDLE and is_drive_selected(chip) and chip.inputs & HEAD_ENGAGED:
        keep_busy(z, chip.drive)


@inline
def _force_interrupt(chip: Wd1793, conditions: int) -> None:
    if chip.stage == IDLE:
        chip.shows_head_status, chip.errors = 1, 0
    chip.interrupt_conditions, chip.requests_interrupt = conditions, conditions & AT_ONCE != 0
    chip.requests_data = chip.index_pulses = 0
    enter(chip, IDLE)


@compiled
def _start(chip: Wd1793, command: int) -> None:
    chip.command, chip.shows_head_status = command, command < READ_SECTOR
    chip.errors = chip.requests_data = chip.requests_interrupt = chip.interrupt_conditions = 0
    if command < READ_SECTOR:
        load_head(chip, 1 if command & LOADS_HEAD else 0)
        if command < SEEK:
            chip.track, chip.data = 0xFF, 0
        elif command >= STEP_IN:
            chip.steps_outwards = command >= STEP_OUT
        enter(chip, STEPPING)
    elif chip.is_head_loaded:
        enter(chip, SETTLING)
    else:  # not ready
        finish(chip, 0)


@inline
def _status(chip: Wd1793) -> int:
    status = chip.errors | (BUSY if chip.stage != IDLE else 0)
    if chip.inputs & RUNNING and not chip.is_head_loaded:
        status |= NOT_READY
    if not chip.shows_head_status:
        return status | (DATA_REQUEST if chip.requests_data else 0)
    if is_spinning(chip) and is_at_index(chip.drive, chip.tick):
        status |= INDEX
    if chip.is_head_loaded and chip.inputs & HEAD_ENGAGED:
        status |= HEAD_LOADED
    return status | (TRACK_0 if is_at_track_0(chip) else 0) | WRITE_PROTECTED * is_protected(chip)


@inline
def read_register(z: Computer, chip: Wd1793, number: int) -> int:
    catch_up(z, chip)
    if number == _STATUS:
        chip.requests_interrupt = chip.interrupt_conditions & AT_ONCE != 0
        return _status(chip)
    if number == _TRACK:
        return chip.track
    if number == _SECTOR:
        return chip.sector
    chip.requests_data = 0
    return chip.data


@inline
def write_register(z: Computer, chip: Wd1793, number: int, value: int) -> None:
    catch_up(z, chip)
    if number == _TRACK:
        chip.track = value
    elif number == _SECTOR:
        chip.sector = value
    elif number != _STATUS:
        chip.data, chip.requests_data = value, 0
    elif chip.inputs & RUNNING and value & 0xF0 == FORCE_INTERRUPT:
        _force_interrupt(chip, value & 0x0F)
    elif chip.inputs & RUNNING and chip.stage == IDLE:
        _start(chip, value)


@inline
def set_inputs(z: Computer, chip: Wd1793, inputs: int) -> None:
    catch_up(z, chip)
    was_running, chip.inputs = chip.inputs & RUNNING, inputs
    if not inputs & RUNNING:
        enter(chip, IDLE)
        _force_interrupt(chip, 0)
        chip.is_head_loaded = 0
    elif not was_running:
        chip.sector = 1
        _start(chip, _RESET_COMMAND)
