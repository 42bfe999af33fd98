"""Finding a game's trainers, reading a poke that is typed by hand, and putting pokes in memory."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from zxemu.board.memory import Bytes
from zxemu.errors import UsageError
from zxemu.files import FilePath
from zxemu.formats.members import files_beside, files_in, read_bytes, zip_of
from zxemu.formats.pokes import Poke, Trainer, parse_trainers
from zxemu.formats.text import one_line
from zxemu.machine.machine import Machine

_BANK_BYTES = 0x4000
_NUMBER = r"\s*((?:0x|[$#&])[0-9a-f]{1,8}|[0-9a-f]{1,8}h|[0-9]{1,9})\s*"
_TYPED = re.compile(rf"\s*(?:poke)?(?:\s*([0-7])\s*:)?{_NUMBER},{_NUMBER}(?:[:;]|$)", re.I)
_CHOICE = re.compile(r"(.*?\.pok)(?::(.*?))?(?:=\s*(\w+|[$#&]\w+))?", re.I | re.S)
# What sets a game's files apart: "Game (1984)(Maker) - Side A.tzx.zip" goes with "Game.pok".
_AFTER_TITLE = re.compile(
    r"[(\[].*|(?<![a-z])(side|part|tape)[ _-]*\w\b.*|(\.\w{1,7})+$|(16|48|128)k?(?=[\W_]|$)"
)


def find_pok_file(game: FilePath) -> Path | None:
    """The .pok with the game's name in its zip or beside it, or else the only one in its zip.

    Case, punctuation, sides and remarks in brackets are ignored, if no name fits exactly.
    """
    path, archive = Path(game), zip_of(game)
    zipped = _pok_files(files_beside(path)) if archive else []
    files = zipped + _pok_files(files_in((archive or path).parent))
    for key in (lambda file: file.stem.casefold(), _title):
        for wanted in filter(None, (key(path), key(archive or path))):
            if found := next((file for file in files if key(file) == wanted), None):
                return found
    return zipped[0] if len(zipped) == 1 else None


def _pok_files(files: list[Path]) -> list[Path]:
    return [file for file in files if file.suffix.lower() == ".pok"]


def _title(file: Path) -> str:
    return re.sub(r"[\W_]", "", _AFTER_TITLE.sub("", file.name.casefold()))


def read_trainers(file: FilePath) -> list[Trainer]:
    """The trainers of a .pok file, which may be in a zip. Raises FormatError."""
    return parse_trainers(read_bytes(file), os.fspath(file))


def parse_pokes(text: str) -> tuple[Poke, ...]:
    """`35899,0`, `POKE $8C3B,0` or `3:49152,0`, or several between colons. Raises UsageError."""
    pokes: list[Poke] = []
    text, offset = text.strip(), 0
    while not pokes or offset < len(text):
        if not (typed := _TYPED.match(text, offset)):
            raise UsageError(
                f'"{one_line(text)}" is not a poke. Write it as 35899,0 or $8C3B,0, '
                "or as 3:49152,0 for a bank from 0 to 7."
            )
        bank = None if typed[1] is None else int(typed[1])
        pokes.append(Poke(_number(typed[2], "address", 0xFFFF), parse_value(typed[3]), bank))
        offset = typed.end()
    return tuple(pokes)


def parse_value(text: str) -> int:
    """A byte in decimal or hex, as the answer to a trainer that asks. Raises UsageError."""
    return _number(text, "value", 0xFF)


def _number(text: str, what: str, most: int) -> int:
    if re.fullmatch(_NUMBER, text, re.I):
        digits = re.sub(r"^(0x|[$#&])|h$", "", text.strip(), flags=re.I)
        if (number := int(digits, 10 if digits == text.strip() else 16)) <= most:
            return number
    raise UsageError(f"A poke's {what} must be from 0 to {most}, not {one_line(text)}.")


def pokes_named(text: str) -> tuple[Poke, ...]:
    """What `--poke` takes: pokes, or FILE.pok:TRAINER, with =VALUE if the trainer asks for one."""
    if not (choice := _CHOICE.fullmatch(text)):
        return parse_pokes(text)
    file, name, value = choice.groups()
    trainer = _chosen(read_trainers(file), (name or "").strip(), file)
    if trainer.asks_for_value != (value is not None):
        cure = "takes no value." if value else "needs a value. Add it as in =5."
        raise UsageError(f'{file}: "{trainer.name}" {cure}')
    return with_value(trainer.pokes, parse_value(value)) if value else trainer.pokes


def _chosen(trainers: list[Trainer], name: str, file: str) -> Trainer:
    """By its number from 1, its name, or a part of its name that no other has."""
    numbered = {str(number): trainer for number, trainer in enumerate(trainers, 1)}
    if name in numbered:
        return numbered[name]
    named = [each for each in trainers if name.casefold() == each.name.casefold()]
    named = named or [each for each in trainers if name.casefold() in each.name.casefold()]
    if len(named) == 1 and not name.isdigit():
        return named[0]
    offers = "".join(f"\n{number:>4}  {trainer.name}" for number, trainer in numbered.items())
    raise UsageError(f"{file}: choose a trainer by its number or name, as in {file}:1.{offers}")


def with_value(pokes: Iterable[Poke], value: int) -> tuple[Poke, ...]:
    """The pokes, with the user's answer in those that ask for one."""
    return tuple(replace(poke, value=value) if poke.value is None else poke for poke in pokes)


def apply_pokes(zx: Machine, pokes: Iterable[Poke]) -> tuple[Poke, ...]:
    """Poke now, and return the pokes that undo it. After a UsageError, nothing has changed."""
    undoing: list[Poke] = []
    try:
        for poke in pokes:
            if poke.value is None:
                raise UsageError(f"The poke at {poke.address} needs a value.")
            memory, index = _place(zx, poke)
            before, memory[index] = memory[index], poke.value
            if memory[index] != poke.value:
                raise UsageError(f"This machine has no RAM to poke at {poke.address}.")
            undoing.append(Poke(poke.address, before, poke.bank))
    except UsageError:
        apply_pokes(zx, reversed(undoing))
        raise
    return tuple(reversed(undoing))


def peek(zx: Machine, poke: Poke) -> int:
    """The byte that is now where the poke goes."""
    memory, index = _place(zx, poke)
    return int(memory[index])


def is_applied(zx: Machine, pokes: Iterable[Poke]) -> bool:
    """Whether memory holds these pokes, as in a snapshot that was saved with a trainer on."""
    try:
        return all(peek(zx, poke) == poke.value for poke in pokes)
    except UsageError:
        return False


def _place(zx: Machine, poke: Poke) -> tuple[Bytes, int]:
    if poke.bank is None:
        return zx.memory, poke.address
    bank = zx.banks[poke.bank]
    return bank, poke.address % min(len(bank), _BANK_BYTES)
