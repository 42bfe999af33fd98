"""ULAplus: 64 palette registers, a mode register, and the Timex modes on any Spectrum.

BF3B  bits 6-7 choose a group, and 0-5 a colour in group 0 or a Timex mode in group 1
FF3B  that colour as GGGRRRBB, or in group 1 the mode register

Changes go in the Spectrum's log, among those of the border and the screen.
"""

import numpy as np

from zxemu.core.build.jit import handler, inline, widen
from zxemu.core.records import Array, Derived, Record, array, records
from zxemu.core.systems.spectrum.log import log_event
from zxemu.core.systems.spectrum.memory import slot_of
from zxemu.core.systems.spectrum.state import (
    FIRST_SCREEN_PAGE,
    HI_COLOUR,
    HI_RES,
    KEPT_FRAMES,
    MEMORY_BYTES,
    NO_SCREEN,
    PAGE_BYTES,
    SCREEN_BYTES,
    SECOND_SCREEN,
    Spectrum,
)
from zxemu.core.systems.spectrum.ula import contend

SELECT_PORT, DATA_PORT = 0xBF3B, 0xFF3B

COLOURS = 64  # the first registers
MODE, TIMEX_MODE = COLOURS, COLOURS + 1
REGISTERS = COLOURS + 2
PALETTE_ON, GREYSCALE = 1, 2  # in MODE
TIMEX_BITS = 0x3F  # in TIMEX_MODE, as in port FF
_FROM_MODE_GROUP, _IN_BANK_7 = 0x40, 0x80  # the rest of it

# The targets of its events.
FIRST_REGISTER = 0x4100
UPPER_SCREENS = 0x8000  # plus an offset into `UlaPlusFrame.upper_screens`

_PALETTE_GROUP, _MODE_GROUP = 0, 1
_HI_RES_MODE = HI_RES | HI_COLOUR
# The mode group numbers the screens in its own way.
_SCREENS = np.array(
    [
        *(0, SECOND_SCREEN, HI_COLOUR, HI_COLOUR | _IN_BANK_7),
        *(_IN_BANK_7, SECOND_SCREEN | _IN_BANK_7, _HI_RES_MODE, _HI_RES_MODE | _IN_BANK_7),
    ],
    np.uint8,
)


class UlaPlusFrame(Record):
    """How a frame began, beyond what its `FrameLog` has."""

    registers: Array = array(np.uint8, REGISTERS)
    upper_screens: Array = array(np.uint8, 2 * PAGE_BYTES)  # the second 8K of banks 5 and 7


class UlaPlus(Record):
    selected: int  # the last write to BF3B
    write_end_tstate: Derived[int]
    registers: Array = array(np.uint8, REGISTERS)
    frames: list[UlaPlusFrame] = records(UlaPlusFrame, KEPT_FRAMES)  # numbered as the logs are


@inline
def _has_bank_7(z: Spectrum) -> bool:
    return not z.is_scld and z.second_screen_page != NO_SCREEN


@inline
def upper_screen_page(z: Spectrum, number: int) -> int:
    """Bank 5's or bank 7's. It is NO_SCREEN if there is none, or the machine logs it itself."""
    if number == 0:
        return NO_SCREEN if z.is_scld else FIRST_SCREEN_PAGE + 1
    return z.second_screen_page + 1 if _has_bank_7(z) else NO_SCREEN


@inline
def shown_screens(z: Spectrum, video_mode: int, timex_mode: int) -> tuple[int, int, int]:
    """From the machine's mode and ours: the Timex mode, and the targets of a bank's two halves."""
    if z.is_scld:
        return (timex_mode or video_mode) & TIMEX_BITS, 0, PAGE_BYTES
    wants_bank_7 = timex_mode & _IN_BANK_7 if timex_mode & _FROM_MODE_GROUP else video_mode
    bank = PAGE_BYTES if wants_bank_7 and _has_bank_7(z) else 0
    return timex_mode & TIMEX_BITS, bank, UPPER_SCREENS + bank


@inline
def _set(z: Spectrum, chip: UlaPlus, register: int, value: int) -> None:
    if widen(chip.registers[register]) != value:
        chip.registers[register] = value
        log_event(z, FIRST_REGISTER + register, value)


# Its ports are the ULA's, so they wait as FE does: once, after the cycle's first T-state.


@handler
def begin_write(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    contend(z)
    chip.write_end_tstate = z.t + 3
    return value


@handler
def end_write(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    z.t = chip.write_end_tstate  # without the waits of an ordinary port that looks contended
    return value


@handler
def delay_read(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    if not z.contended_without_mreq[slot_of(port)]:  # or else it has waited already
        z.t -= 2
        contend(z)
        z.t += 2
    return value


@handler
def select_register(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    chip.selected = value
    if value >> 6 == _MODE_GROUP:
        if value & 7:
            _set(z, chip, TIMEX_MODE, _FROM_MODE_GROUP | value & 0x38 | widen(_SCREENS[value & 7]))
        elif chip.registers[TIMEX_MODE] & _FROM_MODE_GROUP:
            # Every program writes 40 to switch the palette on, so that leaves port FF's mode.
            _set(z, chip, TIMEX_MODE, 0)
    return value


@handler
def write_data(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    if chip.selected >> 6 == _PALETTE_GROUP:
        _set(z, chip, chip.selected & (COLOURS - 1), value)
    elif chip.selected >> 6 == _MODE_GROUP:
        _set(z, chip, MODE, value & (PALETTE_ON | GREYSCALE))
    return value


@handler
def read_data(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    if chip.selected >> 6 == _PALETTE_GROUP:
        return widen(chip.registers[chip.selected & (COLOURS - 1)])
    return widen(chip.registers[MODE]) if chip.selected >> 6 == _MODE_GROUP else value


@handler
def write_timex_mode(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    if not z.is_dos_paged:  # then the port is the disk interface's
        _set(z, chip, TIMEX_MODE, 0 if z.is_scld else value & TIMEX_BITS)  # an SCLD keeps its own
    return value


@handler
def start_frame(z: Spectrum, chip: UlaPlus, port: int, value: int) -> int:
    frame = chip.frames[z.log_number & (KEPT_FRAMES - 1)]
    for register in range(REGISTERS):
        frame.registers[register] = chip.registers[register]
    for number in range(2):
        page = upper_screen_page(z, number)
        source = page * PAGE_BYTES & (MEMORY_BYTES - PAGE_BYTES)
        for offset in range(SCREEN_BYTES if page != NO_SCREEN else 0):
            frame.upper_screens[number * PAGE_BYTES + offset] = z.memory[source + offset]
    return value


def reset_ulaplus(z: Spectrum, chip: UlaPlus) -> None:
    """The colours are RAM, and stay."""
    chip.selected = 0
    _set(z, chip, MODE, 0)
    _set(z, chip, TIMEX_MODE, 0)
