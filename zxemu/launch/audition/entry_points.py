"""Where a ROM may be entered, as its own calls and jumps show."""

import functools
import re

_CALL_OR_JUMP = re.compile(rb"(?=[\xc3\xcd](.[\x00-\x3f]))", re.DOTALL)
_BASIC_ROM_BYTES = 0x4000


@functools.lru_cache(maxsize=4)
def entry_points(rom: bytes) -> frozenset[int]:
    """Data can look like a call, so a few of these are chance."""
    targets = _CALL_OR_JUMP.findall(rom[:_BASIC_ROM_BYTES])
    return frozenset(int.from_bytes(target, "little") for target in targets)
