"""The uPD765 disk controller as the CPU sees it: its two ports, its commands, and the motor."""

import numpy as np

from zxemu.core.build.jit import compiled, handler, inline, widen
from zxemu.core.chips.drive import keep_busy, move_head, present_tick
from zxemu.core.chips.upd765_execution import begin_search, catch_up, choose_side
from zxemu.core.chips.upd765_state import (
    AWAITING_INDEX,
    FAILED,
    FORMAT,
    IDLE,
    INVALID,
    MOST_PARAMETERS,
    NO_TRACK_0,
    NOT_READY,
    NOT_WRITABLE,
    READ_TRACK,
    RECALIBRATE,
    SCAN_HIGH,
    SCAN_HIT,
    SCAN_LOW,
    SCAN_UNMET,
    SEEK,
    SEEK_ENDED,
    SENSE_DRIVE,
    SENSE_INTERRUPT,
    SPECIFY,
    UNITS,
    Upd765,
    begin_stage,
    fail,
    finish,
    has_drive,
    is_ready,
    is_scan,
    is_write,
    ticks_in,
)
from zxemu.core.computer import Computer
from zxemu.core.z80.state import NEVER

# The bytes that follow each command. The others are invalid, or SENSE INTERRUPT.
_PARAMETERS = {2: 8, 3: 2, 4: 1, 5: 8, 6: 8, 7: 1, 9: 8, 10: 1, 12: 8, 13: 5, 15: 2}
_PARAMETERS |= {17: 8, 25: 8, 29: 8}
_PARAMETER_COUNTS = np.array([_PARAMETERS.get(command, 0) for command in range(32)], np.uint8)

_READY_FOR_A_BYTE, _SENDING, _EXECUTING, _BUSY = 0x80, 0x40, 0x20, 0x10  # main status
_WRITE_PROTECTED, _READY, _AT_TRACK_0 = 0x40, 0x20, 0x10  # ST3
NO_DMA = 1  # in SPECIFY. The +3 has none, so without this every transfer overruns.
MOTOR = 0x08  # in port 1FFD
_SPIN_UP_MS, _RUN_DOWN_MS = 400, 300
_MOST_RECALIBRATING_STEPS = 77


@handler
def switch_motor(z: Computer, chip: Upd765, port: int, value: int) -> int:
    catch_up(z, chip)
    tick = present_tick(z)
    if value & MOTOR:
        if tick >= chip.run_down_at_tick:
            chip.up_to_speed_at_tick = tick + ticks_in(_SPIN_UP_MS)
            keep_busy(z, chip.drive)
        chip.run_down_at_tick = NEVER
    elif chip.run_down_at_tick == NEVER:
        chip.run_down_at_tick = tick + ticks_in(_RUN_DOWN_MS)
    return value


@inline
def _is_sending(chip: Upd765) -> bool:
    return not is_write(chip) and not is_scan(chip)


@inline
def _awaits_cpu(chip: Upd765) -> bool:
    return chip.is_byte_due != 0 and chip.load_and_no_dma & NO_DMA != 0


@handler
def read_status(z: Computer, chip: Upd765, port: int, value: int) -> int:
    catch_up(z, chip)
    status = 0
    for unit in range(UNITS):
        status |= 1 << unit if chip.seek_results[unit] else 0
    if chip.stage != IDLE:
        status |= _BUSY | (_EXECUTING if chip.load_and_no_dma & NO_DMA else 0)
        status |= _SENDING if _is_sending(chip) else 0
        return status | (_READY_FOR_A_BYTE if _awaits_cpu(chip) else 0)
    if chip.results_due:
        return status | _READY_FOR_A_BYTE | _SENDING | _BUSY
    return status | _READY_FOR_A_BYTE | (_BUSY if chip.parameters_due else 0)


@handler
def read_data(z: Computer, chip: Upd765, port: int, value: int) -> int:
    catch_up(z, chip)
    if chip.results_due:
        chip.results_due -= 1
        return widen(chip.results[chip.results_due & 7])
    if chip.stage == IDLE or not _is_sending(chip):
        return 0xFF
    if _awaits_cpu(chip):
        chip.is_byte_due = False
    return chip.data


