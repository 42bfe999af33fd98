"""The silent blocks that steer a tape, and the route that they make the deck take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from zxemu.formats.faults import damaged, fault
from zxemu.formats.tape.cassette import Block
from zxemu.formats.text import count_of

MAX_BLOCKS = 250_000
MAX_ROUTE_BLOCKS = 1_000_000
MAX_PULSES = 32_000_000  # both sides of a C90 have about twenty million
MAX_WAV_BYTES = 1 << 30


@dataclass(frozen=True)
class Stop(Block):
    only_48k: bool = False

    @property
    def description(self) -> str:
        return "Stop the tape" + (" on a 48K machine" if self.only_48k else "")


@dataclass(frozen=True)
class SetLevel(Block):
    level: int

    @property
    def description(self) -> str:
        return f"Set the signal {'high' if self.level else 'low'}"


@dataclass(frozen=True)
class Jump(Block):
    offset: int

    @property
    def description(self) -> str:
        return f"Jump by {self.offset:+}"


@dataclass(frozen=True)
class LoopStart(Block):
    count: int

    @property
    def description(self) -> str:
        return f"Loop, {count_of(self.count, 'time')}"


@dataclass(frozen=True)
class LoopEnd(Block):
    @property
    def description(self) -> str:
        return "End of loop"


@dataclass(frozen=True)
class Call(Block):
    offsets: tuple[int, ...]

    @property
    def description(self) -> str:
        return f"Call {count_of(len(self.offsets), 'sequence')}"


@dataclass(frozen=True)
class Return(Block):
    @property
    def description(self) -> str:
        return "Return from sequence"


@dataclass(frozen=True)
class Remark(Block):
    """Something that only informs, kept as the TZX block that says it."""

    text: str
    tzx: bytes

    @property
    def description(self) -> str:
        return self.text


class Place(NamedTuple):
    """A block, with the loop and the call that the deck is in. TZX lets neither nest."""

    block: int = 0
    loop_start: int = 0
    loops_left: int = 0
    caller: int = 0
    calls_made: int = 0


def advance(blocks: Sequence[Block], place: Place) -> Place:
    """Where the deck goes after a block. A target off the tape is its end."""
    index, loop_start, loops_left, caller, calls_made = place
    target = index + 1
    match blocks[index]:
        case Jump(offset):
            target = index + offset
        case LoopStart(count):
            loop_start, loops_left = target, max(0, count - 1)
        case LoopEnd() if loops_left:
            target, loops_left = loop_start, loops_left - 1
        case Call(offsets) if offsets:
            target, caller, calls_made = index + offsets[0], index, 1
        case Return() if calls_made and caller < len(blocks):
            call = blocks[caller]
            if isinstance(call, Call) and calls_made < len(call.offsets):
                target, calls_made = caller + call.offsets[calls_made], calls_made + 1
            else:
                target, caller, calls_made = caller + 1, 0, 0
    target = target if 0 <= target < len(blocks) else len(blocks)
    return Place(target, loop_start if loops_left else 0, loops_left, caller, calls_made)


def route(blocks: Sequence[Block]) -> Iterator[int]:
    """The blocks in playing order. A tape that stops and then winds itself back is played once."""
    place, stops = Place(), 0
    stops_when_seen: dict[Place, int] = {}
    for _ in range(MAX_ROUTE_BLOCKS):
        if place.block >= len(blocks):
            return
        if place in stops_when_seen:
            if stops_when_seen[place] == stops:
                raise damaged(f"its jumps go round for ever through block {place.block}")
            return
        stops_when_seen[place] = stops
        block = blocks[place.block]
        stops += isinstance(block, Stop) and not block.only_48k
        yield place.block
        place = advance(blocks, place)
    raise fault(f"its loops and calls play more than the limit of {MAX_ROUTE_BLOCKS:,} blocks.")


def check_block_count(count: int) -> None:
    if count > MAX_BLOCKS:
        raise fault(f"has more than the limit of {MAX_BLOCKS:,} blocks.")


def check_pulse_count(count: int) -> None:
    if count > MAX_PULSES:
        raise fault(f"has more than the limit of {MAX_PULSES:,} pulses. Split it into its sides.")
