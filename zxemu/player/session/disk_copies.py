"""The files in the save folder that hold disks as machines have written them."""

import hashlib
import itertools
import os
import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from zxemu.errors import FormatError, ZxError
from zxemu.files import read_file, write_file, write_new_file
from zxemu.formats.disk.contents import Disk, System
from zxemu.formats.reading import read
from zxemu.formats.writing import encode
from zxemu.player.session.save_folder import SaveFolder

_SUFFIXES = (".trd", ".dsk")
_DIGEST_DIGITS = 8
_COPY_NAME = re.compile(r".+\.(written-[0-9a-f]{8}|new-\d{8}-\d{6})\.(trd|dsk)")


class DiskCopy:
    """One disk's copy. It is a .dsk, or a .trd for as long as that can hold the disk."""

    def __init__(self, stem: Path) -> None:
        self._stem = stem

    @classmethod
    def of(cls, folder: SaveFolder, name: str, original: Disk) -> "DiskCopy":
        """The contents keep apart two that are called `Side A`, and the name two blank ones."""
        digest = hashlib.sha256()
        for _, track in sorted(original.tracks.items()):
            for sector in track.sectors:
                digest.update(b"".join((bytes(sector.id), *sector.readings)))
        tag = f".written-{digest.hexdigest()[:_DIGEST_DIGITS]}"
        return cls(folder.place_of(Path(name).stem, tag))

    @classmethod
    def of_new_disk(cls, folder: SaveFolder, title: str) -> "DiskCopy":
        return cls(folder.place_of(title, time.strftime(".new-%Y%m%d-%H%M%S")))

    @classmethod
    def at(cls, folder: SaveFolder, file: Path) -> "DiskCopy | None":
        """If that is the place of one."""
        is_in_folder = os.path.realpath(file.parent) == os.path.realpath(folder.path)
        is_copy = is_in_folder and _COPY_NAME.fullmatch(file.name)
        return cls(file.with_suffix("")) if is_copy else None

    def named(self, ending: str) -> Path:
        return self._stem.with_name(self._stem.name + ending)

    @property
    def file(self) -> Path | None:
        return next((file for file in map(self.named, _SUFFIXES) if os.path.exists(file)), None)

    def read(self, system: System) -> Disk:
        assert self.file
        if not isinstance(disk := read(self.file).content, Disk):
            raise FormatError(f"{self.file}: is not a disk.")
        return replace(disk, system=system)  # which a .dsk does not record

    @property
    def fingerprint(self) -> bytes:
        return fingerprint_of(read_file(file)) if (file := self.file) else b""

    def write(self, data: bytes, suffix: str) -> None:
        old, new = self.file, self.named(suffix)
        with suppress(OSError):  # writing will say why
            new.parent.mkdir(parents=True, exist_ok=True)
        write_file(new, data)
        if old and old != new:
            _remove(old)

    def back_up(self) -> Path:
        """Under a name that is never written again."""
        file = self.file
        assert file
        names = (self.named(f".earlier-{n}{file.suffix}") for n in itertools.count(1))
        return write_new_file(names, partial(write_file, data=read_file(file)))

    def retire(self) -> Path:
        """Leave only a backup."""
        backup = self.back_up()
        while file := self.file:
            _remove(file)
        return backup


def encoded(disk: Disk) -> tuple[bytes, str]:
    """As a copy holds it, and the suffix."""
    if disk.system == System.BETA:
        with suppress(FormatError):
            return encode(disk, "copy.trd"), ".trd"
    return encode(disk, "copy.dsk"), ".dsk"


def fingerprint_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def new_disks(folder: SaveFolder, title: str) -> list[Path]:
    """Those that were put in blank for this game, and written to. The latest is first."""
    start = folder.place_of(title, ".new-").name
    found = (file for file in folder.path.glob(f"{start}*") if DiskCopy.at(folder, file))
    return sorted(found, reverse=True)


def _remove(file: Path) -> None:
    try:
        file.unlink()
    except OSError as error:
        raise ZxError(f"{file}: cannot be removed: {error.strerror}.") from error
