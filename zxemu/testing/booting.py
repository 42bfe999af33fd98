"""Machines at their prompt. Each kind boots once in a process, and is then forked."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import zxemu
from zxemu.errors import UsageError

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

DEFAULT_MODEL = "48k"
PATH_OPTIONS = "rom", "card"


def booted(model: str = DEFAULT_MODEL, **options: Any) -> "Machine":
    """A machine that waits at its prompt or menu, between frames. `options` are `Machine`'s."""
    known = list(inspect.signature(zxemu.Machine).parameters)[1:]
    for name in options:
        if name not in known:
            raise UsageError(f"A machine has no option {name!r}. Choose from: {', '.join(known)}.")
    if isinstance(options.get("addons"), list | set):  # the cache needs a value that has a hash
        options["addons"] = tuple(options["addons"])
    # The user's own files may have been built again since the last call.
    reads_files = any(options.get(name) is not None for name in PATH_OPTIONS)
    boot = _boot.__wrapped__ if reads_files else _boot
    return boot(model, **options).fork()


@lru_cache(maxsize=64)
def _boot(model: str, **options: Any) -> "Machine":
    from zxemu.launch.autoload import boot
    from zxemu.machine.machine import board_of

    zx = zxemu.Machine(model, **options)
    boot(board_of(zx))
    zx.run(frames=2)  # so that the last whole frame shows the prompt
    return zx


def with_addons(options: Mapping[str, Any], addons: Sequence[str]) -> dict[str, Any]:
    """A test's own options, with the command line's add-ons plugged in as well."""
    if not addons:
        return dict(options)
    from zxemu.arguments import names  # it imports numpy, which an unused plugin must not

    return {**options, "addons": (*names(options.get("addons", ()), "addons"), *addons)}


def model_names(names: Iterable[str]) -> list[str]:
    """The models meant by names in any spelling, lists with commas, and "all"."""
    from zxemu.models import FIRST_MODELS, find_model

    found: list[str] = []
    for name in (part.strip() for each in names for part in str(each).split(",")):
        found += FIRST_MODELS if name.lower() == "all" else [find_model(name).name]
    return list(dict.fromkeys(found))


def models_to_run(own: list[str], chosen: list[str]) -> list[str]:
    """The command line's choice narrows a test's own models, or stands in if it has none."""
    return [model for model in own if model in chosen or not chosen] if own else chosen
