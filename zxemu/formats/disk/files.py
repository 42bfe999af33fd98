"""The files on a disk, in terms that suit both filing systems."""

from typing import NamedTuple

from zxemu.formats.tape.header import Header


class DiskFile(NamedTuple):
    name: str  # safe to show
    data: bytes  # without what the filing system adds
    header: Header | None  # what SAVE would put on a tape; None unless BASIC can load it
    is_whole: bool = True  # False if part of it cannot be read, and is zeros here
    surplus_bytes: int = 0  # after its stated end and any padding, which only its own loader reads


class Catalogue(NamedTuple):
    files: tuple[DiskFile, ...]
    free_bytes: int
    label: str = ""
