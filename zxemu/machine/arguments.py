"""Checks on what callers pass."""

import math
import numbers
import operator
from collections.abc import Collection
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


def one_of(value: _Choice, what: str, choices: Collection[_Choice]) -> _Choice:
    if value not in choices:
        raise UsageError(
            f"{what} cannot be {value!r}. Choose from: {', '.join(map(str, choices))}."
        )
    return value
