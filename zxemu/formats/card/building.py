"""Making a card with one FAT16 partition. The same files always give the same image.

Each file lies in one run of clusters, so the image refers to its bytes and copies none. That is
why no FAT library is used: they fill a whole image, which each machine would have to make.
"""

import struct
from collections.abc import Iterable

import numpy as np

from zxemu.errors import UsageError
from zxemu.formats.card import fat
from zxemu.formats.card.fat import ENTRY, Files, Geometry
from zxemu.formats.card.image import SECTOR_BYTES, CardImage, Extent, units_for
from zxemu.formats.card.names import card_path, is_short, short_names

SMALLEST_CARD_BYTES, LARGEST_CARD_BYTES = 64 << 20, 256 << 20
_SPARE_BYTES = 16 << 20  # at least, for what the guest saves
_GROWTH_BYTES = 16 << 20
_CLUSTER_SECTORS = 8
_CLUSTER_BYTES = _CLUSTER_SECTORS * SECTOR_BYTES
_PARTITION_SECTOR = 2048
_ROOT_ENTRIES = 512  # the usual number. A fuller root gets more, with as many to spare
_MOST_ENTRIES = 65536 - 2 * _ROOT_ENTRIES
_FAT16_TYPE, _FIXED_MEDIUM, _BY_SECTOR_NUMBER = 0x06, 0xF8, b"\xfe\xff\xff"
_DATE = (2020 - 1980) << 9 | 1 << 5 | 1


class _Node:
    """A file, or with no data a folder."""

    def __init__(self, name: str, data: bytes | None) -> None:
        self.name, self.data = name, data
        self.children: dict[str, _Node] = {}  # by their names in capitals
        self.cluster = 0

    @property
    def size_bytes(self) -> int:
        if self.data is not None:
            return len(self.data)
        names = (child.name for child in self.children.values())
        return (2 + sum(1 + len(_long_name_pieces(name)) for name in names)) * ENTRY.size


