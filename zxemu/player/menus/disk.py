"""F7 on a machine with a disk: what else can go in the drive, and what is on the disk."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from zxemu.errors import ZxError
from zxemu.formats.content import DISK
from zxemu.formats.recognising import format_named
from zxemu.player.menus.menu import Menu, Row, Show
from zxemu.player.menus.programs import (
    file_menu,
    folder_of,
    is_archive,
    list_folder,
    other_sides,
    others_in_zip,
)
from zxemu.player.session.disk_copies import new_disks
from zxemu.player.session.session import Session


class DiskMenu(Menu):
    def __init__(self, session: Session, show: Show, other_media: Callable[[], list[Row]]) -> None:
        sleeve = session.game.sleeve
        hint = "A disk that is chosen or dropped goes in with no reset. Esc closes."
        super().__init__(f"Disk: {sleeve.name if sleeve else 'none'}", self._rows, hint)
        self._session = session
        self._show = show
        self._other_media = other_media
        inserted = sleeve.original if sleeve else None
        self._near = inserted or session.game.source.file
        self._has_programs = bool(session.disks.programs())
        self._has_original = bool(
            sleeve and sleeve.original and (sleeve.copy.file or session.machine.disk.written)
        )
        offers = dict.fromkeys(others_in_zip(self._near), "in the same zip")
        offers |= dict.fromkeys(other_sides(self._near), "other side")
        if self._near and not inserted:
            offers[self._near] = "the game's"
        offers |= dict.fromkeys(new_disks(session.folder, session.game.title), "was blank")
        self._offers = {file: why for file, why in offers.items() if _is_disk(file)}
        beside = list_folder(self._near.parent) if self._near else []
        self._beside = [f for f in beside if _is_disk(f) and f not in offers and f != inserted]

    def _rows(self) -> list[Row]:
        session, disks = self._session, self._session.disks
        rows = [self._offer(file, why) for file, why in self._offers.items()]
        rows += [
            Row("Insert a disk…", self._browse),
            Row("Insert a blank disk", disks.insert_blank, "formatted"),
        ]
        if session.game.sleeve:
            tab = "on" if session.machine.disk.protected else "off"
            rows += [
                Row("Eject", disks.eject),
                Row("Write protection", self._slide_tab, tab, self._slide_tab, closes=False),
                Row("Reset, and start this disk", session.start_disk),
            ]
        if self._has_programs:
            rows.append(Row("Run a program…", lambda: self._show(program_choice(session))))
        if self._has_original:
            aside = "the written copy is set aside"
            rows.append(Row("Go back to the untouched original", disks.restore_original, aside))
        beside = [self._offer(file, "in the same folder") for file in self._beside]
        return [*rows, *self._other_media(), *beside]

    def _offer(self, file: Path, why: str) -> Row:
        return Row(f"Insert {file.name}", partial(self._session.disks.insert, file), why)

    def _browse(self) -> None:
        self._show(file_menu(folder_of(self._near), self._session.disks.insert, self._show))

    def _slide_tab(self, _steps: int = 1) -> None:
        self._session.machine.disk.protected ^= True


def program_choice(session: Session) -> Menu:
    names = session.disks.programs()
    rows = [Row(name.rstrip(), partial(session.start_disk, name)) for name in names]
    return Menu("Run a program from the disk", lambda: rows)


def swap_or_start(session: Session, file: Path) -> Menu | None:
    """What to do with a dropped file, if it is a disk that the machine can take."""
    if not session.machine.disk.fitted or not (_is_disk(file) or is_archive(file)):
        return None
    with suppress(ZxError):  # opening it will say what is wrong
        session.disks.read(file)
        rows = [
            Row("Put it in the drive", partial(session.disks.insert, file), "with no reset"),
            Row("Start it", partial(session.open, file), "on a machine of its own"),
        ]
        return Menu(file.name, lambda: rows)
    return None


def _is_disk(file: Path) -> bool:
    named = format_named(file.name)
    return named is not None and named.kind == DISK
