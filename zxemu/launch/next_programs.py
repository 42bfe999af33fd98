"""Starting a .nex program as a user would: from the card, by the system's own loader."""

import re
from pathlib import Path, PurePath

from zxemu.board.board import Board
from zxemu.board.devices.next.card import CardSlot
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
from zxemu.formats.reading import Opened
from zxemu.launch import autoload

CARD_FOLDER = "nex"
_TYPEABLE_NAME = re.compile(r"\w[\w.+-]{0,60}\w", re.ASCII)  # the loader takes no quotes
_STAND_IN_NAME = "zxemu-start.nex"
_LONGEST_LOAD_SECONDS = 600  # a header can ask for a wait of five seconds after each bank


def start_program(
    board: Board, program: NextProgram, opened: Opened, path: Path | None, autorun: bool
) -> tuple[str, ...]:
    """Fast loading leaves it at its first instruction. Returns remarks for the user."""
    if not board.find(CardSlot):
        raise FormatError(
            f"{opened.name}: is a Next program, which a {board.model.title} cannot run. "
            "Use the model next."
        )
    name = PurePath(opened.name).name
    name = name if _TYPEABLE_NAME.fullmatch(name) else _STAND_IN_NAME
    command = f".nexload {name}"
    built = board.fork()  # so that a program that the loader refuses changes nothing
    files, folder = _neighbours(opened, path)
    built.device(CardSlot).add(files | {name: program.data}, folder, CARD_FOLDER)
    autoload.boot(built)
    Basic(built).execute(f".cd {CARD_FOLDER}")
    if autorun:
        Basic(built).enter(command)
        if built.device(TapeTraps).is_fast:
            _run_loader(built, program, opened.name)
    board.take_state_of(built)
    return () if autorun else (f"{name} is on the card. Start it with: {command}",)


def _neighbours(opened: Opened, path: Path | None) -> tuple[dict[str, bytes], Path | None]:
    """The files of the zip that it came from, or else the host's folder."""
    with concerning(opened.name):
        if opened.zip_file:
            return members_beside(opened.zip_file, PurePath(opened.name)), None
        if path and is_member(path):
            archive = host_file(path)
            return members_beside(read_file(archive), path.relative_to(archive)), None
    return {}, path.parent if path and is_regular_file(path) else None


def _run_loader(board: Board, program: NextProgram, name: str) -> None:
    ends = firmware_of(board).program_ends
    goals = [end.address for end in ends] + [program.pc] * bool(program.pc)
    deadline = board.tstates + _LONGEST_LOAD_SECONDS * board.z.clock_hz
    while board.run(deadline, addresses=goals):
        if (board.z.pc, board.z.sp) == (program.pc, program.sp):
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
