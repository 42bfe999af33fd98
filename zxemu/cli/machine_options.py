"""The options with which several commands build a machine, and opening a file with them."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

import zxemu
from zxemu.files import FilePath
from zxemu.models import MODELS
from zxemu.terminal import say

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_Command = TypeVar("_Command", bound=Callable[..., Any])

# Each is named as the argument of `zxemu.open` that it sets.
_OPTIONS = (
    click.option("--model", "-m", metavar="M", help=f"One of {', '.join(MODELS)}."),
    click.option(
        "--addon", "addons", multiple=True, metavar="NAME", help="Plug in an add-on. Repeatable."
    ),
    click.option(
        "--ram", type=int, metavar="K", help="ZX80 and ZX81 RAM in K, such as 1, 16 or 48."
    ),
    click.option("--rom", metavar="F", help="A ROM image to use, or a folder to look in first."),
    click.option("--card", metavar="FOLDER", help="Put a copy of this on the Next's SD card."),
    click.option("--fast-load/--no-fast-load", default=True, help="Skip the tape's real pulses."),
    click.option("--autorun/--no-autorun", default=True, help="Let the program start."),
    click.option("--usr0", is_flag=True, help="Load on a 128K from 48 BASIC, with paging on."),
    click.option("--program", metavar="NAME", help="The BASIC program to start on a disk."),
    click.option("--joystick", metavar="KIND", help="kempston, sinclair, cursor or timex."),
    click.option("--late-timing", is_flag=True, help="A Spectrum whose ULA is 1 T late."),
    click.option("--issue2", is_flag=True, help="A Spectrum with the issue 2 keyboard port."),
    click.option(
        "--refresh", "refresh_hz", type=int, metavar="HZ", help="ZX80, ZX81 and Next: 50 or 60."
    ),
    click.option("--stereo", is_flag=True, help="Spread the AY's channels from left to right."),
)


def machine_options(command: _Command) -> _Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def open_machine(
    file: str | None,
    model: str | None,
    autorun: bool,
    usr0: bool = False,
    prefer_music: bool = False,
    program: str | None = None,
    **options: Any,
) -> "Machine":
    """The machine that the options ask for, with the file in it. Says what was chosen."""
    if file is None:
        if usr0 or program is not None:
            raise click.UsageError(f"{'--usr0' if usr0 else '--program'} needs a FILE to load.")
        return zxemu.Machine(model or "48k", **options)
    from zxemu.launch.audition.casting import ASKED_FOR

    zx = zxemu.open(
        file,
        model,
        autorun=autorun,
        usr0=usr0,
        prefer_music=prefer_music,
        program=program,
        **options,
    )
    for note in zx.load_notes:
        say(note)
    if model is None or zx.model_reason != ASKED_FOR:
        say(f"chose the {MODELS[zx.model].title} ({zx.model}): {zx.model_reason}.")
    return zx


def input_files(file: str | None, rom: str | None) -> list[FilePath]:
    """What `open_machine` reads, with a catalogue name turned into its file."""
    from zxemu import media

    return [*([] if file is None else [media.find_program(file)]), *([rom] if rom else [])]
