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

# For `compiler`, which tells LLVM.
CALLED: set[Callable[..., Any]] = set()
INLINED: set[Callable[..., Any]] = set()


def compiled(function: _Function) -> _Function:
    """Compile a function that is called: a large one, or one on a rare path."""
    CALLED.add(function)
    return cast(_Function, register_jitable(**OPTIONS)(function))


def inline(function: _Function) -> _Function:
    """Compile a function that is copied into its callers, where constants fold it away."""
    INLINED.add(function)
    return cast(_Function, register_jitable(**OPTIONS)(function))


# Array elements are widened on loading, since compiled uint8 arithmetic wraps to 2**64 - 1.
widen = cast(Callable[[Any], int], np.int64)
