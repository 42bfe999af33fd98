"""The .nex file: a Next program, with a loading screen and its banks of RAM.

The system's own loader starts it, and it may go on reading its file. So the bytes are kept whole,
and only checked here. Versions 1.0 to 1.3 are known.
"""

import struct

from zxemu.formats.binary import Cursor
from zxemu.formats.content import NextProgram
from zxemu.formats.faults import damaged, fault, warn
from zxemu.formats.snapshot.contents import BANK_BYTES
from zxemu.formats.text import printable

_VERSIONS = ("1.0", "1.1", "1.2", "1.3")
_HEADER_BYTES, _PALETTE_BYTES, _COPPER_BYTES = 512, 512, 2048
_BANKS = 112
_HEADER = struct.Struct(f"<5x3sBBBxHH2x{_BANKS}s5x3sxBH10xBB")

_NO_PALETTE, _LATER_SCREEN = 0x80, 0x40
_SCREENS_WITH_PALETTE = 0x01 | 0x04 | _LATER_SCREEN
# Names and sizes: by the bit that each has in the header, and then by version 1.3's number.
_SCREENS = {
    0x01: ("Layer 2", 49152),
    0x02: ("ULA", 6912),
    0x04: ("LoRes", 12288),
    0x08: ("hi-res", 12288),
    0x10: ("hi-colour", 12288),
}
_LATER_SCREENS = {1: ("Layer 2 320x256", 81920), 2: ("Layer 2 640x256", 81920), 3: ("tilemap", 0)}


def read_nex(data: bytes) -> NextProgram:
    cursor = Cursor(data, "its header")
    fields = _HEADER.unpack_from(cursor.take(_HEADER_BYTES))
    digits, needs_2_mb, bank_count, screen_bits, sp, pc, bank_flags, *rest = fields
    core, entry_bank, handle_address, later_screen, has_copper = rest
    version = printable(digits.decode("latin-1"))
    if version not in _VERSIONS:
        raise fault(f"is a .nex file of version {version}. zxemu knows up to {_VERSIONS[-1]}.")
    if version != "1.3":
        screen_bits, has_copper = screen_bits & ~_LATER_SCREEN, 0
    if version < "1.2":
        entry_bank = handle_address = 0
    if entry_bank >= _BANKS:
        raise damaged(f"it starts in bank {entry_bank}, which no Next has")
    cursor.what = "its loading screen"
    screens = _take_screens(cursor, screen_bits, later_screen)
    cursor.what = "its copper program"
    cursor.take(_COPPER_BYTES * bool(has_copper))
    banks = tuple(bank for bank, is_held in enumerate(bank_flags) if is_held)
    cursor.what = "its banks of RAM"
    cursor.take(len(banks) * BANK_BYTES)
    if bank_count != len(banks):
        warn(f"says that it has {bank_count} banks, and lists {len(banks)}.")
    return NextProgram(
        data=data,
        version=version,
        ram_k=1792 if needs_2_mb else 768,
        core_version="{}.{:02}.{:02}".format(*core),
        screens=screens,
        banks=banks,
        pc=pc,
        sp=sp,
        entry_bank=entry_bank,
        keeps_file_open=handle_address != 0,
        extra_bytes=cursor.remaining,
    )


def _take_screens(cursor: Cursor, bits: int, later_screen: int) -> tuple[str, ...]:
    screens = [screen for bit, screen in _SCREENS.items() if bits & bit]
    if bits & _LATER_SCREEN:
        if later_screen not in _LATER_SCREENS:
            raise damaged(f"its loading screen is of an unknown kind, {later_screen}")
        screens.append(_LATER_SCREENS[later_screen])
    has_palette = bits & _SCREENS_WITH_PALETTE and not bits & _NO_PALETTE
    cursor.take(_PALETTE_BYTES * bool(has_palette) + sum(size for _, size in screens))
    return tuple(name for name, _ in screens)
