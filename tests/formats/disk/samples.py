"""Disk files put together byte by byte from their specifications, and disks with files on them."""

import struct

from tests.formats.samples import BASIC
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import System
from zxemu.formats.disk.filing import FILING_SYSTEMS
from zxemu.formats.tape.header import Header, Kind

CODE = bytes(range(251)) * 2


def dsk_track(*sectors, size_code=2, is_extended=True):
    """Each sector is its ID and status bytes, then its data."""
    head = b"Track-Info\r\n".ljust(20, b"\0") + bytes([size_code, len(sectors), 0x2A, 0xE5])
    for fields, data in sectors:
        head += bytes(fields) + struct.pack("<H", len(data) * is_extended)
    body = b"".join(data for _, data in sectors)
    return head + bytes(-len(head) % 256) + body + bytes(-len(body) % 256)


def extended_dsk(*tracks, sides=1):
    head = b"EXTENDED CPC DSK File\r\nDisk-Info\r\n".ljust(48, b"\0")
    head += bytes([len(tracks) // sides, sides, 0, 0, *(len(track) >> 8 for track in tracks)])
    return head.ljust(256, b"\0") + b"".join(tracks)


def odd_dsk():
    odd = dsk_track(
        ((9, 7, 0xC1, 1, 0x00, 0x00), b"a" * 256),
        ((0, 0, 2, 1, 0x00, 0x40), b"b" * 256),
        ((0, 0, 3, 1, 0x20, 0x20), b"c" * 256 + b"d" * 256),
        ((0, 0, 4, 1, 0x20, 0x00), b""),
        ((0, 0, 5, 1, 0x01, 0x01), b""),
        ((0, 0, 6, 6, 0x20, 0x60), b"e" * 300),
    )
    return extended_dsk(odd, b"", b"", dsk_track(((1, 1, 1, 0, 0, 0), b"f" * 128)), sides=2)


def standard_dsk():
    """Its second sector is half the size of the room that it has."""
    sectors = (((0, 0, 1, 2, 0, 0), b"a" * 512), ((0, 0, 2, 1, 0, 0), b"b" * 256 + b"-" * 256))
    track = dsk_track(*sectors, ((0, 0, 3, 2, 0, 0), b"c" * 512), is_extended=False)
    head = b"MV - CPCEMU Disk-File\r\nDisk-Info\r\n".ljust(48, b"\0")
    return (head + struct.pack("<BBH", 2, 1, len(track))).ljust(256, b"\0") + track * 2


def with_code(disk, name, data):
    header = Header(Kind.CODE, b"", len(data), 40000, 0x8000)
    return FILING_SYSTEMS[disk.system].add_file(disk, name, header, data)


def with_files(system_name):
    system = System(system_name)
    header = Header(Kind.PROGRAM, b"", len(BASIC), 10, len(BASIC))
    disk = FILING_SYSTEMS[system].add_file(blank_disk(system), "HELLO", header, BASIC)
    return with_code(disk, "CODE", CODE)