@handler
def write_data(z: Computer, chip: Upd765, port: int, value: int) -> int:
    catch_up(z, chip)
    if chip.stage != IDLE:
        if _awaits_cpu(chip) and not _is_sending(chip):
            if is_scan(chip):
                _compare(chip, value)
            chip.data, chip.is_byte_due = value, False
    elif not chip.results_due:
        if chip.parameters_due:
            chip.parameters[chip.parameters_taken & (MOST_PARAMETERS - 1)] = value
            chip.parameters_taken += 1
            chip.parameters_due -= 1
        else:
            chip.command, chip.options, chip.parameters_taken = value & 0x1F, value & 0xE0, 0
            chip.parameters_due = widen(_PARAMETER_COUNTS[value & 0x1F])
        if not chip.parameters_due:
            _obey(z, chip)
    return value


@inline
def _compare(chip: Upd765, given: int) -> None:
    """FF matches anything."""
    if given != chip.data and given != 0xFF and chip.data != 0xFF:
        is_met = chip.command == (SCAN_LOW if chip.data < given else SCAN_HIGH)
        chip.st2 = chip.st2 & ~SCAN_HIT | (0 if is_met else SCAN_UNMET)


@compiled
def _obey(z: Computer, chip: Upd765) -> None:
    command, tick = chip.command, present_tick(z)
    if command == SPECIFY:
        chip.step_and_unload, chip.load_and_no_dma = chip.parameters[0], chip.parameters[1]
    elif command == SENSE_DRIVE:
        chip.results[0], chip.results_due = _drive_status(chip, tick), 1
    elif command in (RECALIBRATE, SEEK):
        _seek(z, chip, tick)
    elif chip.parameters_taken:
        _begin_execution(z, chip, tick)
    elif command != SENSE_INTERRUPT or not _report_seek(chip, tick):
        chip.results[0], chip.results_due = INVALID, 1


@inline
def _drive_status(chip: Upd765, tick: int) -> int:
    """An empty drive seems protected, which is how +3DOS tells it from none."""
    drive, status = chip.drive, chip.unit_and_head & 7
    if has_drive(chip):
        status |= _WRITE_PROTECTED if drive.is_protected or not drive.sides else 0
        status |= _AT_TRACK_0 if drive.cylinder == 0 else 0
    return status | (_READY if is_ready(chip, tick) else 0)


@inline
def _seek(z: Computer, chip: Upd765, tick: int) -> None:
    """The head is put there at once, and the end is reported when the steps would be over."""
    drive, unit = chip.drive, chip.unit_and_head & (UNITS - 1)
    status, steps = SEEK_ENDED | unit, 0
    if not is_ready(chip, tick):
        status |= FAILED | NOT_READY
    elif chip.command == SEEK:
        steps = chip.cylinder - widen(chip.present_cylinders[unit])
        chip.present_cylinders[unit] = chip.cylinder
    else:
        steps = -min(drive.cylinder, _MOST_RECALIBRATING_STEPS)
        status |= FAILED | NO_TRACK_0 if drive.cylinder + steps else 0
        chip.present_cylinders[unit] = 0
    move_head(z, drive, drive.cylinder + steps, drive.side)
    keep_busy(z, drive)
    step_ms = 2 * (16 - (chip.step_and_unload >> 4))
    chip.seek_results[unit] = status
    chip.seek_end_ticks[unit] = tick + ticks_in(abs(steps) * step_ms)


@inline
def _report_seek(chip: Upd765, tick: int) -> bool:
    for unit in range(UNITS):
        if chip.seek_results[unit] and tick >= chip.seek_end_ticks[unit]:
            chip.results[1], chip.results[0] = chip.seek_results[unit], chip.present_cylinders[unit]
            chip.seek_results[unit], chip.results_due = 0, 2
            return True
    return False


@inline
def _begin_execution(z: Computer, chip: Upd765, tick: int) -> None:
    chip.st1 = chip.st2 = chip.sectors_done = chip.is_disk_changed = 0
    chip.tick = tick
    if not is_ready(chip, tick):
        finish(chip, FAILED | NOT_READY)
        return
    if is_write(chip) and chip.drive.is_protected:
        fail(chip, NOT_WRITABLE, 0)
        return
    if tick >= chip.head_unloads_at_tick:
        chip.tick += ticks_in(4 * (chip.load_and_no_dma >> 1 or 128))
    choose_side(z, chip)
    keep_busy(z, chip.drive)
    if chip.command == FORMAT:
        given = chip.parameters
        chip.last_number, chip.gap_bytes, chip.last_parameter = given[2], given[3], given[4]
        chip.size_code = given[1]
    if chip.command in (FORMAT, READ_TRACK):
        begin_stage(chip, AWAITING_INDEX)
    else:
        begin_search(chip)
