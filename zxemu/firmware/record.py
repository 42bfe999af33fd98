"""All that is known of a set of ROMs."""

from typing import NamedTuple

from zxemu.core.computer import NO_ADDRESS
from zxemu.firmware.editors.editor import Editor
from zxemu.firmware.key_readers import KeyReader
from zxemu.firmware.landmarks import Landmark
from zxemu.firmware.tape_routines import TapeRoutines
from zxemu.models import DialectName


class FontPlace(NamedTuple):
    offset: int  # in the joined ROM images
    first_code: int
    characters: int
    pointer: int | None = None  # CHARS, which points to where the glyph for code 0 would be


class ErrorHandler(NamedTuple):
    entry: Landmark  # L holds the error's number there
    stack_variable: int | None  # ERR_SP, by which a program can trap errors


class DiskFallback(NamedTuple):
    """The +3's Loader tries the drive first, and never clears the error that an empty one gives."""

    tape_loader: Landmark
    leftover_report: str
    command: str  # which loads a tape from BASIC instead


class Loading(NamedTuple):
    """How a user loads a tape."""

    keys: str | None  # before ENTER; None where LOAD is entered as a command
    command_prefix: str = ""  # for a LOAD that is typed out
    usr0_command: str = "RANDOMIZE USR 0"  # which restarts in 48 BASIC
    slow_loader: Landmark | None = None  # to run on to, since it is long in coming
    disk_fallback: DiskFallback | None = None
    # Where LOAD begins and ends, if no program can start itself and RUN must be typed.
    manual_start: tuple[int, int] | None = None


class Firmware(NamedTuple):
    roms: tuple[str, ...]  # names in the ROM catalogue, which has their hashes
    dialect: DialectName
    font: FontPlace
    key_reader: type[KeyReader]
    editors: tuple[type[Editor], ...]
    tape_routines: TapeRoutines
    loading: Loading
    error_handler: ErrorHandler
    program_ends: tuple[Landmark, ...]  # where it goes to give its report
    regular_scan_caller: int = NO_ADDRESS  # where the interrupt's key scan returns to
    editor_hides_bank_0: bool = False
