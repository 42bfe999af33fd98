"""The uPD765 disk controller, with one drive and no disk in it."""

import numpy as np

from zxemu.core.build.jit import handler, inline, widen
from zxemu.core.computer import Computer
from zxemu.core.records import Record

_SPECIFY, _SENSE_DRIVE, _RECALIBRATE, _SENSE_INTERRUPT, _SEEK = 3, 4, 7, 8, 15
# The bytes that follow each command. The others are invalid, or SENSE INTERRUPT.
_PARAMETERS = {2: 8, 3: 2, 4: 1, 5: 8, 6: 8, 7: 1, 9: 8, 10: 1, 12: 8, 13: 5, 15: 2}
_PARAMETERS |= {17: 8, 25: 8, 29: 8}
_PARAMETER_COUNTS = np.array([_PARAMETERS.get(command, 0) for command in range(32)], np.uint8)

_READY_FOR_A_BYTE, _SENDING, _BUSY = 0x80, 0x40, 0x10  # main status
_INVALID, _FAILED, _SEEK_ENDED, _NOT_READY = 0x80, 0x40, 0x20, 0x08  # ST0
_WRITE_PROTECTED, _AT_TRACK_0 = 0x40, 0x10  # ST3


class DiskController(Record):
    command: int
    unit: int
    bytes_awaited: int
    bytes_received: int
    results: int  # the bytes still to be read, the first lowest
    result_count: int
    seek_status: int  # ST0 of a seek that has not been asked about, or 0


@handler
def read_status(z: Computer, controller: DiskController, port: int, value: int) -> int:
    if controller.result_count:
        return _READY_FOR_A_BYTE | _SENDING | _BUSY
    return _READY_FOR_A_BYTE | (_BUSY if controller.bytes_awaited else 0)


@handler
def read_data(z: Computer, controller: DiskController, port: int, value: int) -> int:
    if not controller.result_count:
        return 0xFF
    byte = controller.results & 0xFF
    controller.results >>= 8
    controller.result_count -= 1
    return byte


@handler
def write_data(z: Computer, controller: DiskController, port: int, value: int) -> int:
    if controller.result_count:
        return value
    if controller.bytes_awaited:
        if not controller.bytes_received:
            controller.unit = value & 7
        controller.bytes_received += 1
        controller.bytes_awaited -= 1
    else:
        controller.command, controller.bytes_received = value & 0x1F, 0
        controller.bytes_awaited = widen(_PARAMETER_COUNTS[value & 0x1F])
    if not controller.bytes_awaited:
        controller.results, controller.result_count = _execute(controller)
    return value


@inline
def _execute(controller: DiskController) -> tuple[int, int]:
    command, unit = controller.command, controller.unit
    if command == _SPECIFY:
        return 0, 0
    if command == _SENSE_DRIVE:  # the +3 decodes one bit of the unit
        return unit | (0 if unit & 1 else _WRITE_PROTECTED | _AT_TRACK_0), 1
    if command in (_RECALIBRATE, _SEEK):
        controller.seek_status = _FAILED | _SEEK_ENDED | _NOT_READY | unit
        return 0, 0
    if command == _SENSE_INTERRUPT and controller.seek_status:
        status, controller.seek_status = controller.seek_status, 0
        return status, 2
    if controller.bytes_received:
        return _FAILED | _NOT_READY | unit, 7
    return _INVALID, 1
