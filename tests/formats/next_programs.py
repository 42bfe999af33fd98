"""Our own .nex files, laid out as the format's description says."""

_SCREEN_BYTES = {0x01: 49152, 0x02: 6912, 0x04: 12288, 0x08: 12288, 0x10: 12288}
_BANK_ORDER = (5, 2, 0, 1, 3, 4, *range(6, 112))


def nex(banks, *, version="1.2", pc=0x8000, screens=0, later_screen=0, handle=0, extra=b""):
    header = bytearray(f"NextV{version}".encode().ljust(512, b"\0"))
    header[8:11] = max(banks, default=0) >= 48, len(banks), screens
    header[12:16] = b"\xf0\xbf" + pc.to_bytes(2, "little")
    for bank in banks:
        header[18 + bank] = 1
    header[135:138] = 3, 1, 5
    header[140:142], header[152] = handle.to_bytes(2, "little"), later_screen
    size = sum(size for bit, size in _SCREEN_BYTES.items() if screens & bit)
    size += 512 * bool(screens & 0x45 and screens < 0x80) + 81920 * (later_screen in (1, 2))
    held = (banks[bank].ljust(0x4000, b"\0") for bank in _BANK_ORDER if bank in banks)
    return bytes(header) + bytes(size) + b"".join(held) + extra
