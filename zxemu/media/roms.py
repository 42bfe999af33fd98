"""Finding, fetching and importing the ROM images of a model."""

import hashlib
import os
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

from zxemu.errors import FormatError, MissingRom, ZxError, ZxWarning
from zxemu.files import FilePath, is_regular_file, read_file
from zxemu.formats.snapshot.contents import RomName
from zxemu.media.catalogue import ROMS
from zxemu.media.download import DownloadFailed, download
from zxemu.media.places import rom_folders, skoolkit_rom_folder
from zxemu.media.scan import FoundRom, could_hold_roms, scan
from zxemu.media.store import read_if_genuine, store, stored_path
from zxemu.models import BETA, TR_DOS_ROM, Model

_ON_A_NEXTS_CARD = "machines/next"


def load_roms(
    model: Model, rom: FilePath | bytes | None = None, addons: Collection[str] = ()
) -> bytes:
    """The model's ROM images, joined in paging order. A Beta 128's comes last.

    `rom` is the user's own firmware, as a file or as bytes, or a folder to search first.
    """
    adds_beta = BETA in addons and model.takes_beta
    if isinstance(rom, bytes | bytearray | memoryview):
        return _check_size(bytes(rom), model, "The ROM image", adds_beta)
    if rom is not None and not os.path.isdir(rom):
        return _check_size(read_file(rom), model, f"{rom}:", adds_beta)
    folder = None if rom is None else Path(rom)
    names = model.roms + (TR_DOS_ROM,) * adds_beta
    return b"".join(_find_or_download(name, model, folder) for name in names)


def without_addon_rom(model: Model, image: bytes) -> bytes:
    return image[: _size_bytes(model.roms)] if model.takes_beta else image


def tr_dos_rom(model: Model, image: bytes) -> bytes:
    """The end of the joined images, or the catalogue's if they are the machine's alone."""
    if model.has_beta or image != without_addon_rom(model, image):
        return image[-ROMS[TR_DOS_ROM].size_bytes :]
    return _find_or_download(TR_DOS_ROM, model, None)


def _size_bytes(names: tuple[str, ...]) -> int:
    return sum(ROMS[name].size_bytes for name in names)


def is_own_rom(rom: FilePath | bytes | None) -> bool:
    """Rather than nothing, or a folder to search."""
    return isinstance(rom, bytes | bytearray | memoryview) or not (
        rom is None or os.path.isdir(rom)
    )


def name_roms(model: Model, image: bytes) -> tuple[RomName, ...]:
    """Each chip's hash, for a state file."""
    has_addon_rom = image != without_addon_rom(model, image)
    sizes = [ROMS[name].size_bytes for name in model.roms + (TR_DOS_ROM,) * has_addon_rom]
    names, start = [], 0
    for size in sizes if sum(sizes) == len(image) else [len(image)]:
        names.append(RomName(hashlib.sha256(image[start : start + size]).hexdigest(), size))
        start += size
    return tuple(names)


def find_named_roms(
    names: tuple[RomName, ...], model: Model, state_name: str, folder: Path | None
) -> bytes:
    """What `name_roms` named: from the catalogue, or from any file in `folder` or a ROM folder."""
    catalogue = {pinned.sha256: name for name, pinned in ROMS.items()}
    folders = [each for each in (folder, *rom_folders()) if each]
    parts = []
    for rom in names:
        if rom.sha256 in catalogue:
            parts.append(_find_or_download(catalogue[rom.sha256], model, folder))
        elif found := next(_images_with_hash(rom, folders), None):
            parts.append(found)
        else:
            raise MissingRom(
                f"{state_name}: was saved with a ROM of {rom.size_bytes} bytes whose SHA-256 is "
                f"{rom.sha256}. Give it with --rom, or put it beside that file."
            )
    return _check_size(b"".join(parts), model, f"{state_name}: names a ROM that", model.takes_beta)


def _images_with_hash(rom: RomName, folders: list[Path]) -> Iterator[bytes]:
    """A file may hold several chips' images, joined."""
    for folder in filter(os.path.isdir, folders):
        with suppress(OSError):
            files = sorted(folder.iterdir())
            for file in filter(is_regular_file, files):
                with suppress(OSError, FormatError):
                    if could_hold_roms(file.stat().st_size):
                        data = read_file(file)
                        starts = range(0, len(data), rom.size_bytes)
                        images = (data[start : start + rom.size_bytes] for start in starts)
                        yield from (
                            i for i in images if hashlib.sha256(i).hexdigest() == rom.sha256
                        )


def find_rom(name: str, first_folder: Path | None = None) -> FoundRom | None:
    """A catalogue ROM that is already on this computer."""
    folders, file_name = _folders_for(name, first_folder), Path(ROMS[name].media_name).name
    for folder in folders:
        for path in (folder / file_name, folder / _ON_A_NEXTS_CARD / file_name):
            if data := read_if_genuine(path, ROMS[name]):
                return FoundRom(name, data, str(path))
    scanned = (found for folder in folders if os.path.isdir(folder) for found in scan(folder))
    return next((found for found in scanned if found.name == name), None)


def fetch_rom(name: str, model: Model) -> Path:
    """Download a catalogue ROM into the media folder."""
    return store(ROMS[name], _download(name, model, None))


def _check_size(image: bytes, model: Model, subject: str, adds_beta: bool) -> bytes:
    sizes = [_size_bytes(model.roms)] + [_size_bytes((*model.roms, TR_DOS_ROM))] * adds_beta
    sizes += [ROMS[name].size_bytes for name in model.upgrade_roms]
    if len(image) not in sizes:
        parts = f" ({', '.join(model.roms)}, joined in that order)" if len(model.roms) > 1 else ""
        raise FormatError(
            f"{subject} is {len(image)} bytes long, but the {model.title} takes a ROM of "
            f"{' or '.join(map(str, sizes))} bytes{parts}. Check the file and the model."
        )
    return image


def _folders_for(name: str, first_folder: Path | None) -> list[Path]:
    shipped = skoolkit_rom_folder() if ROMS[name].source is None else None
    return [folder for folder in (first_folder, shipped, *rom_folders()) if folder]


def _find_or_download(name: str, model: Model, first_folder: Path | None) -> bytes:
    if found := find_rom(name, first_folder):
        return found.data
    data = _download(name, model, first_folder)
    try:
        store(ROMS[name], data)
    except ZxError as error:
        warnings.warn(f"The downloaded ROM was not kept: {error}", ZxWarning, 2)
    return data


def _download(name: str, model: Model, first_folder: Path | None) -> bytes:
    try:
        return download(ROMS[name])
    except DownloadFailed as failure:
        raise MissingRom(_explain_missing(name, model, first_folder, failure)) from failure


def _explain_missing(
    name: str, model: Model, first_folder: Path | None, failure: DownloadFailed
) -> str:
    file_name = stored_path(ROMS[name]).name
    lines = [f"The {model.title} needs the ROM {file_name}, which is in none of these places:"]
    for folder in _folders_for(name, first_folder):
        is_impostor = os.path.exists(folder / file_name)
        lines.append(f"  {folder}" + (f" (its {file_name} has the wrong SHA-256)" * is_impostor))
    fetched_model = f" {model.name}" if name in model.roms + model.upgrade_roms else ""
    get_it = (
        f"`zxemu roms fetch{fetched_model}` while online"
        if ROMS[name].source
        else "`pip install --force-reinstall skoolkit`"
    )
    lines.append(f"It was not downloaded: {failure}.")
    lines.append(f"Run {get_it}, or `zxemu roms import PATH` on a folder or zip that holds it.")
    return "\n".join(lines)
