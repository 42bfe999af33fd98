"""+3DOS's files, which are CP/M's with a header in front.

The disk is a row of blocks, with the directory in the first few. An entry in it lists up to 16
blocks, so a long file has several entries.
"""

import re
import struct
from collections import defaultdict
from typing import NamedTuple, Self

from zxemu.formats.disk.contents import Disk, Place
from zxemu.formats.disk.files import Catalogue, DiskFile
from zxemu.formats.disk.plus3dos_layout import ENTRY_BYTES, Layout, layout_of
from zxemu.formats.disk.surface import sector_data
from zxemu.formats.faults import fault
from zxemu.formats.tape.header import Header, Kind
from zxemu.formats.text import spectrum_codes, spectrum_text

BOOT_NAME = "DISK"  # what the menu's Loader loads, unless there is a boot sector
_BOOT_SECTOR_BYTES, _BOOT_SECTOR_SUM = 512, 3
_RECORD_BYTES, _EXTENT_BYTES = 128, 0x4000
_LAST_USER, _LABEL, _UNUSED = 15, 0x20, 0xE5
_ENTRY = struct.Struct("<B11sBBBB16s")
_SIGNATURE = b"PLUS3DOS\x1a"
# Signature, issue, version, length with this header; then a tape header's fields. A sum follows.
_FILE_HEADER = struct.Struct("<9sBBIBHHH105x")
_NOT_IN_NAMES = re.compile(r"[^A-Z0-9#$'@_{}~]")


