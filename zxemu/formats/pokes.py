"""The .pok file: a game's trainers, such as infinite lives, each a list of pokes.

A line's first letter says what it is. N names a trainer, M is a poke with more to come, Z is the
trainer's last, and Y ends the file. A poke is a bank, an address, a value and the original value.
"""

import re
from dataclasses import dataclass, replace

from zxemu.formats.faults import concerning, damaged, fault
from zxemu.formats.text import decoded, one_line

MAX_POK_BYTES = 1 << 20

_ANY_BANK = 0x08
_ASK = 256
_POKE_LINE = re.compile(r"[MZ]\s*(\d{1,3})\s+(\d{1,5})\s+(\d{1,3})(?:\s+(\d{1,3}))?", re.ASCII)


@dataclass(frozen=True)
class Poke:
    address: int
    value: int | None  # None if the user is asked for it
    bank: int | None = None  # None for whatever is paged in
    original: int | None = None  # None if it is not known


@dataclass(frozen=True)
class Trainer:
    name: str  # safe to show
    pokes: tuple[Poke, ...]

    @property
    def asks_for_value(self) -> bool:
        return any(poke.value is None for poke in self.pokes)

    @property
    def originals(self) -> tuple[Poke, ...]:
        """The pokes that switch it off. There are none if the file does not tell."""
        if any(poke.original is None for poke in self.pokes):
            return ()
        return tuple(Poke(poke.address, poke.original, poke.bank) for poke in reversed(self.pokes))


def parse_trainers(data: bytes, name: str) -> list[Trainer]:
    """A missing Z, Y or original value is forgiven. A name with no pokes is left out."""
    with concerning(name):
        if len(data) > MAX_POK_BYTES:
            raise fault(f"is larger than the limit of {MAX_POK_BYTES >> 20} MiB for a .pok file.")
        found: list[tuple[str, list[Poke]]] = []
        for number, row in enumerate(re.split(r"\r\n?|\n", decoded(data) or ""), 1):
            line = row.strip()
            if line.startswith("Y"):
                break
            if line.startswith("N"):
                found.append((one_line(line[1:]), []))
            elif line and not found:
                raise fault("is not a .pok file: it does not start with a trainer's name.")
            elif line:
                found[-1][1].append(_poke(line, number))
        if trainers := [_trainer(title, pokes) for title, pokes in found if pokes]:
            return trainers
        raise fault("holds no pokes.")


def _poke(line: str, number: int) -> Poke:
    if not (fields := _POKE_LINE.fullmatch(line)):
        raise damaged(f"line {number} is neither a name nor a poke")
    bank, address, value, original = map(int, fields.groups("0"))
    if bank > 0x0F or address > 0xFFFF or value > _ASK or original > 0xFF:
        raise damaged(f"line {number} has a number that is too large")
    return Poke(
        address, None if value == _ASK else value, None if bank & _ANY_BANK else bank, original
    )


def _trainer(name: str, pokes: list[Poke]) -> Trainer:
    """Files give 0 for an original that nobody noted, so a trainer with only those has none."""
    if not any(poke.original for poke in pokes):
        pokes = [replace(poke, original=None) for poke in pokes]
    return Trainer(name, tuple(pokes))
