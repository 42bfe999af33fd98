"""Records that pictures and sound are made in: one of each per thread, shared by its machines."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

_Made = TypeVar("_Made")

_local = threading.local()


def workspace(make: Callable[..., _Made], *arguments: Hashable) -> _Made:
    made: dict[Any, _Made] = _local.__dict__
    try:
        return made[make, arguments]
    except KeyError:
        return made.setdefault((make, arguments), make(*arguments))
