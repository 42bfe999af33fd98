"""Names that say more than a path: a zip's member, `Horizons.zip/Side B.tzx`, or `a.bin@32768`."""

import os
from contextlib import suppress
from pathlib import Path

from zxemu.files import FilePath, is_regular_file, read_file
from zxemu.formats.faults import concerning
from zxemu.formats.symbols.numbers import parse_number

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


def split_address(file: FilePath) -> tuple[str, int | None]:
    """A raw binary's file and address. A file that is really called so is left whole."""
    whole = os.fspath(file)
    name, _, number = whole.rpartition("@")
    address = parse_number(number) if name and not os.path.exists(whole) else None
    return (whole, None) if address is None else (name, address)


def zip_of(file: FilePath) -> Path | None:
    """The zip file that this is, or that it names a member of."""
    path = Path(file)
    host = next((each for each in (path, *path.parents) if os.path.exists(each)), None)
    if host and is_regular_file(host):
        with suppress(OSError), host.open("rb") as stream:
            return host if stream.read(4) in ZIP_SIGNATURES else None
    return None


def is_member(file: FilePath) -> bool:
    """Whether the name goes through a zip file. That may lack the member."""
    return zip_of(file) not in (None, Path(file))


def host_file(file: FilePath) -> FilePath:
    """What is on the disk: a member's zip file, or else the file itself, less any address."""
    name, address = split_address(file)
    file = file if address is None else Path(name)
    return (zip_of(file) or file) if is_member(file) else file


def read_bytes(file: FilePath) -> bytes:
    """The bytes of a host file or of a member."""
    file, _ = split_address(file)
    archive = zip_of(file)
    if archive is None or archive == Path(file):
        return read_file(file)
    from zxemu.formats.archives import member_data

    with concerning(str(archive)):
        return member_data(read_file(archive), Path(file).relative_to(archive))


def loadable_members(file: FilePath, model: str | None = None) -> list[Path]:
    """The tapes, disks and other programs in a zip file, as names that work wherever a file does.

    `file` is the zip file or one of its members; for any other file the list is empty. The first
    is the one that opening the zip file on this model takes. A damaged zip raises FormatError.
    """
    if not (archive := zip_of(file)):
        return []
    from zxemu.formats.archives import loadable_names

    with concerning(str(archive)):
        return [archive / name for name in loadable_names(read_file(archive), model)]


def files_beside(file: FilePath) -> list[Path]:
    """All that is in the file's zip, or else in its folder. The nearest come first."""
    if not (archive := zip_of(file)):
        return files_in(Path(file).parent)
    from zxemu.formats.archives import member_names

    with concerning(str(archive)):
        members = [archive / name for name in member_names(read_file(archive))]
    return sorted(members, key=lambda member: (member.parent != Path(file).parent, member))


def files_in(folder: Path) -> list[Path]:
    """A folder's regular files, less any link that leads out of it."""
    with suppress(OSError):
        real_folder = os.path.realpath(folder)
        return sorted(
            file
            for file in folder.iterdir()
            if is_regular_file(file)
            and (not file.is_symlink() or file.resolve().parent == Path(real_folder))
        )
    return []
