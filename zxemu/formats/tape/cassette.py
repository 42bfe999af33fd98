"""A row of blocks and a point on it: all that a deck needs until it has something to play."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from itertools import accumulate
from typing import Any

from zxemu.errors import FormatError


class Block:
    """One entry in a tape browser."""

    @property
    def description(self) -> str:
        raise NotImplementedError

    @property
    def tstates(self) -> int:
        """About how long it plays."""
        return 0


@dataclass(frozen=True, init=False)
class Tape:
    blocks: tuple[Block, ...]
    model: str | None  # what the file says it is for

    def __init__(self, blocks: Iterable[Block], model: str | None = None) -> None:
        object.__setattr__(self, "blocks", tuple(blocks))
        object.__setattr__(self, "model", model)

    @cached_property
    def start_tstates(self) -> tuple[int, ...]:
        """About when each block starts, and last when the tape ends, ignoring loops and jumps."""
        return tuple(accumulate((block.tstates for block in self.blocks), initial=0))


@dataclass(frozen=True)
class Position:
    """A point on a tape. Saved states keep these fields by name."""

    block: int = 0
    part: int = 0
    item: int = 0
    within: int = 0
    level: int = 0  # of the next pulse
    edge_owed: int = 0  # 1 while the last pulse waits for the edge that ends it
    elapsed_tstates: int = 0  # in this block
    loop_start: int = 0
    loops_left: int = 0
    caller: int = 0
    calls_made: int = 0

    def to_json(self) -> dict[str, int]:
        return asdict(self)

    @classmethod
    def from_json(cls, value: Any) -> "Position":
        if isinstance(value, dict):
            numbers = {field.name: value.get(field.name, 0) for field in fields(cls)}
            if all(type(n) is int and 0 <= n < 1 << 62 for n in numbers.values()):
                return cls(**numbers | {"level": numbers["level"] & 1})
        raise FormatError("The saved tape position is damaged.")
