"""Marks for the functions that are compiled. They change nothing until `compiler` reads them, so
a running emulator can import any module of the core that holds state, and never imports numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np

_Function = TypeVar("_Function", bound=Callable[..., Any])

CALLED: set[Callable[..., Any]] = set()
INLINED: set[Callable[..., Any]] = set()
HANDLERS: list[Callable[..., Any]] = []


def compiled(function: _Function) -> _Function:
    """Compile a function that is called: a large one, or one on a rare path."""
    CALLED.add(function)
    return function


def inline(function: _Function) -> _Function:
    """Compile a function that is copied into its callers, where constants fold it away."""
    INLINED.add(function)
    return function


def handler(function: _Function) -> _Function:
    """Compile a function for a wire to lead to: `(z, state, port, value)`, as `wiring` says."""
    HANDLERS.append(function)
    return function


def exported_name(function: Callable[..., Any]) -> str:
    """A handler's name in its library."""
    return f"{function.__module__.rpartition('.')[2]}_{function.__name__}"


# Array elements are widened on loading, since compiled uint8 arithmetic wraps to 2**64 - 1.
widen = cast(Callable[[Any], int], np.int64)

# `dispatch` says what these two compile to.


def rarely(condition: Any) -> bool:
    """A condition's truth, with the hint that it is seldom true."""
    return bool(condition)


def call_handler(address: int, z: Any, state_address: int, port: int, value: int) -> int:
    """Call the handler that is at an address in the host's memory."""
    raise NotImplementedError("only compiled code can")
