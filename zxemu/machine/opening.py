"""`zxemu.open`."""

import warnings
from pathlib import Path
from typing import Any

from zxemu.arguments import names
from zxemu.board.assembly import set_plugged
from zxemu.board.devices.printers import ZxPrinter
from zxemu.errors import FormatError, MissingRom, ZxWarning
from zxemu.files import FileOrBytes
from zxemu.formats.snapshot.contents import Snapshot
from zxemu.launch import loading
from zxemu.launch.audition.casting import choose_setup, explain, first_choice
from zxemu.launch.autoload import Manner
from zxemu.launch.choosing import needed_addons
from zxemu.launch.finding import find_and_read
from zxemu.machine.machine import Machine, board_of
from zxemu.models import find_model


def open(
    file: FileOrBytes,
    model: str | None = None,
    *,
    fast_load: bool = True,
    autorun: bool = True,
    usr0: bool = False,
    prefer_music: bool = False,
    name: str | None = None,
    address: int | None = None,
    program: str | None = None,
    **options: Any,
) -> Machine:
    """A machine with a tape, disk, snapshot, recording, cartridge, listing or other program loaded.

    With no `model`, the file chooses one, and a tape is tried out first: see docs/choosing.md.
    `file` may be bytes, which `name` names. With an `address`, it is a raw binary.
    `program` names the one to start on a disk. `options` are those of `Machine`.
    """
    model = None if model is None else find_model(model).name
    opened, path = find_and_read(file, model, name, address)
    first_model, reason = first_choice(opened, model, usr0)
    if needed := needed_addons(opened, first_model):
        options["addons"] = (*names(options.get("addons"), "addons"), *needed)
    try:
        zx = Machine(first_model, fast_load=fast_load, **options)
    except (MissingRom, FormatError):  # it lacks its ROMs, or the user's own do not fit it
        wanted = find_model(first_model)
        if model or not wanted.stand_in or not isinstance(opened.content, Snapshot):
            raise
        first_model, reason = wanted.stand_in, f"the {wanted.title}'s ROMs are not to hand"
        zx = Machine(first_model, fast_load=fast_load, **options)
        warnings.warn(f"{opened.name}: runs on a {first_model}, since {reason}.", ZxWarning, 2)
    board, rom = board_of(zx), options.get("rom")
    verdict = choose_setup(
        board,
        opened,
        path,
        Manner(usr0=bool(usr0)),
        keeps_model=model is not None,
        keeps_ram=options.get("ram") is not None,
        prefers_music=prefer_music,
        rom_folder=None if rom is None or board.options.has_own_rom else Path(rom),
    )
    setup = verdict.setup
    if verdict.reason:
        options |= {"ram": setup.ram_k, "addons": setup.addons}
        zx = Machine(setup.model, fast_load=fast_load, **options)
    zx.model_reason = explain(verdict, first_model, reason)
    zx.load_notes = loading.load(board_of(zx), opened, path, autorun, setup.manner, program)
    zx.load_notes += verdict.complaints if autorun else ()
    if isinstance(opened.content, Snapshot):  # what is asked for outranks what the file names
        if options.get("joystick") is not None:
            zx.joystick_kind = options["joystick"]
        if options.get("card") is not None and "next-card" in opened.content.sections:
            note = f"has a card of its own, so {options['card']} was not used."
            warnings.warn(f"{opened.name}: {note}", ZxWarning, 2)
        if options.get("printer") is not None:
            set_plugged(board_of(zx), ZxPrinter, bool(options["printer"]))
    return zx
