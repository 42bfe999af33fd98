"""Reading a scenario file, and checking all of it before anything runs.

Users store these files, so a key keeps its meaning for ever. Unknown keys are refused, which
leaves them free for later versions.
"""

import difflib
import json
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from zxemu.errors import FormatError, UsageError
from zxemu.files import read_file
from zxemu.testing.booting import model_names

VERSION = 1


class Kind(NamedTuple):
    """What a key's value must be."""

    description: str
    accepts: Callable[[Any], object]


def _whole(smallest: int, largest: int) -> Kind:
    description = f"a whole number from {smallest} to {largest}"
    return Kind(description, lambda value: type(value) is int and smallest <= value <= largest)


def _either(first: Kind, second: Kind) -> Kind:
    description = f"{first.description}, or {second.description}"
    return Kind(description, lambda value: first.accepts(value) or second.accepts(value))


def _one_or_list(kind: Kind, fewest: int = 1) -> Kind:
    def is_list(value: Any) -> bool:
        return isinstance(value, list) and len(value) >= fewest and all(map(kind.accepts, value))

    return _either(kind, Kind("a list of those", is_list))


def _is_pattern(value: Any) -> bool:
    try:
        return isinstance(value, str) and bool(value) and bool(re.compile(value))
    except (re.error, OverflowError):
        return False


def _is_basic_value(value: Any) -> bool:
    is_array = isinstance(value, list) and all(map(_is_basic_value, value))
    return is_array or type(value) in (int, float, str)


def _is_register_table(value: Any) -> bool:
    values = list(value.values()) if isinstance(value, dict) else []
    return bool(values) and all(_ADDRESS.accepts(each) or _FLAG.accepts(each) for each in values)


_TEXT = Kind("some text in quotes", lambda value: isinstance(value, str) and value)
_FLAG = Kind("true or false", lambda value: isinstance(value, bool))
_SECONDS = Kind("seconds, from 0 to 86400", lambda v: type(v) in (int, float) and 0 <= v <= 86400)
_PATTERN = Kind("a regular expression in quotes", _is_pattern)
_KEY = Kind("a key's name in quotes", lambda v: _TEXT.accepts(v) or _whole(0, 9).accepts(v))
_VARIABLES = Kind(
    'a table such as { n = 1, "a$" = "yes" }',
    lambda value: isinstance(value, dict) and value and all(map(_is_basic_value, value.values())),
)
_BYTES, _FRAMES = _one_or_list(_whole(0, 255)), _whole(0, 1_000_000)
_ADDRESS = _either(_whole(0, 0xFFFF), Kind("a symbol in quotes", _TEXT.accepts))
_REGISTERS = Kind('a table such as { a = 1, hl = "buffer", iff1 = false }', _is_register_table)
_RECORDING = Kind(
    "the name of a .gif or .wav file, or of a .rzx, in quotes",
    lambda value: isinstance(value, str) and value.lower().endswith((".gif", ".wav", ".rzx")),
)

_MODIFIERS = {
    "address": _ADDRESS,
    "autorun": _FLAG,
    "usr0": _FLAG,
    "border": _FLAG,
    "column": _whole(0, 63),
    "frames": _FRAMES,
    "max_tstates": _whole(1, 10**12),
    "program": _TEXT,
    "registers": _REGISTERS,
    "row": _whole(0, 23),
    "stack": _BYTES,
    "stick": _whole(1, 2),
    "timeout": _SECONDS,
    "times": _whole(1, 10_000),
}
# Each action's value, and the modifiers that it takes. `address` is never optional.
_ACTIONS = {
    "load": (_TEXT, "autorun usr0 program"),
    "play": (_TEXT, "frames"),
    "type": (_TEXT, ""),
    "press": (_one_or_list(_KEY), "frames times"),
    "hold": (_one_or_list(_KEY, fewest=0), ""),
    "joystick": (_one_or_list(_TEXT, fewest=0), "stick"),
    "enter": (_TEXT, "timeout"),
    "execute": (_TEXT, "timeout"),
    "poke": (_BYTES, "address"),
    "symbols": (_one_or_list(_TEXT), ""),
    "call": (_ADDRESS, "registers stack max_tstates timeout"),
    "wait": (_either(_TEXT, _SECONDS), "timeout"),
    "wait_frames": (_FRAMES, ""),
    "screenshot": (_TEXT, ""),
    "record": (_one_or_list(_RECORDING, fewest=0), ""),
    "expect": (_TEXT, "row column timeout"),
    "expect_absent": (_TEXT, "timeout"),
    "expect_pattern": (_PATTERN, "timeout"),
    "expect_variables": (_VARIABLES, "timeout"),
    "expect_memory": (_BYTES, "address timeout"),
    "expect_registers": (_REGISTERS, ""),
    "expect_report": (_either(_TEXT, _whole(0, 9)), "timeout"),
    "expect_printer": (_TEXT, "timeout"),
    "expect_picture": (_TEXT, "border"),
    "expect_output": (_TEXT, "timeout"),
    "expect_exit": (_whole(0, 255), "timeout"),
}
_MACHINE_OPTIONS = {
    "ram": _whole(1, 128),
    "rom": _TEXT,
    "card": _TEXT,
    "late_timing": _FLAG,
    "issue2": _FLAG,
    "refresh_hz": _whole(50, 60),
    "joystick": _TEXT,
    "printer": _FLAG,
    "fast_load": _FLAG,
    "addons": _one_or_list(_TEXT, fewest=0),
}
_SETTINGS = {
    "version": Kind(f"{VERSION}, with no quotes", _whole(1, VERSION).accepts),
    "name": _TEXT,
    "model": _one_or_list(_either(_TEXT, _whole(16, 2068))),
    "machine": Kind("a table such as { ram = 1 }", lambda value: isinstance(value, dict)),
    "steps": Kind("a list of steps", lambda value: isinstance(value, list) and value),
}


