"""Tells a file's format from its content. The extension only settles what content cannot."""

from pathlib import PurePath

from zxemu.formats.faults import fault
from zxemu.formats.registry import FORMATS, KINDS, AnyFormat

_DISKS = "is a kind of disk image that zxemu cannot read. Use a .dsk, .trd or .scl, or a tape."
_OTHER_ARCHIVES = "is an archive that zxemu cannot unpack. Unpack it first; zip and gzip work."
_REFUSED_SIGNATURES = {
    (b"UDI!", b"FDI\0", b"RS-IDE"): _DISKS,
    (b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"BZh91AY"): _OTHER_ARCHIVES,
    (b"ID3\2", b"ID3\3", b"ID3\4", b"fLaC", b"OggS"): "is compressed sound. Convert it to WAV.",
    (b"C64-TAPE",): "is a Commodore 64 tape, not a Sinclair one.",
    (b"version https://git-lfs",): "is a Git LFS pointer. Fetch the file that it stands for.",
}
REFUSED_DISK_SUFFIXES = (".mgt", ".img", ".fdi", ".udi", ".opd", ".d80", ".mdr")


def suffix_of(name: str) -> str:
    return PurePath(name).suffix.lower().strip()


def format_named(name: str) -> AnyFormat | None:
    suffix = suffix_of(name)
    return next((f for f in FORMATS if suffix in (*f.suffixes, *f.rare_suffixes)), None)


def recognise(data: bytes, name: str) -> AnyFormat:
    if not data:
        raise fault("is empty.")
    for signatures, refusal in _REFUSED_SIGNATURES.items():
        if data.startswith(signatures):
            raise fault(refusal)
    named = format_named(name)
    signed = [f for f in FORMATS if f.signature]
    unsigned = [f for f in FORMATS if not f.signature and not f.usual_size_bytes]
    for candidate in (*signed, *([named] if named else []), *unsigned):
        if candidate.matches(data):
            return candidate
    if suffix_of(name) in REFUSED_DISK_SUFFIXES:
        raise fault(_DISKS)
    if data[:200].lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise fault("is a web page. Download the file itself, not the page that shows it.")
    if named:
        return named  # its reader repairs the file, or says what is wrong with it
    if guess := next((f for f in FORMATS if f.usual_size_bytes == len(data)), None):
        return guess
    if suffix_of(name) == ".bin":
        raise fault(f"needs its address, if it is a raw binary: {PurePath(name).name}@32768.")
    *others, last = (kind.name for kind in KINDS)
    raise fault(f"is not a {', '.join(others)} or {last} that zxemu knows.")
