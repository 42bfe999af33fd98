"""The .szx blocks of what is plugged in: joysticks, printer, add-ons, and what zxemu lacks."""

import struct
from collections.abc import Iterator

from zxemu.formats.binary import Cursor
from zxemu.formats.faults import warn
from zxemu.formats.snapshot import szx_beta
from zxemu.formats.snapshot.addons import AY, MOUSE, ULAPLUS, has_addon_ay, has_ay
from zxemu.formats.snapshot.contents import Snapshot, UlaPlusState
from zxemu.formats.snapshot.memory import is_sounding, warn_of_missing

NO_JOYSTICK = 8
_FULLER = 1
_STICKS = {  # for players 1 and 2
    "kempston": (0, NO_JOYSTICK),
    "cursor": (2, NO_JOYSTICK),
    "sinclair": (3, 4),
    "timex": (6, 7),
}
_KINDS = {code: kind for kind, codes in _STICKS.items() for code in codes if code != NO_JOYSTICK}
_KEMPSTON_FITTED = _PRINTER_FITTED = 1
_FULLER_BOX, _MELODIK = 1, 2  # the AY block's flags
_KEMPSTON_MOUSE = b"\2"  # 1 is an AMX mouse

# By block: the byte, and the bits in it, that say that the device is at work.
_MISSING = {
    b"IF1\0": (0, 4, "the Interface 1 ROM paged in"),
    b"PLSD": (0, 1, "the +D ROM paged in"),
    b"OPUS": (0, 1, "the Opus Discovery ROM paged in"),
    b"MFCE": (1, 1, "the Multiface ROM paged in"),
    b"USPE": (0, 1, "the Currah Microspeech ROM paged in"),
    b"DIDE": (0, 2, "the DivIDE ROM paged in"),
    b"DMMC": (0, 2, "the DivMMC ROM paged in"),
    b"SNET": (0, 1, "the Spectranet ROM paged in"),
}
_SKIPPED = {
    b"ROM\0": "a custom ROM",
    b"IF2R": "an Interface 2 cartridge",
    b"TAPE": "a tape",
    b"MDRV": "a Microdrive cartridge",
    **dict.fromkeys((b"DSK\0", b"PDSK", b"ODSK"), "a disk"),
}


def read_ay(body: Cursor, snapshot: Snapshot) -> None:
    flags, selected, registers = body.fields("BB16s")
    is_fitted = flags & (_FULLER_BOX | _MELODIK) or is_sounding(registers)
    if is_fitted and not has_ay(snapshot):
        snapshot.addons += (AY,)
    if has_ay(snapshot):
        snapshot.ay_selected, snapshot.ay_registers = selected, registers


def read_ulaplus(body: Cursor, snapshot: Snapshot) -> None:
    flags, selected, colours = body.fields("BB64s")
    port_ff = body.rest()[:1] or bytes(1)  # older files end without it
    snapshot.ulaplus = UlaPlusState(flags & 1, selected, colours, port_ff[0] & 0x3F)
    snapshot.addons += () if ULAPLUS in snapshot.addons else (ULAPLUS,)


def read_devices(chunks: dict[bytes, bytes], snapshot: Snapshot) -> None:
    snapshot.joystick = _joystick(chunks.get(b"JOY\0", b""), chunks.get(b"KEYB", b""))
    if printer := chunks.get(b"ZXPR"):
        snapshot.printer = bool(printer[0] & _PRINTER_FITTED)
    if chunks.get(b"AMXM", b"").startswith(_KEMPSTON_MOUSE):
        snapshot.addons += (MOUSE,)
    for tag, (offset, bits, what) in _MISSING.items():
        if any(byte & bits for byte in chunks.get(tag, b"")[offset : offset + 1]):
            warn_of_missing(what)
    for what in sorted({what for tag, what in _SKIPPED.items() if tag in chunks}):
        warn(f"skipped {what} that was saved with it.")


def _joystick(sticks: bytes, keyboard: bytes) -> str | None:
    """A file may name several. One on a port comes first, since keys can stand in for the rest."""
    codes = sticks[4:6] + keyboard[4:5]
    kinds = [_KINDS[code] for code in codes if code in _KINDS]
    if sticks and sticks[0] & _KEMPSTON_FITTED:
        kinds.append("kempston")
    if _FULLER in codes:
        warn_of_missing("a Fuller joystick")
    return min(kinds, key=lambda kind: kind not in ("kempston", "timex"), default=None)


def device_chunks(snapshot: Snapshot) -> Iterator[tuple[bytes, bytes]]:
    if kind := snapshot.joystick:
        yield b"JOY\0", struct.pack("<I2B", _KEMPSTON_FITTED * (kind == "kempston"), *_STICKS[kind])
    if snapshot.printer is not None:
        yield b"ZXPR", struct.pack("<H", _PRINTER_FITTED * snapshot.printer)
    if has_ay(snapshot):
        flags = _MELODIK * has_addon_ay(snapshot)
        yield b"AY\0\0", bytes([flags, snapshot.ay_selected]) + snapshot.ay_registers
    if saved := snapshot.ulaplus:
        fields = saved.mode & 1, saved.selected, saved.colours, saved.port_ff
        yield b"PLTT", struct.pack("BB64sB", *fields)
    if snapshot.beta:
        yield b"B128", szx_beta.interface_block(snapshot.beta)
    if MOUSE in snapshot.addons:
        yield b"AMXM", _KEMPSTON_MOUSE + bytes(6)  # the rest is an AMX mouse's
