"""The menus: programs, files, models, the tape and the settings."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from zxemu.formats.recognising import format_named
from zxemu.media import PROGRAMS
from zxemu.models import MODELS
from zxemu.player.menus.menu import Menu, Row
from zxemu.player.messages import Messages
from zxemu.player.output.overlay import Overlay
from zxemu.player.session.session import Session
from zxemu.player.settings import Settings, choices_of, label_of

_ARCHIVE_SUFFIXES = (".zip", ".gz")
_SETTINGS_SHOWN = (
    "keyboard", "arrows_as_joystick", "joystick", "joystick_port", "volume", "muted", "border",
    "scaling", "fullscreen", "scanlines", "steady_picture", "hurry_tapes",
)  # fmt: skip
_VOLUME_STEP = 10

Show = Callable[[Overlay], None]


def program_menu(session: Session, show: Show, *, pauses: bool = True) -> Menu:
    def browse() -> None:
        show(file_menu(Path(), session.open, show))

    rows = [
        Row(program.title, partial(session.open, program.name), program.credit)
        for program in PROGRAMS
    ]
    rows.append(Row("Open a file…", browse, "or drop one on the window"))
    rows.append(Row(f"Stay on the {session.model.title}", lambda: None, "F1 shows its keyboard"))
    return Menu("Choose a program", lambda: rows, pauses=pauses)


def file_menu(folder: Path, choose: Callable[[Path], object], show: Show) -> Menu:
    def enter(other: Path) -> None:
        show(file_menu(other, choose, show))

    folder = Path(os.path.realpath(folder))
    entries = _list_folder(folder)
    rows = [Row("..", partial(enter, folder.parent), "up one folder")]
    rows += [Row(f"{e.name}/", partial(enter, e)) for e in entries if os.path.isdir(e)]
    files = [e for e in entries if _is_readable_kind(e) and not os.path.isdir(e)]
    rows += [Row(file.name, partial(choose, file)) for file in files]
    return Menu(
        str(folder), lambda: rows, "Arrows and Enter, or click. A letter jumps. Esc closes."
    )


def _is_readable_kind(file: Path) -> bool:
    return bool(format_named(file.name)) or file.suffix.lower() in _ARCHIVE_SUFFIXES


def _list_folder(folder: Path) -> list[Path]:
    with suppress(OSError):
        entries = [entry for entry in folder.iterdir() if not entry.name.startswith(".")]
        return sorted(entries, key=lambda entry: entry.name.lower())
    return []


def model_menu(session: Session) -> Menu:
    running = session.model.name
    rows = [
        Row(model.title, partial(session.change_model, name), "running" * (name == running))
        for name, model in MODELS.items()
    ]
    return Menu("Switch on another model", lambda: rows)


class TapeMenu(Menu):
    """The machine runs on behind it, so that loading can be watched."""

    def __init__(self, session: Session, messages: Messages, show: Show) -> None:
        hint = "Enter winds to a block. A dropped file is inserted, with no reset. Esc closes."
        super().__init__("Tape", self._rows, hint, pauses=False)
        self._session = session
        self._messages = messages
        self._show = show

    def progress(self) -> float | None:
        return round(self._session.machine.tape.progress, 3)

    def insert(self, file: Path) -> None:
        self._session.machine.tape.insert(file)
        self._messages.say(f"Inserted {file.name}")
        self._show(TapeMenu(self._session, self._messages, self._show))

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
        offers = [(file, "other side") for file in other_sides(tape.file)]
        offers += [(file, "saved just now") for file in self._session.saved_tapes[-3:]]
        rows += [
            Row(f"Insert {file.name}", partial(self.insert, file), why) for file, why in offers
        ]
        rows.append(Row("Insert a tape…", self._browse))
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
        self._show(file_menu(file.parent if file else Path(), self.insert, self._show))


def other_sides(file: Path | None) -> list[Path]:
    """Tapes beside this one whose names differ from its name by a letter or digit."""
    if not file:
        return []
    tapes = [entry for entry in _list_folder(file.parent) if entry.suffix == file.suffix]
    return [
        tape
        for tape in tapes
        if len(tape.name) == len(file.name)
        and sum(a != b for a, b in zip(tape.name, file.name, strict=True)) == 1
    ][:3]


def settings_menu(settings: Settings, change: Callable[[str, object], None]) -> Menu:
    def row(name: str) -> Row:
        def adjust(steps: int) -> None:
            change(name, next_value(settings, name, steps))

        return Row(label_of(name), partial(adjust, 1), show_value(settings, name), adjust, False)

    hint = "Left, Right or Enter changes a setting, and it is kept. Esc closes."
    return Menu("Settings", lambda: [row(name) for name in _SETTINGS_SHOWN], hint)


def next_value(settings: Settings, name: str, steps: int = 1) -> object:
    choices, value = choices_of(name), getattr(settings, name)
    if name == "volume":
        return max(choices[0], min(value + steps * _VOLUME_STEP, choices[-1]))
    return choices[(choices.index(value) + steps) % len(choices)]


def show_value(settings: Settings, name: str) -> str:
    value = getattr(settings, name)
    return ("off", "on")[value] if isinstance(value, bool) else f"{value}{'%' * (name == 'volume')}"
