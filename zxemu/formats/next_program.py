"""The .nex file: a Next program, with a loading screen and its banks of RAM.

The system's own loader starts it, and it may go on reading its file. So the bytes are kept whole,
and only checked here. That loader stops at version 1.2, so what 1.3 added can be split off.
"""

import struct
from typing import NamedTuple

from zxemu.formats.binary import Cursor, word_at
from zxemu.formats.content import NextProgram
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.snapshot.contents import BANK_BYTES
from zxemu.formats.text import printable

LAYER2_BANK = 9  # where a loading screen starts
TILEMAP = 3  # of the kinds of screen in version 1.3

_VERSIONS = ("1.0", "1.1", "1.2", "1.3")
_HEADER_BYTES, _PALETTE_BYTES, _COPPER_BYTES = 512, 512, 2048
_BANK_ORDER = (5, 2, 0, 1, 3, 4, *range(6, 112))

# Offsets in the header.
_VERSION, _NEEDS_2_MB, _BANK_COUNT, _SCREEN_BITS, _SP, _PC = slice(5, 8), 8, 9, 10, 12, 14
_HAS_BANK, _HAS_BAR, _CORE, _SCREEN_COLOUR, _ENTRY_BANK, _HANDLE = 18, 130, 135, 138, 139, 140
_FIRST_ADDITION, _ARGUMENTS, _LATER_SCREEN, _HAS_COPPER, _TILEMAP_SETTINGS = 142, 148, 152, 153, 154

_NO_PALETTE, _HAS_LATER_SCREEN, _EARLY_SCREENS_WITH_PALETTE = 0x80, 0x40, 0x05
# Names and sizes: by the bit that each has in the header, and then by version 1.3's number.
_SCREENS = {
    0x01: ("Layer 2", 49152),
    0x02: ("ULA", 6912),
    0x04: ("LoRes", 12288),
    0x08: ("hi-res", 12288),
    0x10: ("hi-colour", 12288),
}
_LATER_SCREENS = {1: ("Layer 2 320x256", 81920), 2: ("Layer 2 640x256", 81920), 3: ("tilemap", 0)}


class Additions(NamedTuple):
    """What version 1.3 asks of a loader, beyond filling banks."""

    screen_kind: int  # 0 for none
    palette: bytes  # that screen's
    palette_offset: int
    tilemap_settings: bytes  # NextRegs 6B, 6C, 6E and 6F
    copper: bytes
    arguments_address: int
    arguments_bytes: int


class _Blocks(NamedTuple):
    header: bytes
    screen_names: tuple[str, ...]
    palette: bytes
    early_screens: bytes
    later_kind: int
    later_screen: bytes
    copper: bytes
    banks: dict[int, bytes]
    extra: bytes


def read_nex(data: bytes) -> NextProgram:
    blocks = _split(data)
    header, version = blocks.header, _version_of(blocks.header)
    entry_bank = header[_ENTRY_BANK] if version >= "1.2" else 0
    if entry_bank not in _BANK_ORDER:
        raise damaged(f"it starts in bank {entry_bank}, which no Next has")
    if header[_BANK_COUNT] != len(blocks.banks):
        warn(f"says that it has {header[_BANK_COUNT]} banks, and lists {len(blocks.banks)}.")
    return NextProgram(
        data=data,
        version=version,
        ram_k=1792 if header[_NEEDS_2_MB] else 768,
        core_version="{}.{:02}.{:02}".format(*header[_CORE:]),
        screens=blocks.screen_names,
        banks=tuple(sorted(blocks.banks)),
        pc=word_at(header, _PC),
        sp=word_at(header, _SP),
        entry_bank=entry_bank,
        keeps_file_open=version >= "1.2" and word_at(header, _HANDLE) != 0,
        extra_bytes=len(blocks.extra),
    )


def as_version_1_2(program: NextProgram) -> tuple[bytes, Additions]:
    """A file that fills the same memory as this one of version 1.3, and what it leaves undone."""
    old = _split(program.data)
    starts = range(0, len(old.later_screen), BANK_BYTES)
    banks = {LAYER2_BANK + at // BANK_BYTES: old.later_screen[at:][:BANK_BYTES] for at in starts}
    banks |= old.banks
    header = bytearray(old.header[:_FIRST_ADDITION].ljust(_HEADER_BYTES, b"\0"))
    header[_VERSION], header[_BANK_COUNT] = b"1.2", len(banks)
    header[_SCREEN_BITS] &= ~_HAS_LATER_SCREEN
    for bank in banks:
        header[_HAS_BANK + bank] = 1
    if old.later_kind:
        header[_HAS_BAR] = 0  # it would be drawn as if on the narrow Layer 2
    palette = old.palette if header[_SCREEN_BITS] & _EARLY_SCREENS_WITH_PALETTE else b""
    in_order = (banks[bank] for bank in _BANK_ORDER if bank in banks)
    additions = Additions(
        old.later_kind,
        old.palette if old.later_kind else b"",
        old.header[_SCREEN_COLOUR] & 15,
        old.header[_TILEMAP_SETTINGS:][:4],
        old.copper,
        *struct.unpack_from("<HH", old.header, _ARGUMENTS),
    )
    return b"".join((header, palette, old.early_screens, *in_order, old.extra)), additions


def _version_of(header: bytes) -> str:
    version = printable(header[_VERSION].decode("latin-1"))
    if version not in _VERSIONS:
        raise fault(f"is a .nex file of version {version}. zxemu knows up to {_VERSIONS[-1]}.")
    return version


def _split(data: bytes) -> _Blocks:
    cursor = Cursor(data, "its header")
    header = cursor.take(_HEADER_BYTES)
    has_additions, bits = _version_of(header) == "1.3", header[_SCREEN_BITS]
    kind = header[_LATER_SCREEN] if has_additions and bits & _HAS_LATER_SCREEN else 0
    if kind and kind not in _LATER_SCREENS:
        raise damaged(f"its loading screen is of an unknown kind, {kind}")
    early = [screen for bit, screen in _SCREENS.items() if bits & bit]
    later = [_LATER_SCREENS[kind]] if kind else []
    has_palette = bool(kind or bits & _EARLY_SCREENS_WITH_PALETTE) and not bits & _NO_PALETTE
    cursor.what = "its loading screen"
    palette = cursor.take(_PALETTE_BYTES * has_palette)
    early_data, later_data = (cursor.take(sum(n for _, n in each)) for each in (early, later))
    cursor.what = "its copper program"
    copper = cursor.take(_COPPER_BYTES if has_additions and header[_HAS_COPPER] else 0)
    cursor.what = "its banks of RAM"
    banks = {bank: cursor.take(BANK_BYTES) for bank in _BANK_ORDER if header[_HAS_BANK + bank]}
    names = tuple(name for name, _ in early + later)
    return _Blocks(
        header, names, palette, early_data, kind, later_data, copper, banks, cursor.rest()
    )
