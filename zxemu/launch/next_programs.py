"""Starting a .nex or .snx file as a user would: from the card, by the system's own loaders."""

import re
from pathlib import Path, PurePath
from typing import TypeVar

from zxemu.board.board import Board
from zxemu.board.devices.next.card import CardSlot
from zxemu.board.families.next import NextBoard
from zxemu.errors import BasicError, FormatError
from zxemu.files import is_regular_file, read_file
from zxemu.firmware.basic import Basic
from zxemu.firmware.known import firmware_of
from zxemu.firmware.screen_text import timeout_error
from zxemu.firmware.traps import TapeTraps
from zxemu.formats.archives import members_beside
from zxemu.formats.content import NextProgram
from zxemu.formats.faults import concerning
from zxemu.formats.members import host_file, is_member
from zxemu.formats.next_program import as_version_1_2
from zxemu.formats.reading import Opened
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.launch import autoload
from zxemu.launch.next_additions import apply_additions

_B = TypeVar("_B", bound=Board)

_CARD_FOLDER = "program"
_TYPEABLE_NAME = re.compile(r"\w[\w.+-]{0,60}", re.ASCII)  # .nexload takes no quotes
_STAND_IN_STEM = "zxemu-start"
_LONGEST_LOAD_SECONDS = 600  # a header can ask for a wait of five seconds after each bank


def start_program(
    board: Board, program: NextProgram, opened: Opened, path: Path | None, autorun: bool
) -> tuple[str, ...]:
    """Fast loading leaves it at its first instruction. Returns remarks for the user."""
    if not isinstance(board, NextBoard) or board.options.has_own_rom:
        cure = "Leave out --rom." if isinstance(board, NextBoard) else "Use the model next."
        raise FormatError(f"{opened.name}: is a Next program, and needs NextZXOS to start. {cure}")
    data, additions = as_version_1_2(program) if program.version == "1.3" else (program.data, None)
    name = _card_name(opened, ".nex", is_original=additions is None)
    built, command = _with_file(board, opened, path, name, data), f".nexload {name}"
    if autorun:
        Basic(built).enter(command)
        if additions or built.device(TapeTraps).is_fast:
            _run_loader(built, (program.pc, program.sp) if program.pc else None, opened.name)
        if additions and program.pc:
            apply_additions(built, additions, PurePath(opened.name).name)
    board.take_state_of(built)
    return () if autorun else (f"The program is on the card. Start it with: {command}",)


def start_snapshot(board: Board, snapshot: Snapshot, opened: Opened, path: Path | None) -> None:
    """So that the program can call the system, and read its own file and those beside it."""
    name = _card_name(opened, ".snx", is_original=True)
    built = _with_file(board, opened, path, name, opened.data)
    Basic(built).enter(f'SPECTRUM "{name}"')
    _run_loader(built, (snapshot.registers.pc, snapshot.registers.sp), opened.name)
    board.take_state_of(built)


def _card_name(opened: Opened, suffix: str, is_original: bool) -> str:
    name = PurePath(opened.name).name
    serves = is_original and _TYPEABLE_NAME.fullmatch(name) and name.lower().endswith(suffix)
    return name if serves else _STAND_IN_STEM + suffix


def _with_file(board: _B, opened: Opened, path: Path | None, name: str, data: bytes) -> _B:
    """A copy, so that what the loader refuses changes nothing. It waits in the file's folder."""
    built = board.fork()
    files, folder = _neighbours(opened, path)
    slot = built.device(CardSlot)
    slot.add(files | {name: data}, folder, _CARD_FOLDER)
    if slot.chosen_folder and (saved := slot.chosen_folder / _CARD_FOLDER).is_dir():
        slot.add({name: data}, saved, _CARD_FOLDER)  # such as a table of scores that it rewrote
    autoload.boot(built)
    Basic(built).execute(f".cd {_CARD_FOLDER}")
    return built


def _neighbours(opened: Opened, path: Path | None) -> tuple[dict[str, bytes], Path | None]:
    """The files of the zip that it came from, or else the host's folder."""
    with concerning(opened.name):
        if opened.zip_file:
            return members_beside(opened.zip_file, PurePath(opened.name)), None
        if path and is_member(path):
            archive = host_file(path)
            return members_beside(read_file(archive), path.relative_to(archive)), None
    return {}, path.parent if path and is_regular_file(path) else None


def _run_loader(board: Board, pc_and_sp: tuple[int, int] | None, name: str) -> None:
    """Until the CPU has those, or the loader comes back to BASIC."""
    ends = firmware_of(board).program_ends
    goals = [end.address for end in ends] + list(pc_and_sp or ())[:1]
    deadline = board.tstates + _LONGEST_LOAD_SECONDS * board.z.clock_hz
    while board.run(deadline, addresses=goals):
        if (board.z.pc, board.z.sp) == pc_and_sp:
            return
        if any(end.is_reached(board) for end in ends):
            _hear_report(board, name)
            return
    raise timeout_error(board, f"the system did not start {name}", _LONGEST_LOAD_SECONDS)


def _hear_report(board: Board, name: str) -> None:
    try:
        Basic(board).wait_for_report()
    except BasicError as error:
        raise FormatError(f'{name}: the system\'s loader says "{error.message}".') from None
