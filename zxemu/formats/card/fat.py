"""The structures of a FAT16 volume, as Microsoft's specification gives them."""

import struct
from typing import NamedTuple

from zxemu.formats.card.image import SECTOR_BYTES, units_for

# A tree of files by their paths, which have "/" between names. A folder's value is None.
Files = dict[str, bytes | None]

SIGNATURE = b"\x55\xaa"
PARTITION_TABLE_OFFSET = 446
PARTITION = struct.Struct("<B3sB3sII")  # active, start, type, end, first sector, sectors
GEOMETRY_OFFSET = 11
GEOMETRY = struct.Struct("<HBHBHHBHHHII")

# Name, attributes, case, when made (3), read, the cluster's high half, written (2), cluster, size.
ENTRY = struct.Struct("<11sBBBHHHHHHHI")
LONG_ENTRY = struct.Struct("<B10sBBB12sH4s")  # order, text, attributes, 0, checksum, text, 0, text
LABEL, FOLDER, ARCHIVE, LONG_NAME = 0x08, 0x10, 0x20, 0x0F
LAST_LONG_ENTRY = 0x40
LONG_ENTRY_BYTES = 26  # of UTF-16
FIRST_CLUSTER, END_OF_CHAIN = 2, 0xFFFF
CLUSTER_COUNTS = range(4085, 65525)  # with fewer it would be FAT12, and with more FAT32


class Geometry(NamedTuple):
    """The BIOS parameter block."""

    sector_bytes: int
    cluster_sectors: int
    reserved_sectors: int
    table_count: int
    root_entries: int
    small_sector_count: int
    medium: int
    table_sectors: int
    track_sectors: int
    heads: int
    first_sector: int  # on the card, like those below
    sector_count: int

    @property
    def table_sector(self) -> int:
        return self.first_sector + self.reserved_sectors

    @property
    def root_sector(self) -> int:
        return self.table_sector + self.table_count * self.table_sectors

    @property
    def root_sectors(self) -> int:
        return units_for(self.root_entries * ENTRY.size, SECTOR_BYTES)

    def cluster_sector(self, cluster: int) -> int:
        first = self.root_sector + self.root_sectors
        return first + (cluster - FIRST_CLUSTER) * self.cluster_sectors


def checksum(short_name: bytes) -> int:
    """What ties a long name's entries to the short one after them."""
    total = 0
    for byte in short_name:
        total = (total >> 1 | total << 7) + byte & 0xFF
    return total
