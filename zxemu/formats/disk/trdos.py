"""TR-DOS's files. Each is one run of sectors, and a new one goes after the last."""

from math import prod

from zxemu.formats.binary import word_at
from zxemu.formats.disk.contents import Disk, Place
from zxemu.formats.disk.files import Catalogue, DiskFile
from zxemu.formats.disk.surface import sector_data, with_sector_data
from zxemu.formats.disk.trdos_layout import (
    ENTRY_BYTES,
    MOST_FILE_SECTORS,
    MOST_FILES,
    SECTOR_BYTES,
    TRACK_SECTORS,
    VOLUME_SECTOR,
    Entry,
    Volume,
    entries_in,
    volume_in,
)
from zxemu.formats.faults import fault
from zxemu.formats.tape.header import NO_AUTOSTART, Header, Kind
from zxemu.formats.text import spectrum_codes, spectrum_text

BOOT_NAME = "boot"  # what RUN alone loads
_NAME_BYTES = 8
_TYPES = {
    Kind.PROGRAM: b"B", Kind.NUMBER_ARRAY: b"D", Kind.CHARACTER_ARRAY: b"D", Kind.CODE: b"C",
}  # fmt: skip
_AFTER_VARIABLES = b"\x80\xaa"  # then comes a program's autostart line, or an array's name
_NUMBER_ARRAY_A, _CHARACTER_ARRAY_A = 0x8100, 0xC100


def catalogue(disk: Disk) -> Catalogue | None:
    """None if TR-DOS would not know the disk. A file's type follows its name, as in boot.B."""
    system = _system_sectors(disk)
    if not (volume := volume_in(system)).is_trdos:
        return None
    files = (_file(disk, volume, entry) for entry in entries_in(system) if not entry.is_deleted)
    label = spectrum_text(volume.label.rstrip(b"\0"))
    return Catalogue(tuple(files), volume.free_sectors * SECTOR_BYTES, label)


def _system_sectors(disk: Disk) -> bytes:
    sectors = (_read(disk, Volume(), sector) for sector in range(VOLUME_SECTOR + 1))
    return b"".join(data or bytes(SECTOR_BYTES) for data in sectors)


def _locate(volume: Volume, sector: int) -> tuple[Place, int]:
    track, index = divmod(sector, TRACK_SECTORS)
    return Place(*divmod(track, volume.geometry[1])), index + 1


def _read(disk: Disk, volume: Volume, sector: int) -> bytes | None:
    place, number = _locate(volume, sector)
    return sector_data(disk.track(place), number, SECTOR_BYTES)


def _file(disk: Disk, volume: Volume, entry: Entry) -> DiskFile:
    sectors = [_read(disk, volume, sector) for sector in entry.span]
    stored = b"".join(data or bytes(SECTOR_BYTES) for data in sectors)
    header = _header(entry, stored)
    name = f"{spectrum_text(entry.name)}.{spectrum_text(entry.type)}"
    if not header:
        return DiskFile(name, stored, None, all(sectors))
    used_bytes = header.length + (0 if entry.type == b"C" else len(_AFTER_VARIABLES) + 2)
    surplus_bytes = max(len(stored) - used_bytes, 0) // SECTOR_BYTES * SECTOR_BYTES
    return DiskFile(name, stored[: header.length], header, all(sectors), surplus_bytes)


def _header(entry: Entry, stored: bytes) -> Header | None:
    size_bytes = entry.start if entry.type == b"B" else entry.length
    if entry.type not in _TYPES.values() or not 0 < size_bytes <= len(stored):
        return None
    after = stored[size_bytes:]
    parameter = word_at(after, 2) if after.startswith(_AFTER_VARIABLES) else 0
    if entry.type == b"B":
        return Header(Kind.PROGRAM, entry.name, size_bytes, parameter or NO_AUTOSTART, entry.length)
    if entry.type == b"C":
        return Header(Kind.CODE, entry.name, size_bytes, entry.start, NO_AUTOSTART)
    # Only the size of its elements says which kind of array it is.
    dimensions = [word_at(stored, 1 + 2 * index) for index in range(stored[0])]
    if size_bytes == 1 + 2 * len(dimensions) + 5 * prod(dimensions):
        return Header(Kind.NUMBER_ARRAY, entry.name, size_bytes, _NUMBER_ARRAY_A, NO_AUTOSTART)
    return Header(Kind.CHARACTER_ARRAY, entry.name, size_bytes, _CHARACTER_ARRAY_A, NO_AUTOSTART)


def legal_name(name: str) -> str:
    """The nearest that a file can be called. A colon would name a drive."""
    return name.replace(":", "_").replace('"', "_")[:_NAME_BYTES].rstrip() or "file"


def add_file(disk: Disk, name: str, header: Header, data: bytes) -> Disk:
    """As SAVE does. The name has no type after it, and replaces the header's."""
    system = _system_sectors(disk)
    volume, entries = volume_in(system), entries_in(system)
    if not volume.is_trdos:
        raise fault("is not a TR-DOS disk.")
    if name != legal_name(name) or not name.isprintable():
        raise fault(f"TR-DOS cannot call a file {name!r}.")
    entry, stored = _entry_and_data(name, header, data)
    entry = entry.at(volume.free_track * TRACK_SECTORS + volume.free_sector)
    if any((other.name, other.type) == (entry.name, entry.type) for other in entries):
        raise fault(f"already has a file called {name}.")
    if entry.sectors > MOST_FILE_SECTORS:
        raise fault(f"{name} is longer than a TR-DOS file's {MOST_FILE_SECTORS} sectors.")
    if len(entries) == MOST_FILES or entry.sectors > volume.free_sectors:
        raise fault(f"has no room for {name}.")
    free_track, free_sector = divmod(entry.span.stop, TRACK_SECTORS)
    disk = _written(disk, volume, entry.span.start, stored)
    volume = volume._replace(
        free_sector=free_sector,
        free_track=free_track,
        files=len(entries) + 1,
        free_sectors=volume.free_sectors - entry.sectors,
    )
    listed = b"".join(each.encode() for each in (*entries, entry))
    return _written(
        disk, volume, 0, listed.ljust(MOST_FILES * ENTRY_BYTES, b"\0") + volume.encode()
    )


def _entry_and_data(name: str, header: Header, data: bytes) -> tuple[Entry, bytes]:
    start, length = header.parameter1, len(data)
    if header.kind == Kind.PROGRAM:
        start, length = len(data), header.parameter2
        data += _AFTER_VARIABLES + (header.autostart or 0).to_bytes(2, "little")
    codes, sectors = spectrum_codes(name).ljust(_NAME_BYTES), -(-len(data) // SECTOR_BYTES)
    return Entry(codes, _TYPES[Kind(header.kind)], start, length, sectors), data


def _written(disk: Disk, volume: Volume, first_sector: int, data: bytes) -> Disk:
    for sector, start in enumerate(range(0, len(data), SECTOR_BYTES), first_sector):
        part = data[start : start + SECTOR_BYTES].ljust(SECTOR_BYTES, b"\0")
        disk = with_sector_data(disk, *_locate(volume, sector), part)
    return disk