def build_card(*layers: Files) -> CardImage:
    """Of paths that differ only in case, or not at all, the later is kept."""
    root = _tree(layers)
    nodes = [root]
    for node in nodes:
        nodes += node.children.values()
        if node.data is None and node.size_bytes > _MOST_ENTRIES * ENTRY.size:
            raise UsageError(f"The card's folder {node.name or '/'} would hold too many names.")
    table = _allocate(nodes[1:])
    geometry = _geometry(len(table) // 2, root.size_bytes // ENTRY.size)
    extents = [
        Extent(0, _partition_table(geometry)),
        Extent(geometry.first_sector, _boot_sector(geometry)),
        Extent(geometry.table_sector, table),
        Extent(geometry.table_sector + geometry.table_sectors, table),
        Extent(geometry.root_sector, _entries(root)),
    ]
    for parent in nodes:
        for node in parent.children.values():
            data = _dots(node, parent) + _entries(node) if node.data is None else node.data
            if data:
                extents.append(Extent(geometry.cluster_sector(node.cluster), data))
    return CardImage(geometry.first_sector + geometry.sector_count, extents)


def _tree(layers: Iterable[Files]) -> _Node:
    root = _Node("", None)
    for path, data in (item for files in layers for item in sorted(files.items())):
        folder, names = root, card_path(path).split("/")
        for depth, name in enumerate(filter(None, names), 1):
            wanted = data if depth == len(names) else None
            node = folder.children.get(name.upper())
            if node is None or node.data is not None or wanted is not None:
                node = folder.children[name.upper()] = _Node(name, wanted)
            folder = node
    return root


def _allocate(nodes: list[_Node]) -> bytes:
    """Give each its clusters. Returns the used part of the allocation table."""
    next_cluster, ends = fat.FIRST_CLUSTER, [1]
    for node in nodes:
        if count := units_for(node.size_bytes, _CLUSTER_BYTES):
            node.cluster, next_cluster = next_cluster, next_cluster + count
            ends.append(next_cluster - 1)
    if next_cluster * _CLUSTER_BYTES + _SPARE_BYTES > LARGEST_CARD_BYTES:
        raise UsageError(f"The files do not fit on a card of {LARGEST_CARD_BYTES >> 20} MiB.")
    table = np.arange(1, next_cluster + 1, dtype="<u2")
    table[0], table[ends] = 0xFF00 | _FIXED_MEDIUM, fat.END_OF_CHAIN
    return table.tobytes()


def _geometry(used_clusters: int, root_entries: int) -> Geometry:
    steps = units_for(used_clusters * _CLUSTER_BYTES + _SPARE_BYTES, _GROWTH_BYTES)
    sector_count = max(steps * _GROWTH_BYTES, SMALLEST_CARD_BYTES) // SECTOR_BYTES
    return Geometry(
        sector_bytes=SECTOR_BYTES,
        cluster_sectors=_CLUSTER_SECTORS,
        reserved_sectors=_CLUSTER_SECTORS,
        table_count=2,
        root_entries=units_for(root_entries + _ROOT_ENTRIES // 2, _ROOT_ENTRIES) * _ROOT_ENTRIES,
        small_sector_count=0,
        medium=_FIXED_MEDIUM,
        table_sectors=units_for(2 * sector_count // _CLUSTER_SECTORS, SECTOR_BYTES),
        track_sectors=32,
        heads=64,
        first_sector=_PARTITION_SECTOR,
        sector_count=sector_count - _PARTITION_SECTOR,
    )


def _signed(start: bytes) -> bytes:
    return start.ljust(SECTOR_BYTES - len(fat.SIGNATURE), b"\0") + fat.SIGNATURE


def _partition_table(geometry: Geometry) -> bytes:
    place = geometry.first_sector, geometry.sector_count
    entry = fat.PARTITION.pack(0, _BY_SECTOR_NUMBER, _FAT16_TYPE, _BY_SECTOR_NUMBER, *place)
    return _signed(bytes(fat.PARTITION_TABLE_OFFSET) + entry)


def _boot_sector(geometry: Geometry) -> bytes:
    jump_and_maker = b"\xeb\x3c\x90zxemu   "
    drive = struct.pack("<BxBI11s8s", 0x80, 0x29, 0x5A58454D, b"NO NAME    ", b"FAT16   ")
    return _signed(jump_and_maker + fat.GEOMETRY.pack(*geometry) + drive)


def _dots(folder: _Node, parent: _Node) -> bytes:
    return _entry(b".".ljust(11), folder) + _entry(b"..".ljust(11), parent)


def _entries(folder: _Node) -> bytes:
    nodes = {node.name: node for node in folder.children.values()}
    shorts = short_names(nodes)
    return b"".join(
        _long_entries(name, shorts[name]) + _entry(shorts[name], node)
        for name, node in nodes.items()
    )


def _entry(short_name: bytes, node: _Node) -> bytes:
    kind, size = (fat.FOLDER, 0) if node.data is None else (fat.ARCHIVE, len(node.data))
    return ENTRY.pack(short_name, kind, 0, 0, 0, _DATE, _DATE, 0, 0, _DATE, node.cluster, size)


def _long_name_pieces(name: str) -> list[bytes]:
    text, size = b"" if is_short(name) else name.encode("utf-16-le"), fat.LONG_ENTRY_BYTES
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    return [(piece + b"\0\0").ljust(size, b"\xff")[:size] for piece in pieces]


def _long_entries(name: str, short_name: bytes) -> bytes:
    """They are stored last piece first."""
    pieces, check, entries = _long_name_pieces(name), fat.checksum(short_name), b""
    for order, piece in enumerate(pieces, 1):
        mark = order | fat.LAST_LONG_ENTRY * (order == len(pieces))
        fields = mark, piece[:10], fat.LONG_NAME, 0, check, piece[10:22], 0, piece[22:]
        entries = fat.LONG_ENTRY.pack(*fields) + entries
    return entries