class _Entry(NamedTuple):
    user: int
    name: bytes  # 8 and 3 characters, whose top bits are attributes
    extent_low: int
    last_record_bytes: int  # 0 for all of it
    extent_high: int
    records: int  # in the last extent that this entry lists
    pointers: bytes

    @classmethod
    def ending_at(cls, name: bytes, end: int, pointers: bytes) -> Self:
        extent = (end - 1) // _EXTENT_BYTES
        records = -(-(end - extent * _EXTENT_BYTES) // _RECORD_BYTES)
        return cls(0, name, extent % 32, 0, extent // 32, records, pointers)

    @property
    def plain_name(self) -> bytes:
        return bytes(code & 0x7F for code in self.name)

    @property
    def extent(self) -> int:
        """Which 16K of the file it ends in."""
        return self.extent_high % 64 * 32 + self.extent_low % 32

    @property
    def end(self) -> int:
        unused_bytes = -self.last_record_bytes % _RECORD_BYTES if self.records else 0
        return self.extent * _EXTENT_BYTES + self.records * _RECORD_BYTES - unused_bytes

    def blocks(self, layout: Layout) -> tuple[int, ...]:
        return struct.unpack(layout.pointer_format, self.pointers)


def has_boot_sector(disk: Disk) -> bool:
    sector = sector_data(disk.track(Place(0, 0)), 1, _BOOT_SECTOR_BYTES)
    return sector is not None and sum(sector) % 256 == _BOOT_SECTOR_SUM


def catalogue(disk: Disk) -> Catalogue | None:
    """None if it has no directory, as many games do not. Users but 0 are named, as in 3:NAME."""
    if not (layout := layout_of(disk)) or not (entries := _directory(disk, layout)):
        return None
    by_file = defaultdict(list)
    for entry in entries:
        if entry.user <= _LAST_USER and min(entry.plain_name) >= ord(" "):
            by_file[entry.user, entry.plain_name].append(entry)
    if not by_file and not any(entry.user == _UNUSED for entry in entries):
        return None
    files = tuple(_file(disk, layout, parts) for parts in by_file.values())
    label = next((_shown(entry.plain_name) for entry in entries if entry.user == _LABEL), "")
    return Catalogue(files, len(_free_blocks(layout, entries)) * layout.block_bytes, label)


def _directory(disk: Disk, layout: Layout) -> list[_Entry]:
    blocks = [layout.read(disk, block) for block in range(layout.directory_blocks)]
    if None in blocks:
        return []
    return [_Entry(*fields) for fields in _ENTRY.iter_unpack(b"".join(filter(None, blocks)))]


def _free_blocks(layout: Layout, entries: list[_Entry]) -> list[int]:
    used = {block for e in entries if e.user <= _LAST_USER for block in e.blocks(layout)}
    return [block for block in range(layout.directory_blocks, layout.blocks) if block not in used]


def _shown(name: bytes) -> str:
    return f"{spectrum_text(name[:8])}.{spectrum_text(name[8:])}".removesuffix(".")


def _file(disk: Disk, layout: Layout, entries: list[_Entry]) -> DiskFile:
    entries = sorted(entries, key=lambda entry: entry.extent)
    last = entries[-1]
    pointers = [block for entry in entries for block in entry.blocks(layout)]
    needed = pointers[: -(-last.end // layout.block_bytes)]
    blocks = [layout.read(disk, block) if block else None for block in needed]
    stored = b"".join(data or bytes(layout.block_bytes) for data in blocks)[: last.end]
    is_whole = all(blocks) and len(stored) == last.end
    name = (f"{last.user}:" if last.user else "") + _shown(last.plain_name)
    if not (header := _header(last.plain_name, stored)):
        return DiskFile(name, stored, None, is_whole)
    data = stored[_RECORD_BYTES:][: header.length]
    surplus_bytes = (len(stored) - _RECORD_BYTES - len(data)) // _RECORD_BYTES * _RECORD_BYTES
    return DiskFile(name, data, header, is_whole and len(data) == header.length, surplus_bytes)


def _header(name: bytes, stored: bytes) -> Header | None:
    if len(stored) < _RECORD_BYTES or not stored.startswith(_SIGNATURE):
        return None
    *_, kind, length, parameter1, parameter2 = _FILE_HEADER.unpack_from(stored)
    if kind > Kind.CODE or sum(stored[: _FILE_HEADER.size]) % 256 != stored[_FILE_HEADER.size]:
        return None
    return Header(kind, spectrum_codes(_shown(name))[:10], length, parameter1, parameter2)


def legal_name(name: str) -> str:
    """The nearest that a file can be called."""
    stem, _, extension = (_NOT_IN_NAMES.sub("_", part) for part in name.upper().partition("."))
    return f"{stem[:8] or 'FILE'}.{extension[:3]}".removesuffix(".")


def add_file(disk: Disk, name: str, header: Header, data: bytes) -> Disk:
    """As SAVE does. The name replaces the header's."""
    if not (layout := layout_of(disk)) or not (entries := _directory(disk, layout)):
        raise fault("is not a +3DOS disk.")
    if name.upper() != legal_name(name):
        raise fault(f"+3DOS cannot call a file {name!r}.")
    stem, _, extension = name.upper().partition(".")
    codes = f"{stem:8}{extension:3}".encode()
    if any((entry.user, entry.plain_name) == (0, codes) for entry in entries):
        raise fault(f"already has a file called {name}.")
    stored = _with_header(header, data)
    blocks = iter(_free_blocks(layout, entries))
    slots = (index for index, entry in enumerate(entries) if entry.user == _UNUSED)
    entry_bytes = layout.blocks_in_entry * layout.block_bytes
    try:
        for start in range(0, len(stored), entry_bytes):
            end, pointers = min(start + entry_bytes, len(stored)), [0] * layout.blocks_in_entry
            for index, offset in enumerate(range(start, end, layout.block_bytes)):
                pointers[index] = next(blocks)
                disk = layout.write(disk, pointers[index], stored[offset:][: layout.block_bytes])
            packed = struct.pack(layout.pointer_format, *pointers)
            entries[next(slots)] = _Entry.ending_at(codes, end, packed)
    except StopIteration:
        raise fault(f"has no room for {name}.") from None
    in_block = layout.block_bytes // ENTRY_BYTES
    for block in range(layout.directory_blocks):
        listed = entries[block * in_block : (block + 1) * in_block]
        disk = layout.write(disk, block, b"".join(_ENTRY.pack(*entry) for entry in listed))
    return disk


def _with_header(header: Header, data: bytes) -> bytes:
    fields = (header.kind, len(data), header.parameter1, header.parameter2)
    start = _FILE_HEADER.pack(_SIGNATURE, 1, 0, _RECORD_BYTES + len(data), *fields)
    return start + bytes([sum(start) % 256]) + data
