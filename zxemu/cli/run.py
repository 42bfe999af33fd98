"""`zxemu run`."""

import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxemu import launch
from zxemu.cli.headless import Script, keep_saves, run_headless
from zxemu.cli.machine_options import input_files, machine_options, open_machine
from zxemu.cli.outputs import Outputs
from zxemu.cli.poking import Poker
from zxemu.cli.process import ENDING_SIGNALS, only_noting
from zxemu.cli.run_watch import Watch
from zxemu.cli.starting import import_machine
from zxemu.formats.members import host_file
from zxemu.terminal import harmless

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_TIME = click.FloatRange(min=0)


@click.command("run")
@click.argument("file", required=False)
@machine_options
@click.option("--watch", is_flag=True, help="Load FILE again when it or its code is saved.")
@click.option("--steady/--no-steady", default=None, help="Hide a ZX80's or ZX81's flicker.")
@click.option("--headless", is_flag=True, help="No window or sound device, at full speed.")
@click.option(
    "--type", "typed", default="", metavar="TEXT", help=r"Type this first. \n is ENTER, \\ is \."
)
@click.option(
    "--poke",
    "poke_texts",
    multiple=True,
    metavar="POKE",
    help="Once loaded, poke 35899,0 or FILE.pok:TRAINER. Repeatable.",
)
@click.option("--until", metavar="TEXT", help="Headless: run until this is on the screen.")
@click.option(
    "--timeout", type=_TIME, default=60, metavar="S", help="Emulated seconds to wait: 60."
)
@click.option("--seconds", type=_TIME, metavar="S", help="Run for this long, then stop.")
@click.option("--frames", type=click.IntRange(min=0), metavar="N", help="The same, in frames.")
@click.option("--text", is_flag=True, help="At the end, print the screen as text.")
@click.option("--screenshot", metavar="F", help="At the end, save the picture as PNG.")
@click.option("--save", metavar="F", help="At the end, save a snapshot, or the program as a tape.")
@click.option("--printer", metavar="F", help="At the end, save the paper as .png or .txt.")
@click.option("--record", metavar="F", help="Record the run as .wav, .gif or .rzx.")
@click.option("--save-to", metavar="F", help="Append what the machine SAVEs to this .tap or .tzx.")
@click.option("--save-disk", metavar="F", help="At the end, save the disk that is in the drive.")
@click.option(
    "--save-card", metavar="F", help="At the end, save the card's new files in a folder, or a .img."
)
@click.option("--host-port", is_flag=True, help="Headless: OUT 199 prints, and OUT 207 exits.")
def command(
    file: str | None,
    watch: bool,
    steady: bool | None,
    headless: bool,
    typed: str,
    poke_texts: tuple[str, ...],
    until: str | None,
    timeout: float,
    seconds: float | None,
    frames: int | None,
    text: bool,
    screenshot: str | None,
    save: str | None,
    printer: str | None,
    record: str | None,
    save_to: str | None,
    save_disk: str | None,
    save_card: str | None,
    host_port: bool,
    **options: Any,
) -> None:
    """Run FILE: a tape, disk, snapshot, recording, cartridge, listing or `zxemu tapes` name.

    A headless run with no --until, --seconds or --frames goes on to BASIC's report, and exits
    with 1 if that is an error. An RZX recording is played to its end instead.
    """
    if seconds is not None and frames is not None:
        raise click.UsageError("Give --seconds or --frames, not both.")
    if (until is not None or host_port) and not headless:
        raise click.UsageError(f"{'--host-port' if host_port else '--until'} needs --headless.")
    if watch and (headless or file is None):
        raise click.UsageError("--watch needs a FILE and a window.")
    script = Script(
        _unescaped(_as_text(typed)), until and _as_text(until), timeout, seconds, frames
    )
    import_machine()
    outputs = Outputs(text, screenshot, save, printer, record, save_to, save_disk, save_card)
    inputs = [*input_files(file, options["rom"]), *(launch.named_files(file) if file else ())]
    outputs.check([host_file(each) for each in inputs])
    poker = Poker(poke_texts)
    if not headless:
        from zxemu import player
        from zxemu.player.session.source import Source

        player.check_display()
    source = Source.find(file, options | {"prefer_music": True}) if file and not headless else None

    def start() -> "Machine":
        zx = source.open(partial(open_machine, file)) if source else open_machine(file, **options)
        zx.tape.record_to(save_to)
        poker.attach(zx, is_loaded=file is not None)
        return zx

    reload = Watch(file, start).reload if watch and file else None
    zx = start()
    outputs.prepare(zx)
    if headless:
        outputs.check_suits(zx)
    try:
        if headless:
            zx.tape.on_save = None if save_to else partial(keep_saves, [*outputs.files.values()])
            with _serving_host_port(zx) if host_port else nullcontext():
                prints = host_port and sys.stdout.isatty()
                run_headless(zx, script, outputs.on_frame, file is not None, prints)
        else:
            with only_noting([*ENDING_SIGNALS, signal.SIGINT]) as signals:
                zx = player.play(
                    zx,
                    title=Path(file).name if file else "",
                    source=source,
                    offer_catalogue=file is None and not typed,
                    seconds=seconds,
                    frames=frames,
                    on_frame=outputs.on_frame,
                    on_machine=outputs.follow,
                    reload=reload,
                    open_options={name: options[name] for name in ("fast_load", "stereo")},
                    type_text=script.typed,
                    steady=steady,
                    should_close=lambda: bool(signals),
                )
            if signal.SIGINT in signals:
                raise KeyboardInterrupt
    finally:  # the screen after a timeout or an error report is the one most wanted
        if headless:
            outputs.say_if_disk_is_lost(zx)
            outputs.say_if_card_is_lost(zx)
        outputs.write(zx)
    poker.say_if_unused()


def _as_text(argument: str) -> str:
    """What an ASCII locale could not decode is taken to be UTF-8."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _unescaped(text: str) -> str:
    return re.sub(r"\\([nr\\])", lambda escape: "\\" if escape[1] == "\\" else "\n", text)


@contextmanager
def _serving_host_port(zx: "Machine") -> Iterator[None]:
    from zxemu.debug import GuestExit

    shown = harmless if sys.stdout.isatty() else str  # a pipe takes whatever the guest sends
    host = zx.open_host_port()
    host.on_print = lambda text: click.echo(shown(text), nl=False)
    host.on_input = lambda: sys.stdin.buffer.readline(4096) if sys.stdin else b""
    try:
        yield
    except GuestExit as guest_exit:
        raise click.exceptions.Exit(guest_exit.exit_code) from None
