"""The window's settings, and the TOML file in which they are kept."""

import codecs
import difflib
import json
import os
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

import platformdirs

from zxemu.errors import FormatError, ZxError
from zxemu.files import read_file, write_file
from zxemu.locks import taking_turns

_LARGEST_FILE_BYTES = 1 << 20
_VERSION = 1
_FLAG = (False, True)


def _setting(default: Any, choices: Sequence[Any] | None, label: str) -> Any:
    return field(default=default, metadata={"choices": choices, "label": label})


@dataclass
class Settings:
    """Users keep these in files: add names and choices, but never remove or rename one."""

    keyboard: str = _setting("typing", ("typing", "positional"), "Keyboard")
    arrows_as_joystick: bool = _setting(False, _FLAG, "Arrows as joystick")
    joystick: str = _setting(
        "auto", ("auto", "kempston", "sinclair", "cursor", "timex"), "Joystick interface"
    )
    joystick_port: int = _setting(1, (1, 2), "Joystick port")
    volume: int = _setting(70, range(101), "Volume")
    muted: bool = _setting(False, _FLAG, "Mute")
    sound_buffer_ms: int = _setting(60, range(40, 501), "Sound buffer in milliseconds")
    border: str = _setting("medium", ("none", "small", "medium", "full"), "Border")
    scaling: str = _setting("whole", ("whole", "fit"), "Scaling")
    window_scale: int = _setting(3, range(1, 9), "Scale of a new window")
    fullscreen: bool = _setting(False, _FLAG, "Full screen")
    scanlines: bool = _setting(False, _FLAG, "Scanlines")
    steady_picture: bool = _setting(False, _FLAG, "Steady ZX80 and ZX81 picture")
    hurry_tapes: bool = _setting(True, _FLAG, "Full speed while a tape plays")
    save_folder: str = _setting("", None, "Where files go, if not to the data folder")
    blend_frames: bool = _setting(False, _FLAG, "Blend alternate frames")
    hurry_disks: bool = _setting(True, _FLAG, "Full speed while a disk is busy")


_FIELDS = {setting.name: setting for setting in fields(Settings)}


def choices_of(name: str) -> Sequence[Any]:
    return _FIELDS[name].metadata["choices"] or ()


def label_of(name: str) -> str:
    return str(_FIELDS[name].metadata["label"])


def settings_file() -> Path:
    return platformdirs.user_config_path("zxemu") / "settings.toml"


def load_settings(path: Path) -> Settings:
    """The defaults if there is no file. A bad file is a `FormatError` that names the line."""
    return _parse(_read_text(path), path) if os.path.exists(path) else Settings()


def save_setting(path: Path, name: str, value: object) -> None:
    """Change one line, leaving the user's other lines and comments, and any bad file, alone."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ZxError(f"{path}: cannot be written: {error.strerror}.") from error
    with taking_turns(path):
        write_file(path, _with_setting(path, name, value).encode())


def _with_setting(path: Path, name: str, value: object) -> str:
    text = _read_text(path) if os.path.exists(path) else _template()
    _parse(text, path)
    assignment = f"{name} = {json.dumps(value)}"
    text, count = re.subn(rf"(?m){_key_pattern(name)}[^#\n]*[^#\s]", lambda _: assignment, text)
    if not count:
        text = f"{text.rstrip()}\n{assignment}\n"
    _parse(text, path)
    return text


def _template() -> str:
    return f"version = {_VERSION}\n\n" + "\n".join(
        f"# {label_of(name)}: {_describe_choices(name)}\n{name} = {json.dumps(setting.default)}\n"
        for name, setting in _FIELDS.items()
    )


def _read_text(path: Path) -> str:
    data = read_file(path, _LARGEST_FILE_BYTES)
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # Notepad's "Unicode"
    try:
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FormatError(f"{path}, line {line}: is not UTF-8. Save the file as UTF-8.") from error
    return re.sub(r"\r\n?", "\n", text)


def _parse(text: str, path: Path) -> Settings:
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        stated = re.search(r"at line (\d+)", str(error))
        line = stated[1] if stated else text.rstrip().count("\n") + 1
        cause = str(error).partition(" (at ")[0]
        raise FormatError(f"{path}, line {line}: is not valid TOML: {cause}.") from error
    version = values.pop("version", _VERSION)
    if isinstance(version, int) and version > _VERSION:  # use what this zxemu understands of it
        values = {name: value for name, value in values.items() if not _fault(name, value)}
    for name, value in values.items():
        if fault := _fault(name, value):
            found = re.search(rf"(?m){_key_pattern(name)}", text)
            line = text.count("\n", 0, found.start() if found else 0) + 1
            raise FormatError(f"{path}, line {line}: {fault}.")
    return Settings(**values)


def _key_pattern(name: str) -> str:
    """The start of the line that gives this key, bare, quoted, dotted or as a table."""
    return rf"""^[ \t\[]*["']?{re.escape(name)}["']?[ \t]*[=.\]]"""


def _fault(name: str, value: object) -> str | None:
    if name not in _FIELDS:
        close = difflib.get_close_matches(name.lower(), _FIELDS, 1)
        cure = f"did you mean {close[0]}" if close else f"choose from {', '.join(_FIELDS)}"
        return f"there is no setting {name!r} ({cure})"
    is_right_type = type(value) is type(_FIELDS[name].default) and "\0" not in str(value)
    if not is_right_type or (choices_of(name) and value not in choices_of(name)):
        return f"{name} must be {_describe_choices(name)}, not {json.dumps(value, default=str)}"
    return None


def _describe_choices(name: str) -> str:
    choices = choices_of(name)
    if isinstance(choices, range):
        return f"a whole number from {choices[0]} to {choices[-1]}"
    return " or ".join(map(json.dumps, choices)) or "a path in quotes"
