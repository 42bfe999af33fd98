"""What the window remembers about each program, and which were opened last.

It is one JSON file. Every change reads it afresh under a lock and keeps what it does not
understand, so neither a second window nor another release loses anything.
"""

import itertools
import json
import os
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from zxemu.errors import FormatError, ZxError, ZxWarning
from zxemu.files import read_file, write_file, write_new_file
from zxemu.locks import taking_turns
from zxemu.player.settings import settings_file

_VERSION = 1
_MOST_RECENT_FILES = 8

_Contents = dict[str, Any]


def games_file() -> Path:
    return settings_file().with_name("games.json")


def recall(digest: str, topic: str) -> object:
    """What was remembered, or None. The caller checks its form, since users may edit the file."""
    return _read_or_empty()["games"].get(digest, {}).get(topic)


def remember(digest: str, title: str, topic: str, value: object) -> None:
    """A value of None forgets."""

    def change(contents: _Contents) -> None:
        game = contents["games"].setdefault(digest, {})
        game |= {"title": title, topic: value}  # the title is for whoever reads the file
        if value is None:
            del game[topic]

    _change(change)


def recent_files() -> list[Path]:
    """The latest first."""
    return [Path(name) for name in _read_or_empty()["recent"]]


def note_opened(file: Path) -> None:
    def change(contents: _Contents) -> None:
        others = [name for name in contents["recent"] if name != str(file)]
        contents["recent"] = [str(file), *others][:_MOST_RECENT_FILES]

    _change(change)


class DamagedFile(FormatError):
    """It could be read, but it is not what we write."""


def _empty() -> _Contents:
    return {"version": _VERSION, "games": {}, "recent": []}


def _read_or_empty() -> _Contents:
    try:
        return _read(games_file())
    except ZxError:  # the next change says what is wrong
        return _empty()


def _read(path: Path) -> _Contents:
    if not os.path.exists(path):
        return _empty()
    try:
        contents = _empty() | json.loads(read_file(path))
    except (ValueError, TypeError, RecursionError) as error:
        raise DamagedFile(f"{path}: is damaged.") from error
    match contents:
        case {"version": int(version)} if version > _VERSION:
            raise ZxError(f"{path}: is from a later zxemu, so choices are not remembered.")
        case {"version": int(), "games": dict(games), "recent": list(recent)} if all(
            isinstance(game, dict) for game in games.values()
        ) and all(isinstance(name, str) for name in recent):
            return dict(contents)
    raise DamagedFile(f"{path}: is damaged.")


def _change(change: Callable[[_Contents], None]) -> None:
    path, kept_as = games_file(), None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZxError(f"{path}: cannot be written: {error.strerror}.") from error
    with taking_turns(path):
        try:
            contents = _read(path)
        except DamagedFile:
            contents, kept_as = _empty(), _copy_aside(path)
        change(contents)
        write_file(path, json.dumps(contents, indent=1).encode())
    if kept_as:
        note = f"{path}: was damaged, and has been started afresh. The old one is {kept_as.name}."
        warnings.warn(note, ZxWarning, stacklevel=1)


def _copy_aside(path: Path) -> Path:
    names = (path.with_name(f"{path.stem}.damaged-{n}.json") for n in itertools.count(1))
    return write_new_file(names, lambda copy: write_file(copy, read_file(path)))
