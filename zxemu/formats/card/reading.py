"""Reading the files on a card. A guest may have written anything, so nothing is trusted."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from zxemu.errors import FormatError
from zxemu.formats.card import fat
from zxemu.formats.card.fat import ENTRY, Files, Geometry
from zxemu.formats.card.image import SECTOR_BYTES, CardImage, units_for
from zxemu.formats.card.names import long_name

_DELETED, _STANDS_FOR_E5 = 0xE5, b"\x05"
_LOWER_CASE_STEM, _LOWER_CASE_EXTENSION = 0x08, 0x10
_LONGEST_PATH = 1024
_MOST_NAMES = 100_000


class Entry(NamedTuple):
    path: str  # of names that `long_name` allows
    size_bytes: int | None  # None for a folder
    clusters: tuple[int, ...]


class Volume:
    """What was on the card when this was made. `damaged` names what could not be read whole."""

    def __init__(self, image: CardImage) -> None:
        self._image = image
        self._geometry = geometry = _geometry_of(image)
        self._cluster_bytes = geometry.cluster_sectors * SECTOR_BYTES
        table = image.read(
            geometry.table_sector, min(geometry.table_sectors * SECTOR_BYTES, 2 << 16)
        )
        self._table = struct.unpack(f"<{len(table) // 2}H", table)
        data_sectors = image.sector_count - geometry.cluster_sector(fat.FIRST_CLUSTER)
        end = min(fat.FIRST_CLUSTER + data_sectors // geometry.cluster_sectors, len(self._table))
        self._unclaimed = set(range(fat.FIRST_CLUSTER, end))
        self.entries: dict[str, Entry] = {}  # by their paths in capitals
        self.damaged: list[str] = []
        self._walk()

    def read(self, entry: Entry) -> bytes:
        clusters, room_bytes = entry.clusters, len(entry.clusters) * self._cluster_bytes
        size_bytes = min(room_bytes, entry.size_bytes or room_bytes)
        starts = [self._geometry.cluster_sector(cluster) for cluster in clusters]
        if clusters and clusters == tuple(range(clusters[0], clusters[-1] + 1)):
            return self._image.read(starts[0], size_bytes)
        pieces = (self._image.read(start, self._cluster_bytes) for start in starts)
        return b"".join(pieces)[:size_bytes]

    def files(self) -> Files:
        return {
            entry.path: None if entry.size_bytes is None else self.read(entry)
            for entry in self.entries.values()
        }

    def _walk(self) -> None:
        geometry = self._geometry
        folders = [("", self._image.read(geometry.root_sector, geometry.root_entries * ENTRY.size))]
        while folders:
            prefix, listing = folders.pop()
            for name, cluster, size_bytes in _listed(listing):
                path = prefix + name
                if len(self.entries) + len(self.damaged) >= _MOST_NAMES:
                    raise FormatError("The card's file system is damaged: it has too many names.")
                if path.upper() in self.entries or len(path) > _LONGEST_PATH:
                    self.damaged.append(path)
                    continue
                entry = self.entries[path.upper()] = self._claim(path, cluster, size_bytes)
                if size_bytes is None:
                    folders.append((f"{path}/", self.read(entry)))

    def _claim(self, path: str, cluster: int, size_bytes: int | None) -> Entry:
        """A cluster is followed only once, so loops and crossed chains come to an end."""
        wanted = None if size_bytes is None else units_for(size_bytes, self._cluster_bytes)
        clusters: list[int] = []
        while cluster in self._unclaimed and len(clusters) != wanted:
            self._unclaimed.remove(cluster)
            clusters.append(cluster)
            cluster = self._table[cluster]
        if len(clusters) < (1 if wanted is None else wanted):
            self.damaged.append(path)
        return Entry(path, size_bytes, tuple(clusters))


def _geometry_of(image: CardImage) -> Geometry:
    first_sector = fat.PARTITION.unpack_from(image.sector(0), fat.PARTITION_TABLE_OFFSET)[4]
    fields = fat.GEOMETRY.unpack_from(image.sector(first_sector), fat.GEOMETRY_OFFSET)
    geometry = Geometry(*fields)._replace(first_sector=first_sector)
    sector_count = geometry.small_sector_count or geometry.sector_count
    data_sectors = first_sector + sector_count - geometry.cluster_sector(fat.FIRST_CLUSTER)
    if not (
        geometry.sector_bytes == SECTOR_BYTES
        and geometry.cluster_sectors
        and geometry.root_entries
        and data_sectors // geometry.cluster_sectors in fat.CLUSTER_COUNTS
    ):
        raise FormatError("The card no longer holds a FAT16 file system. Save its image instead.")
    return geometry


def _listed(listing: bytes) -> Iterator[tuple[str, int, int | None]]:
    """The name, first cluster and size of each thing in a folder."""
    text, text_checksum = b"", None
    for start in range(0, len(listing), ENTRY.size):
        short_name, attributes, case, *_, cluster, size_bytes = ENTRY.unpack_from(listing, start)
        if not short_name[0]:
            return
        if short_name[0] != _DELETED and attributes & 0x3F == fat.LONG_NAME:
            mark, one, _, _, check, two, _, three = fat.LONG_ENTRY.unpack_from(listing, start)
            later = b"" if mark & fat.LAST_LONG_ENTRY or check != text_checksum else text
            text, text_checksum = one + two + three + later[:520], check
            continue
        if short_name[0] not in (_DELETED, ord(".")) and not attributes & fat.LABEL:
            name = text.decode("utf-16-le", "replace").partition("\0")[0]
            if not name or text_checksum != fat.checksum(short_name):
                name = _spelt_out(short_name, case)
            yield long_name(name), cluster, None if attributes & fat.FOLDER else size_bytes
        text = b""


def _spelt_out(short_name: bytes, case: int) -> str:
    if short_name.startswith(_STANDS_FOR_E5):
        short_name = bytes([_DELETED]) + short_name[1:]
    stem = short_name[:8].lower() if case & _LOWER_CASE_STEM else short_name[:8]
    extension = short_name[8:].lower() if case & _LOWER_CASE_EXTENSION else short_name[8:]
    return (stem.rstrip() + b"." + extension).decode("cp437")
