"""The .scl file: a TR-DOS disk's catalogue and files, without its free space."""

from zxemu.formats.binary import Cursor
from zxemu.formats.disk.contents import MOST_CYLINDERS, Disk
from zxemu.formats.disk.trd import read_trd, write_trd
from zxemu.formats.disk.trdos_layout import (
    ENTRY_BYTES,
    MOST_FILES,
    SECTOR_BYTES,
    TRACK_BYTES,
    TRACK_SECTORS,
    USUAL_SECTORS,
    VOLUME_SECTOR,
    Entry,
    Volume,
    entries_in,
    system_track,
    volume_in,
)
from zxemu.formats.faults import damaged, fault, warn

_SIGNATURE = b"SINCLAIR"
_SHORT_ENTRY_BYTES = ENTRY_BYTES - 2  # it does not say where the file is
_CHECKSUM_BYTES = 4
_MOST_SECTORS = MOST_CYLINDERS * 2 * TRACK_SECTORS
_TOO_MUCH = f"more than fits on the limit of {MOST_CYLINDERS} cylinders"


def read_scl(data: bytes) -> Disk:
    """The files lie one after another on a disk of 80 cylinders, or more if they need it."""
    cursor = Cursor(data, "its catalogue", len(_SIGNATURE))
    if (count := cursor.number(1)) > MOST_FILES:
        raise fault(f"has more than the {MOST_FILES} files that TR-DOS can hold.")
    entries, end = _packed([Entry.parse(cursor.take(_SHORT_ENTRY_BYTES)) for _ in range(count)])
    if end > _MOST_SECTORS:
        raise fault(f"holds {_TOO_MUCH}.")
    if any(entry.name[0] == 0 for entry in entries):
        raise damaged("a file's name starts with the mark that ends a catalogue")
    size_bytes = (end - TRACK_SECTORS) * SECTOR_BYTES
    files = cursor.take(min(size_bytes, cursor.remaining))
    if len(files) < size_bytes:
        warn(f"lacks the last {size_bytes - len(files):,} bytes of its files. Kept what is there.")
    elif cursor.remaining >= _CHECKSUM_BYTES:
        expected = _checksum(data[: cursor.offset])
        if cursor.take(_CHECKSUM_BYTES) != expected:
            warn("has a wrong checksum, so it may be damaged.")
    free_track, free_sector = divmod(end, TRACK_SECTORS)
    volume = Volume(
        free_sector=free_sector,
        free_track=free_track,
        files=count,
        free_sectors=max(USUAL_SECTORS - end, 0),
        deleted_files=sum(entry.is_deleted for entry in entries),
    )
    return read_trd(system_track(entries, volume) + files.ljust(size_bytes, b"\0"))


def _packed(entries: list[Entry]) -> tuple[list[Entry], int]:
    """The entries with no space between their files, and the first sector that is free."""
    packed, sector = [], TRACK_SECTORS
    for entry in entries:
        if sector <= _MOST_SECTORS:
            packed.append(entry.at(sector))
        sector += entry.sectors
    return packed, sector


def _checksum(data: bytes) -> bytes:
    return sum(data).to_bytes(_CHECKSUM_BYTES, "little")


def write_scl(disk: Disk) -> bytes:
    image = write_trd(disk, ".scl")
    if not (volume := volume_in(image)).is_trdos:
        raise fault(".scl holds only files, and this disk has no catalogue. Write a .trd instead.")
    if disk.sides > volume.geometry[1]:  # TR-DOS uses only the first
        starts = range(0, len(image), 2 * TRACK_BYTES)
        image = b"".join(image[start : start + TRACK_BYTES] for start in starts)
    entries = entries_in(image)
    packed, end = _packed(entries)
    files = b"".join(
        image[e.span.start * SECTOR_BYTES : e.span.stop * SECTOR_BYTES] for e in entries
    )
    if end > _MOST_SECTORS or len(files) < (end - TRACK_SECTORS) * SECTOR_BYTES:
        raise fault(".scl cannot hold files that run off the disk. Write a .trd instead.")
    losses = {
        "the disk's label": bool(volume.label.strip(b" \0")),
        "where the files are": packed != entries,
        "the data that is in no file": _has_loose_data(image, entries),
        "the second side": disk.sides > volume.geometry[1],
    }
    if lost := [what for what, is_lost in losses.items() if is_lost]:
        warn(f".scl loses {' and '.join(lost)}. A .trd keeps everything.")
    catalogue = b"".join(entry.encode()[:_SHORT_ENTRY_BYTES] for entry in entries)
    data = _SIGNATURE + bytes([len(entries)]) + catalogue + files
    return data + _checksum(data)


def _has_loose_data(image: bytes, entries: list[Entry]) -> bool:
    loose = bytearray(image)
    for span in (range(VOLUME_SECTOR + 1), *(entry.span for entry in entries)):
        loose[span.start * SECTOR_BYTES : span.stop * SECTOR_BYTES] = bytes(
            len(span) * SECTOR_BYTES
        )
    return loose.count(0) < len(loose)
