"""Takes the program out of a zip or gzip file. Nothing is ever written to disk."""

import gzip
import io
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath, PurePosixPath

from zxemu.errors import FormatError
from zxemu.files import MAX_FILE_BYTES, read_up_to
from zxemu.formats.content import ZipRank
from zxemu.formats.faults import damaged, fault
from zxemu.formats.recognising import REFUSED_DISK_SUFFIXES, format_named, recognise, suffix_of
from zxemu.formats.registry import FORMATS, AnyFormat
from zxemu.formats.text import one_line, printable
from zxemu.models import NEXT, Model, find_model

_MAX_MEMBERS = 10_000
_MAX_NAMED_MEMBERS = 6
_UNPACKING_ERRORS = (
    zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError, ValueError, OverflowError,
    NotImplementedError,
)  # fmt: skip
_ENCRYPTED = 0x41

_Place = tuple[ZipRank, int]  # the rank of a kind of file, and the order of its format

_CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|(read[ _-]?me|licen[cs]e|file_id)[^/]*$)", re.I)
_SIDE = re.compile(r"(?:side|tape|part|cara|lado)[ _-]*(\d{1,3}|[a-d](?![a-z]))", re.I)
_MODEL_TAGS = {
    "128k": r"(?<!\d)128(?!\d)|(\+|plus)[23](?!\d)",
    "48k": r"(?<!\d)48(?!\d)",
    "16k": r"(?<!\d)16k",
    "ts2068": r"2068",
    "tc2048": r"tc.?2048",
    "zx80": r"zx.?80|\.(o|80)$",
    "zx81": r"zx.?81|\.(p|81|p81)$",
}


def unpack(data: bytes, name: str, model: str | None) -> tuple[bytes, str, list[str]]:
    """The program's bytes, its name, and remarks on how it was chosen."""
    spec = find_model(model) if model else None
    if data.startswith(b"PK"):
        return _unzip(data, spec)
    with _unpacking(), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        inner = re.sub(r"\.gz(ip)?$", "", PurePath(name).name, flags=re.I)
        return _within_limit(read_up_to(stream, MAX_FILE_BYTES + 1)), inner, []


def loadable_names(data: bytes, model: str | None) -> list[PurePath]:
    """Of a zip file's members, best first."""
    with _opened(data) as archive:
        ranks = _ranked(archive, find_model(model) if model else None)
    return [_name_of(m) for m in ranks if suffix_of(m.filename) not in REFUSED_DISK_SUFFIXES]


def member_names(data: bytes) -> list[PurePath]:
    with _opened(data) as archive:
        return [_name_of(member) for member in _uncluttered(archive)]


def member_data(data: bytes, name: PurePath) -> bytes:
    """Case counts only between members that differ in nothing else."""
    with _opened(data) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        alike = [m for m in members if str(_name_of(m)).casefold() == str(name).casefold()]
        if not alike:
            held = _some_of([member.filename for member in _uncluttered(archive)]) or "nothing"
            raise fault(f"has no {one_line(name.as_posix())} in it. It holds {held}.")
        return _read(archive, min(alike, key=lambda member: _name_of(member) != name))


def members_beside(data: bytes, name: PurePath) -> dict[str, bytes]:
    """All in and below that member's folder, by their paths from it. A bare name will do."""
    with _opened(data) as archive:
        members = {_name_of(member): member for member in _uncluttered(archive)}
        alike = (each for each in members if each.name == name.name)
        folder = (name if name in members else next(alike, name)).parent
        beside = {path: member for path, member in members.items() if folder in path.parents}
        _check_size(sum(member.file_size for member in beside.values()))
        return {
            path.relative_to(folder).as_posix(): _read(archive, member)
            for path, member in beside.items()
        }


def _name_of(member: zipfile.ZipInfo) -> PurePath:
    """Never absolute, so that it can follow the zip file's own name."""
    name = PurePath(member.filename)
    return name.relative_to(name.anchor)


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except _UNPACKING_ERRORS as error:
        raise damaged("it cannot be unpacked") from error


