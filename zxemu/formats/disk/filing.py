"""A disk's files, whichever filing system it has."""

from collections.abc import Callable
from typing import NamedTuple

from zxemu.formats.disk import plus3dos, trdos
from zxemu.formats.disk.contents import Disk, System
from zxemu.formats.disk.files import Catalogue, DiskFile
from zxemu.formats.faults import fault, warn
from zxemu.formats.tape.contents import Header, Kind, Program, Tape, spectrum_file


class FilingSystem(NamedTuple):
    title: str
    boot_name: str  # of the program that starts by itself
    catalogue: Callable[[Disk], Catalogue | None]
    legal_name: Callable[[str], str]
    add_file: Callable[[Disk, str, Header, bytes], Disk]


FILING_SYSTEMS = {
    system: FilingSystem(title, dos.BOOT_NAME, dos.catalogue, dos.legal_name, dos.add_file)
    for system, title, dos in ((System.PLUS_3, "+3DOS", plus3dos), (System.BETA, "TR-DOS", trdos))
}


def catalogue(disk: Disk) -> Catalogue | None:
    return FILING_SYSTEMS[disk.system].catalogue(disk)


def _files(disk: Disk) -> tuple[DiskFile, ...]:
    return found.files if (found := catalogue(disk)) else ()


def programs(disk: Disk) -> list[Program]:
    """The BASIC programs on a disk."""
    found = []
    for name, data, header, is_whole, _ in _files(disk):
        if header and header.kind == Kind.PROGRAM:
            if not is_whole:
                warn(f"part of {name} cannot be read.")
            split = header.parameter2
            found.append(Program(header.title, data[:split], data[split:], header.autostart))
    return found


def tape_of(disk: Disk) -> Tape:
    """The files that BASIC can load, with the one that starts by itself in front."""
    boot_name = FILING_SYSTEMS[disk.system].boot_name
    blocks, lost = [], []
    files = sorted(_files(disk), key=lambda f: not f.header or f.header.title != boot_name)
    for name, data, header, is_whole, surplus_bytes in files:
        if header and is_whole:
            parameters = (header.parameter1, header.parameter2)
            blocks += spectrum_file(header.kind, header.name, data, *parameters)
            lost += [f"the end of {name}"] if surplus_bytes else []
        else:
            lost.append(name)
    if not blocks:
        raise fault("the disk has no file that BASIC can load, so it cannot become a tape.")
    if lost:
        warn(f"a tape loses what BASIC cannot load: {', '.join(lost)}.")
    warn("a tape holds only the disk's files. A program that asks for the disk must be changed.")
    return Tape(blocks)
