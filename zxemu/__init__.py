"""A cycle-accurate ZX Spectrum, ZX80, ZX81 and Timex emulator.

What this module exports is public, with `zxemu.debug` and `zxemu.testing`. The rest is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from zxemu.errors import (
    BasicError,
    Crash,
    FormatError,
    MissingRom,
    OutOfStep,
    Timeout,
    UsageError,
    ZxError,
    ZxWarning,
)

if TYPE_CHECKING:
    from zxemu.board.frame import Frame
    from zxemu.machine.bare import Z80
    from zxemu.machine.machine import Machine
    from zxemu.machine.opening import open

__all__ = [
    "Z80",
    "BasicError",
    "Crash",
    "FormatError",
    "Frame",
    "Machine",
    "MissingRom",
    "OutOfStep",
    "Timeout",
    "UsageError",
    "ZxError",
    "ZxWarning",
    "open",
]

# Imported on first use, so that `zxemu --help` and pytest start without numpy.
_HOMES = {"Z80": "bare", "Frame": "machine", "Machine": "machine", "open": "opening"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"zxemu.machine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