@contextmanager
def _opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    if data.count(b"PK\1\2") > _MAX_MEMBERS:
        raise fault(f"holds more than the limit of {_MAX_MEMBERS:,} files. Unpack it first.")
    with _unpacking(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        yield archive


def _within_limit(data: bytes) -> bytes:
    _check_size(len(data))
    return data


def _check_size(size_bytes: int) -> None:
    if size_bytes > MAX_FILE_BYTES:
        limit = f"the limit of {MAX_FILE_BYTES >> 20} MiB"
        raise fault(f"unpacks to more than {limit}. If it is a long WAV, unpack it first.")


def _unzip(data: bytes, model: Model | None) -> tuple[bytes, str, list[str]]:
    with _opened(data) as archive:
        if not (ranks := _ranked(archive, model)):
            raise fault("is a zip file with no tape, disk, snapshot or listing in it.")
        best, *others = ranks
        rivals = [m.filename for m in others if _are_rivals(ranks[best], ranks[m])]
        name = printable(PurePosixPath(best.filename).name)
        return _read(archive, best), name, [_note(best, rivals)]


def _are_rivals(best: ZipRank, other: ZipRank) -> bool:
    return other < ZipRank.LISTING or (best == other and best in (ZipRank.DISK, ZipRank.REPLAY))


def _uncluttered(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [m for m in archive.infolist() if m.file_size and not _CLUTTER.search(m.filename)]


def _ranked(archive: zipfile.ZipFile, model: Model | None) -> dict[zipfile.ZipInfo, ZipRank]:
    """The members of a kind that is known, best first."""
    members = _uncluttered(archive)
    places = {m: place for m in members if (place := _place_by_name(m.filename))}
    if all(rank >= ZipRank.ARCHIVE for rank, _ in places.values()):
        places |= _places_by_content(archive, [m for m in members if m not in places])
    ranked = sorted(places, key=lambda member: _merit(member.filename, places[member], model))
    return {member: places[member][0] for member in ranked}


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    _check_size(member.file_size)
    # zipfile puts no bound on what one read of the other methods unpacks to.
    is_usual = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if member.flag_bits & _ENCRYPTED or not is_usual:
        raise fault("has a password, or an unusual kind of compression. Unpack it first.")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _place_of(found: AnyFormat) -> _Place:
    return found.kind.zip_rank, found.zip_order


def _place_by_name(name: str) -> _Place | None:
    suffix, named = suffix_of(name), format_named(name)
    if suffix in (".zip", ".gz"):
        return ZipRank.ARCHIVE, 0
    if suffix in REFUSED_DISK_SUFFIXES:
        return ZipRank.DISK, len(FORMATS)
    return _place_of(named) if named and suffix != ".txt" else None


def _places_by_content(
    archive: zipfile.ZipFile, members: list[zipfile.ZipInfo]
) -> dict[zipfile.ZipInfo, _Place]:
    _check_size(sum(member.file_size for member in members))
    places = {}
    for member in members:
        data = _read(archive, member)
        try:
            places[member] = _place_of(recognise(data, ""))
        except FormatError:
            continue  # a manual or a picture
    return places


def _merit(name: str, place: _Place, model: Model | None) -> tuple[object, ...]:
    """Lower is better: the kind of file, its fit to the model, its side, its format, its name."""
    tags = {tag for tag, pattern in _MODEL_TAGS.items() if re.search(pattern, name, re.I)}
    if model is None:
        misfit = 2 * (bool(tags) and "48k" not in tags)
    elif ("128k" if model.ram_k == 128 else model.standard_name) in tags:
        misfit = 0
    else:
        misfit = 2 - (not tags) + (bool(tags) and "48k" not in tags)
    sides = [int(n) if n.isdigit() else ord(n.lower()) - 96 for n in _SIDE.findall(name)]
    natural = re.sub(r"\d+", lambda digits: digits[0].zfill(8), name.casefold())
    rank, preference = place
    if rank == ZipRank.NEXT_PROGRAM and model and model.family == NEXT:
        rank, misfit = ZipRank.TAPE, -1  # before a tape for older machines
    return rank, misfit, sides or [1], preference, PurePosixPath(natural).with_suffix("").parts


def _note(chosen: zipfile.ZipInfo, rivals: list[str]) -> str:
    note = f"Took {one_line(chosen.filename)} from the zip file."
    return f"{note} It also holds {_some_of(rivals)}." if rivals else note


def _some_of(names: list[str]) -> str:
    shown = [one_line(name) for name in names[:_MAX_NAMED_MEMBERS]]
    more = f" and {len(names) - len(shown)} more" if len(names) > len(shown) else ""
    return ", ".join(shown) + more
