"""How functions are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba.extending import register_jitable

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No reference counts, no exceptions and no Python wrappers: the code needs no runtime at all.
OPTIONS = {
    "_nrt": False,
    "error_model": "numpy",
    "no_rewrites": True,
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}

# What `compiler` tells LLVM about each function.
ATTRIBUTES: dict[Callable[..., Any], str] = {}


def compiled(function: _Function) -> _Function:
    """Compile a function that is called: a large one, or one on a rare path."""
    ATTRIBUTES[function] = "noinline"
    return cast(_Function, register_jitable(**OPTIONS)(function))


def inline(function: _Function) -> _Function:
    """Compile a function that is copied into its callers, where constants fold it away."""
    ATTRIBUTES[function] = "alwaysinline"
    return cast(_Function, register_jitable(**OPTIONS)(function))


# Array elements are widened on loading, since compiled uint8 arithmetic wraps to 2**64 - 1.
widen = cast(Callable[[Any], int], np.int64)
