"""F7: the tape's blocks, and what else can go in the deck."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from zxemu.formats.content import ZipRank
from zxemu.formats.recognising import format_named
from zxemu.player.menus.menu import Menu, Row, Show
from zxemu.player.menus.programs import file_menu, folder_of, other_sides, others_in_zip
from zxemu.player.messages import Messages
from zxemu.player.session.session import Session


class TapeMenu(Menu):
    """The machine runs on behind it, so that loading can be watched."""

    def __init__(
        self, session: Session, messages: Messages, show: Show, other_media: Callable[[], list[Row]]
    ) -> None:
        hint = "Enter winds to a block. A dropped file is inserted, with no reset. Esc closes."
        super().__init__("Tape", self._rows, hint, pauses=False)
        self._session = session
        self._messages = messages
        self._show = show
        self._other_media = other_media
        file = session.machine.tape.file
        self._offers = [(each, "in the same zip") for each in others_in_zip(file) if _is_tape(each)]
        self._offers += [(each, "other side") for each in other_sides(file)]

    def progress(self) -> float | None:
        return round(self._session.machine.tape.progress, 3)

    def insert(self, file: Path) -> None:
        self._session.machine.tape.insert(file)
        self._messages.say(f"Inserted {file.name}")
        self._show(TapeMenu(self._session, self._messages, self._show, self._other_media))

    def _rows(self) -> list[Row]:
        tape = self._session.machine.tape
        rows = []
        if tape.blocks:
            rows += [
                self._button("Stop", tape.stop, "Tape stopped")
                if tape.playing
                else self._button("Play", tape.play, "Tape playing"),
                self._button("Rewind", tape.rewind, "Tape rewound"),
                self._button("Eject", tape.eject, "Tape ejected"),
            ]
        rows += [
            self._button(
                f"Wind to {title}",
                partial(tape.go_to, block),
                f"Wound to {title}",
                "the tape's menu",
            )
            for title, block in ((entry.title, entry.block) for entry in tape.menu)
        ]
        saved = self._session.keepsakes.saved_tapes[-3:]
        offers = self._offers + [(file, "saved just now") for file in saved]
        rows += [
            Row(f"Insert {file.name}", partial(self.insert, file), why) for file, why in offers
        ]
        rows.append(Row("Insert a tape…", self._browse))
        rows += self._other_media()
        for index, block in enumerate(tape.blocks):
            place = ("playing" if tape.playing else "next") if index == tape.block else ""
            wind = partial(tape.go_to, index)
            rows.append(
                self._button(f"{index:>3}   {block}", wind, f"Wound to block {index}", place)
            )
        return rows

    def _button(self, label: str, work: Callable[[], object], done: str, detail: str = "") -> Row:
        def choose() -> None:
            work()
            self._messages.say(done)

        return Row(label, choose, detail, closes=False)

    def _browse(self) -> None:
        file = self._session.machine.tape.file
        self._show(file_menu(folder_of(file), self.insert, self._show))


def _is_tape(file: Path) -> bool:
    named = format_named(file.name)
    return named is not None and named.kind.zip_rank == ZipRank.TAPE