@dataclass(frozen=True)
class Step:
    place: str  # the file, the step's number and its text
    action: str
    value: Any
    modifiers: dict[str, Any]


@dataclass(frozen=True)
class Scenario:
    file: Path
    name: str
    models: list[str]  # empty if the program is to choose
    options: dict[str, Any]
    steps: list[Step]

    def title(self, model: str | None) -> str:
        return self.name + (f"[{model}]" if model else "")


def read_scenario(file: Path, shown_name: str) -> Scenario:
    settings = _parse(read_file(file), shown_name)
    if type(version := settings.get("version")) is int and version > VERSION:
        raise FormatError(
            f"{shown_name}: is a version {version} scenario, and this zxemu reads version "
            f"{VERSION}. Upgrade zxemu."
        )
    _check_table(settings, _SETTINGS, shown_name)
    if "steps" not in settings:
        raise FormatError(f'{shown_name}: has no steps. Add: steps = [{{ load = "game.tap" }}]')
    options = settings.get("machine", {})
    _check_table(options, _MACHINE_OPTIONS, f"{shown_name}: machine")
    try:
        models = model_names(as_list(settings.get("model", [])))
    except UsageError as error:
        raise FormatError(f"{shown_name}: {error}") from None
    steps = [
        _step(table, f"{shown_name}: step {number}, {_as_toml(table)[:100]}")
        for number, table in enumerate(settings["steps"], 1)
    ]
    return Scenario(file, settings.get("name", "scenario"), models, options, steps)


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _parse(data: bytes, name: str) -> dict[str, Any]:
    from zxemu.basic.source import decode

    try:
        text = re.sub(r"\r\n?", "\n", decode(data, name))
    except FormatError:
        raise FormatError(f"{name}: is not a scenario, which is a TOML file in UTF-8.") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line ([0-9]+)", str(error))
        row = text.split("\n")[int(place[1]) - 1].strip()[:100] if place else ""
        cure = " Use straight quotes and plain spaces." if re.search("[“”‘’\xa0]", row) else ""
        excerpt = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in row)
        raise FormatError(f"{name}: is not TOML: {error}.{cure}\n    {excerpt}".rstrip()) from None


def _step(table: Any, place: str) -> Step:
    if not isinstance(table, dict):
        raise FormatError(f'{place}: a step is a table, such as {{ press = "ENTER" }}.')
    actions = [key for key in table if key in _ACTIONS]
    if len(actions) > 1:
        raise FormatError(f"{place}: does both {actions[0]} and {actions[1]}. Give each a step.")
    if not actions:
        key = next((key for key in table if key not in _MODIFIERS), None)
        problem = "this does nothing" if key is None else f"there is no step called {key!r}"
        raise FormatError(f"{place}: {problem}. {_suggest(key or '', _ACTIONS)}")
    action = actions[0]
    kind, modifiers = _ACTIONS[action]
    _check_table(table, {action: kind} | {key: _MODIFIERS[key] for key in modifiers.split()}, place)
    if "address" in modifiers and "address" not in table:
        raise FormatError(f"{place}: needs an address, such as address = 23672.")
    address = table.get("address")
    if isinstance(address, int) and address + len(as_list(table[action])) > 0x10000:
        raise FormatError(f"{place}: goes past the last address, 65535.")
    if action == "wait" and "timeout" in table and not isinstance(table[action], str):
        raise FormatError(f"{place}: only a wait for text has a timeout. Put the text in quotes.")
    if registers := table.get("registers", table.get("expect_registers")):
        _check_registers(registers, place)
    return Step(place, action, table[action], {key: table[key] for key in table if key != action})


def _check_registers(values: dict[str, Any], place: str) -> None:
    from zxemu.board.registers import Registers, is_register

    for name in values:
        if not is_register(name):
            known = [each for each in vars(Registers) if is_register(each)]
            raise FormatError(f"{place}: there is no register {name!r}. {_suggest(name, known)}")


def _check_table(table: dict[str, Any], kinds: Mapping[str, Kind], place: str) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise FormatError(f"{place}: {key!r} has no meaning here. {_suggest(key, kinds)}")
        if not kinds[key].accepts(value):
            raise FormatError(f"{place}: {key} must be {kinds[key].description}.")


def _suggest(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key.lower(), known, 1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known)}."


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {_as_toml(each)}" for key, each in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False, default=str)
