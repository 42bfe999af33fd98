"""Copying the user's own ROMs and system files into the media folder."""

from pathlib import Path

from zxemu.errors import FormatError
from zxemu.media.catalogue import ROMS
from zxemu.media.next_catalogue import SYSTEM_FILES
from zxemu.media.next_system import could_be_system_file, recognise_system_file
from zxemu.media.scan import FoundRom, could_hold_roms, files_in, recognise_roms
from zxemu.media.store import store


def import_files(path: Path) -> tuple[list[FoundRom], list[str]]:
    """From a file, zip or folder tree. Returns the ROMs, and the paths of the system files."""
    roms: dict[str, FoundRom] = {}
    system: dict[str, bytes] = {}
    for data, place in files_in(path, _is_wanted_size, subfolders=True):
        if could_hold_roms(len(data)):
            roms |= {rom.name: rom for rom in recognise_roms(data, place)}
        system |= recognise_system_file(data)
    if not (roms or system):
        raise FormatError(
            f"{path}: holds none of the ROMs that `zxemu roms list` shows. "
            "To run other firmware, pass its file to `zxemu run --rom`."
        )
    for rom in roms.values():
        store(ROMS[rom.name], rom.data)
    for name, data in system.items():
        store(SYSTEM_FILES[name], data)
    return [roms[name] for name in ROMS if name in roms], sorted(system)


def _is_wanted_size(size_bytes: int) -> bool:
    return could_hold_roms(size_bytes) or could_be_system_file(size_bytes)
