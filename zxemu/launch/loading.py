"""Putting a file's content into a machine, and a machine into a file."""

from pathlib import Path

from zxemu.board.assembly import set_plugged
from zxemu.board.board import Board
from zxemu.board.devices.ulaplus import UlaPlus
from zxemu.board.families.spectrum import SpectrumBoard
from zxemu.errors import FormatError, UsageError
from zxemu.files import write_file
from zxemu.firmware.basic import Basic, stored_program
from zxemu.formats.content import DISK, REPLAY, SCREEN_BYTES, Code, Listing, NextProgram, ScreenDump
from zxemu.formats.disk.contents import Disk
from zxemu.formats.reading import Opened
from zxemu.formats.recognising import format_named
from zxemu.formats.replay.contents import Replay
from zxemu.formats.snapshot.contents import Cartridge, Snapshot
from zxemu.formats.tape.contents import Tape
from zxemu.formats.writing import TAPE_SUFFIXES, encode
from zxemu.launch import autoload, snapshots
from zxemu.models import NEXT

_SCREEN, _SECOND_SCREEN, _BITMAP_BYTES = 0x4000, 0x6000, 0x1800
_BLACK_ON_WHITE = b"\x38"
_HI_COLOUR_MODE = 2
_OTHER_WAYS_TO_SAVE = {
    DISK: "a disk cannot hold a machine. zx.disk.save writes the disk that is in the drive.",
    REPLAY: "a recording is made while the machine runs, by zx.record or --record.",
}


def load(
    board: Board,
    opened: Opened,
    path: Path | None,
    autorun: bool,
    manner: autoload.Manner,
    program: str | None = None,
) -> tuple[str, ...]:
    """Whatever can fail does so before the machine is changed. Returns remarks for the user."""
    if program is not None and not isinstance(opened.content, Disk):
        raise UsageError(f"{opened.name}: is not a disk, so no program on it can be named.")
    remarks: tuple[str, ...] = ()
    match content := opened.content:
        case Snapshot() if opened.format == "snx" and _has_nextzxos(board):
            from zxemu.launch.next_programs import start_snapshot

            start_snapshot(board, content, opened, path)
        case Snapshot():
            snapshots.restore(board, content, opened.name, path.parent if path else None)
            is_same_model = content.model == board.model.name
            if is_same_model and snapshots.needs_other_rom(content, board.model, board.rom):
                return (*opened.notes, f"{opened.name} was saved with another ROM.")
        case Tape():
            tape = content if autorun else autoload.without_autostart(content)
            autoload.load_tape(board, tape, opened.name, path, manner, autorun)
        case Listing() if _is_for_next_editor(board, content):
            from zxemu.launch.next_listings import type_in

            type_in(board, content, autorun)
        case Listing():
            from zxemu.launch.building import listing_to_tape

            tape = listing_to_tape(
                content, board.model, autorun=autorun, ram_k=board.ram_k, source=path
            )
            autoload.load_tape(board, tape, opened.name, path, manner, autorun)
        case Code():
            from zxemu.launch.machine_code import load_code

            load_code(board, content, opened.name, autorun, manner.usr0)
        case Disk():
            from zxemu.launch.disks.starting import start_disk

            remarks = start_disk(board, content, opened.name, path, autorun, program)
        case Replay():
            from zxemu.launch.replays import start_replay

            start_replay(board, content, opened.name)
        case NextProgram():
            from zxemu.launch.next_programs import start_program

            remarks = start_program(board, content, opened, path, autorun)
        case Cartridge():
            _timex(board, f"{opened.name}: is a Timex cartridge").insert_cartridge(content)
            board.reset()
        case ScreenDump():
            _show_screen(board, content, opened.name)
    board.outside.was_loaded_in_usr0_mode = manner.usr0
    return opened.notes + remarks


def _has_nextzxos(board: Board) -> bool:
    return board.model.family == NEXT and not board.options.has_own_rom


def _is_for_next_editor(board: Board, listing: Listing) -> bool:
    if board.model.family != NEXT:
        return False
    from zxemu.launch.next_listings import needs_editor

    return needs_editor(listing)


def _timex(board: Board, problem: str) -> SpectrumBoard:
    if not isinstance(board, SpectrumBoard) or not board.z.is_scld:
        raise FormatError(f"{problem}, which a {board.model.title} cannot take. Use a Timex model.")
    return board


def _show_screen(board: Board, screen: ScreenDump, name: str) -> None:
    """For a Timex screen the CPU is halted, since the ROM keeps its own data there."""
    if board.model.family == NEXT and len(screen.data) <= SCREEN_BYTES:
        autoload.boot(board)
        Basic(board).execute("CLS")  # which puts away the menu's own palette
        board.write_bytes(_SCREEN, screen.data.ljust(SCREEN_BYTES, _BLACK_ON_WHITE))
        board.forget_frames()
        return
    if not isinstance(board, SpectrumBoard):
        raise FormatError(f"{name}: is a Spectrum screen, which a {board.model.title} cannot show.")
    data, mode = screen.data.removesuffix(screen.colours), 0
    if len(data) <= SCREEN_BYTES:
        autoload.boot(board)
        board.write_bytes(_SCREEN, data.ljust(SCREEN_BYTES, _BLACK_ON_WHITE))
    else:
        if not (screen.colours or board.find(UlaPlus)):
            _timex(board, f"{name}: is a Timex screen")
        autoload.boot(board)
        board.cpu.iff1, board.cpu.halted = False, True
        board.write_bytes(_SCREEN, data[:_BITMAP_BYTES])
        board.write_bytes(_SECOND_SCREEN, data[_BITMAP_BYTES : 2 * _BITMAP_BYTES])
        mode = data[-1] if len(data) % 2 else _HI_COLOUR_MODE
        if board.z.is_scld:
            board.set_video_mode(mode)
    if screen.colours:
        set_plugged(board, UlaPlus, True)
    if ulaplus := board.find(UlaPlus):
        ulaplus.show(screen.colours or bytes(64), mode, bool(screen.colours))
    board.forget_frames()


def save(board: Board, file: str, z80_version: int) -> None:
    if (named := format_named(file)) and named.kind in _OTHER_WAYS_TO_SAVE:
        raise UsageError(f"{file}: {_OTHER_WAYS_TO_SAVE[named.kind]}")
    is_tape = Path(file).suffix.lower() in TAPE_SUFFIXES
    content = _program_as_tape(board, Path(file).stem) if is_tape else snapshots.capture(board)
    write_file(file, encode(content, file, z80_version=z80_version))


def _program_as_tape(board: Board, name: str) -> Tape:
    from zxemu.basic import ParsedListing
    from zxemu.launch.building import program_blocks

    stored = stored_program(board)
    if stored is None:
        raise UsageError("The machine holds no BASIC program. Save a snapshot instead.")
    # A ZX80's or ZX81's live system variables would load back into INPUT, or with no picture.
    listing = ParsedListing(program=stored[0], variables=stored[1])
    return Tape(program_blocks(listing, name, board.model, board.ram_k))
