"""Tells a file's format from its content. The extension only settles what content cannot."""

import re
from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from zxemu.formats.content import SCREEN_BYTES, SCREEN_SIZES, Content, Listing, ScreenDump
from zxemu.formats.faults import fault
from zxemu.formats.tape import zx8x
from zxemu.formats.tape.contents import Tape
from zxemu.formats.text import decoded, zx81_codes, zx81_tape_name

_DISKS = "is a disk image, and zxemu has no disk drives. Use a tape or snapshot of the program."
_OTHER_ARCHIVES = "is an archive that zxemu cannot unpack. Unpack it first; zip and gzip work."
_REFUSED_SIGNATURES = {
    (b"MV - CPC", b"EXTENDED", b"SINCLAIR", b"UDI!", b"FDI\0", b"RS-IDE"): _DISKS,
    (b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY"): _OTHER_ARCHIVES,
    (b"RZX!",): "is an RZX input recording, which zxemu cannot play. Use a tape or snapshot.",
    (b"ID3\2", b"ID3\3", b"ID3\4", b"fLaC", b"OggS"): "is compressed sound. Convert it to WAV.",
    (b"C64-TAPE",): "is a Commodore 64 tape, not a Sinclair one.",
    (b"version https://git-lfs",): "is a Git LFS pointer. Fetch the file that it stands for.",
}
DISK_SUFFIXES = (".dsk", ".trd", ".scl", ".mgt", ".img", ".fdi", ".udi", ".opd", ".d80", ".mdr")
_LISTING_ROW = re.compile(
    r"^(?:\ufeff)?[ \t]*+(?:[0-9]{1,4}[ \t]*+[A-Za-z]{2}|@\w+:|Var \w+\$?: (?:Num|Str))",
    re.MULTILINE,
)


class Format(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    matches: Callable[[bytes], bool]
    read: Callable[[bytes, str], Content]


def _format(name: str, *suffixes: str, signature: bytes = b"") -> Format:
    """A format whose module, imported when first needed, has `read_NAME` and perhaps `is_NAME`."""
    folder = "tape.files" if name in ("tzx", "pzx", "csw", "wav", "tap") else "snapshot"
    module = f"zxemu.formats.{folder}.{name}"

    def matches(data: bytes) -> bool:
        if signature:
            return data.startswith(signature)
        return bool(getattr(import_module(module), f"is_{name}")(data))

    def read(data: bytes, _: str) -> Content:
        if not data.startswith(signature):
            raise fault(f"is not a .{name} file: it does not start as one, nor as anything else.")
        content: Content = getattr(import_module(module), f"read_{name}")(data)
        return content

    return Format(name, (f".{name}", *suffixes), matches, read)


def _read_o(data: bytes, _: str) -> Tape:
    return Tape([zx8x.read_image(data, "zx80")], "zx80")


def _read_p(data: bytes, name: str) -> Tape:
    """The file has no name inside, so LOAD "NAME" finds it by the file's own."""
    codes = zx81_codes(PurePath(name).stem.strip())[:32]
    return Tape([zx8x.read_image(data, "zx81", codes and zx81_tape_name(codes))], "zx81")


def _read_p81(data: bytes, _: str) -> Tape:
    return Tape(zx8x.read_named_images(data), "zx81")


def _read_scr(data: bytes, _: str) -> ScreenDump:
    data = data[128:][:SCREEN_BYTES] if data.startswith(b"PLUS3DOS") else data
    if len(data) not in SCREEN_SIZES:
        raise fault(f"is not a screen: it has {len(data)} bytes, not {SCREEN_BYTES}.")
    black_on_white = b"\x38"
    return ScreenDump(data.ljust(SCREEN_BYTES, black_on_white))


def _is_listing(data: bytes) -> bool:
    start = data[:4096]
    text = decoded(start) if b"\0" in start[:4] else start.decode("utf-8", errors="replace")
    return bool(text and "\0" not in text and _LISTING_ROW.search(text.replace("\r", "\n")))


_SIGNED = (
    _format("tzx", ".tsx", signature=b"ZXTape!\x1a"),
    _format("pzx", signature=b"PZXT"),
    _format("csw", signature=b"Compressed Square Wave\x1a"),
    _format("wav", signature=b"RIFF"),
    _format("szx", ".zx-state", signature=b"ZXST"),
)
_UNSIGNED = (
    _format("tap", ".blk"),
    _format("zxstate"),
    _format("dck"),
    _format("z80"),
    _format("sna", ".snap", ".snapshot"),
    Format("o", (".o", ".80"), lambda data: zx8x.is_image(data, "zx80"), _read_o),
    Format("p", (".p", ".81"), lambda data: zx8x.is_image(data, "zx81"), _read_p),
    Format("p81", (".p81",), zx8x.is_named_image, _read_p81),
    Format("listing", (".bas", ".b80", ".b81", ".b82", ".txt"), _is_listing, Listing),
)
_SCREEN = Format("scr", (".scr",), lambda data: len(data) in SCREEN_SIZES, _read_scr)


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower().strip()


def format_named(name: str) -> Format | None:
    return next((f for f in (*_SIGNED, *_UNSIGNED, _SCREEN) if suffix_of(name) in f.suffixes), None)


def recognise(data: bytes, name: str) -> Format:
    if not data:
        raise fault("is empty.")
    for signatures, refusal in _REFUSED_SIGNATURES.items():
        if data.startswith(signatures):
            raise fault(refusal)
    named = format_named(name)
    for candidate in (*_SIGNED, *([named] if named else []), *_UNSIGNED):
        if candidate.matches(data):
            return candidate
    if suffix_of(name) in DISK_SUFFIXES:
        raise fault(_DISKS)
    if data[:200].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise fault("is a web page. Download the file itself, not the page that shows it.")
    if named:
        return named  # its reader repairs the file, or says what is wrong with it
    if len(data) == SCREEN_BYTES:
        return _SCREEN
    raise fault("is not a tape, snapshot, cartridge, screen or BASIC listing that zxemu knows.")
