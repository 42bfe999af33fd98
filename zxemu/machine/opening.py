"""`zxemu.open`."""

from typing import Any

from zxemu.arguments import file_name
from zxemu.board.assembly import set_plugged
from zxemu.board.devices.printers import ZxPrinter
from zxemu.files import FilePath
from zxemu.formats.reading import read
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.launch import loading
from zxemu.launch.choosing import choose_model
from zxemu.machine.machine import Machine, board_of
from zxemu.media import find_program
from zxemu.models import MODELS, find_model


def open(
    file: FilePath,
    model: str | None = None,
    *,
    fast_load: bool = True,
    autorun: bool = True,
    usr0: bool = False,
    prefer_music: bool = False,
    **options: Any,
) -> Machine:
    """A machine with a tape, snapshot, cartridge, listing or catalogue program loaded.

    With no `model`, the file chooses one. `options` are those of `Machine`.
    """
    model = None if model is None else find_model(model).name
    path = find_program(file_name(file))
    opened = read(path, model)
    chosen, reason = (model, "it was asked for") if model else choose_model(opened)
    if usr0 and not model and MODELS[chosen].ula and MODELS[chosen].dialect != "128k":
        chosen, reason = "128k", "USR 0 mode needs one"
    zx = Machine(chosen, fast_load=fast_load, **options)
    zx.model_reason = reason
    zx.load_notes = loading.load(board_of(zx), opened, path, autorun, usr0)
    if isinstance(opened.content, Snapshot):  # what is asked for outranks what the file names
        if options.get("joystick") is not None:
            zx.joystick_kind = options["joystick"]
        if options.get("printer") is not None:
            set_plugged(board_of(zx), ZxPrinter, bool(options["printer"]))
    return zx
