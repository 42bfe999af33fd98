"""Starting the disk that is in a Beta 128."""

from zxemu.board.board import Board
from zxemu.board.devices.beta import Beta128
from zxemu.firmware.basic import Basic
from zxemu.firmware.editors.trdos import CAT, RUN, TrDosPrompt
from zxemu.formats.disk.contents import Disk, Place
from zxemu.formats.disk.surface import sector_data
from zxemu.formats.disk.trdos_layout import SECTOR_BYTES, VOLUME_SECTOR, entries_in
from zxemu.formats.text import spectrum_text
from zxemu.launch.autoload import boot, start_afresh

_BOOT = b"boot    "
_ENTER_TR_DOS = "RANDOMIZE USR 15616"


def programs_on(disk: Disk) -> list[str]:
    """Its BASIC programs' names."""
    return list(_stored_names(disk))


def _stored_names(disk: Disk) -> dict[str, bytes]:
    """Of its programs, by their text, which cannot show every byte."""
    track = disk.track(Place(0, 0))
    sectors = (sector_data(track, number + 1, SECTOR_BYTES) for number in range(VOLUME_SECTOR))
    entries = entries_in(b"".join(data or bytes(SECTOR_BYTES) for data in sectors))
    names = (entry.name for entry in entries if entry.type == b"B" and not entry.is_deleted)
    return {spectrum_text(name): name for name in names}


def start(
    board: Board, disk: Disk, name: str, autorun: bool, program: str | None = None
) -> tuple[str, ...]:
    """The program named, else its boot, else its only program, or else its catalogue."""
    programs = _stored_names(disk)
    if not autorun:
        boot(board)
        return ()
    chosen = _BOOT if _BOOT in programs.values() else None
    if program is not None:
        chosen = programs[program]
    if not chosen and len(programs) == 1:
        (chosen,) = programs.values()
    board.z.keys[:] = 0
    if chosen == _BOOT:  # TR-DOS looks for that after a reset
        board.device(Beta128).reset_into_dos()
        return ()
    start_afresh(board, usr0=board.model.dialect == "128k")
    Basic(board).enter(_ENTER_TR_DOS)
    command = RUN + b'"' + chosen.rstrip(b" ").replace(b'"', b'""') + b'"' if chosen else CAT
    if not TrDosPrompt(board).command(command):
        return (f"{name} was not started, since TR-DOS did not come to its prompt.",)
    if chosen:
        return ()
    if not programs:
        return (f"{name} has no BASIC program to start.",)
    first = next(iter(programs))
    return (
        f"{name} does not start by itself. Its programs are {', '.join(programs)}. "
        f'Press R for RUN, and type a name in quotes; or name one, as in --program "{first}".',
    )
