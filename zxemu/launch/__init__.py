"""From a file to a running machine, and back."""

from typing import TYPE_CHECKING

from zxemu.lazy import on_first_use

if TYPE_CHECKING:
    from zxemu.launch.audition.casting import choose_setup
    from zxemu.launch.autoload import Manner
    from zxemu.launch.finding import find_and_read
    from zxemu.launch.loading import load, save
    from zxemu.launch.named_code import named_files

__all__ = ["Manner", "choose_setup", "find_and_read", "load", "named_files", "save"]

# Imported on first use, since a machine starts without a file.
_HOMES = {
    "Manner": "autoload",
    "choose_setup": "audition.casting",
    "find_and_read": "finding",
    "load": "loading",
    "named_files": "named_code",
    "save": "loading",
}

if not TYPE_CHECKING:  # or mypy would take any name for one of them
    __getattr__ = on_first_use(__name__, _HOMES)
