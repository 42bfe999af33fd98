"""F6: recent files, the catalogue and the folders."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from zxemu.errors import FormatError
from zxemu.formats.members import is_member, loadable_members
from zxemu.formats.recognising import format_named
from zxemu.media import PROGRAMS
from zxemu.player.menus.menu import Menu, Row, Show
from zxemu.player.session.remembered import recent_files
from zxemu.player.session.session import Session
from zxemu.player.session.source import on_disk

_ARCHIVE_SUFFIXES = (".zip", ".gz")


def program_menu(session: Session, show: Show, *, pauses: bool = True) -> Menu:
    source = session.game.source
    folder = folder_of(None if source.program else source.file)

    def browse() -> None:
        show(file_menu(folder, session.open, show))

    opener = Row(
        "Open a file…", browse, f"in {folder.absolute().name[:30]}, or drop one on the window"
    )
    recent = [
        Row(file.name, partial(session.open, file), f"recent, in {file.parent.name[:30]}")
        for file in recent_files()
        if on_disk(file)
    ]
    catalogue = [
        Row(program.title, partial(session.open, program.name), program.credit)
        for program in PROGRAMS
    ]
    zipped = [
        Row(member.name, partial(session.open, member), "in the same zip")
        for member in others_in_zip(source.file, session.model.name)
    ]
    rows = [opener, *zipped, *recent, *catalogue] if recent else [*catalogue, *zipped, opener]
    rows.append(Row(f"Stay on the {session.model.title}", lambda: None, "F1 shows its keyboard"))
    return Menu("Choose a program", lambda: rows, pauses=pauses)


def others_in_zip(file: Path | None, model: str | None = None) -> list[Path]:
    """The other sides and games of the zip that this is, or is in."""
    with suppress(FormatError):
        members = loadable_members(file, model) if file else []
        return [member for member in members if member != file] if len(members) > 1 else []
    return []


def folder_of(file: Path | None) -> Path:
    """Where browsing starts: beside this file, or else beside the last that was opened."""
    places = (on_disk(each) for each in (file, *recent_files()) if each)
    return next((place.parent for place in places if place), Path())


def file_menu(folder: Path, choose: Callable[[Path], object], show: Show) -> Menu:
    def enter(other: Path) -> None:
        show(file_menu(other, choose, show))

    def pick(file: Path) -> None:
        if not is_member(file) and others_in_zip(file):
            enter(file)
        else:
            choose(file)

    folder = Path(os.path.realpath(folder))
    entries = others_in_zip(folder) or list_folder(folder)
    rows = [Row("..", partial(enter, folder.parent), "up one folder")]
    rows += [Row(f"{e.name}/", partial(enter, e)) for e in entries if os.path.isdir(e)]
    files = [e for e in entries if _is_readable_kind(e) and not os.path.isdir(e)]
    rows += [Row(str(file.relative_to(folder)), partial(pick, file)) for file in files]
    return Menu(
        str(folder), lambda: rows, "Arrows and Enter, or click. A letter jumps. Esc closes."
    )


def _is_readable_kind(file: Path) -> bool:
    return bool(format_named(file.name)) or is_archive(file)


def is_archive(file: Path) -> bool:
    return file.suffix.lower() in _ARCHIVE_SUFFIXES


def list_folder(folder: Path) -> list[Path]:
    with suppress(OSError):
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
        return sorted(entries, key=lambda entry: entry.name.lower())
    return []


def other_sides(file: Path | None) -> list[Path]:
    """Files beside this one whose names differ from its name by a letter or digit."""
    if not file:
        return []
    alike = [entry for entry in list_folder(file.parent) if entry.suffix == file.suffix]
    return [
        other
        for other in alike
        if len(other.name) == len(file.name)
        and sum(a != b for a, b in zip(other.name, file.name, strict=True)) == 1
    ][:3]
