"""Checks on what callers pass."""

import math
import numbers
import operator
import os
from collections.abc import Collection, Hashable, Iterable
from typing import Any, TypeVar

import numpy as np

from zxemu.errors import UsageError

_Choice = TypeVar("_Choice")

_LARGEST_COUNT = 1 << 56


def whole_number(value: Any, what: str, largest: int = _LARGEST_COUNT, smallest: int = 0) -> int:
    is_whole_float = isinstance(value, float | np.floating) and float(value).is_integer()
    try:
        number = int(value) if is_whole_float or type(value) is np.bool_ else operator.index(value)
    except TypeError:
        raise UsageError(f"{what} must be a whole number, not {value!r}.") from None
    if not smallest <= number <= largest:
        span = f"{smallest} to {largest}" if largest < _LARGEST_COUNT else f"{smallest} or more"
        raise UsageError(f"{what} must be {span}, not {number}.")
    return number


def seconds_as_tstates(seconds: Any, what: str, clock_hz: int) -> int:
    if not isinstance(seconds, numbers.Real) or math.isnan(seconds) or seconds < 0:
        raise UsageError(f"{what} must be a number of seconds, 0 or more, not {seconds!r}.")
    return round(min(float(seconds) * clock_hz, _LARGEST_COUNT))


def some_text(value: Any, what: str) -> str:
    if not isinstance(value, str):
        raise UsageError(f"{what} must be a string, not {value!r}.")
    return value


def some_bytes(value: Any, what: str) -> bytes:
    try:
        return bytes(value if isinstance(value, bytes | bytearray) else list(value))
    except (TypeError, ValueError):
        raise UsageError(f"{what} takes bytes, or numbers from 0 to 255.") from None


def file_name(file: object) -> str:
    name = os.fspath(file) if isinstance(file, os.PathLike) else file
    if not isinstance(name, str) or not name or "\0" in name:
        raise UsageError(f"A file's name must be a string or a path, not {file!r:.60}.")
    return name


def names(value: Any, what: str) -> tuple[str, ...]:
    """In small letters, each once. One name may be given alone."""
    given = (value,) if isinstance(value, str) else value if value is not None else ()
    listed = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(name, str) for name in listed):
        raise UsageError(f"{what} must be a list of names, not {value!r}.")
    return tuple(dict.fromkeys(name.strip().lower() for name in listed))


def port_decoding(port: int, mask: Any) -> tuple[int, int]:
    """A mask and what it must leave. By default 8 bits count, if the port is below 256."""
    port = whole_number(port, "A port", 0xFFFF)
    usual_mask = 0xFF if port <= 0xFF else 0xFFFF
    mask = usual_mask if mask is None else whole_number(mask, "mask", 0xFFFF)
    return mask, port & mask


def one_of(value: _Choice, what: str, choices: Collection[_Choice]) -> _Choice:
    if not isinstance(value, Hashable) or value not in choices:
        raise UsageError(
            f"{what} cannot be {value!r}. Choose from: {', '.join(map(str, choices))}."
        )
    return value
