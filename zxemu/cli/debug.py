"""`zxemu debug`."""

import os
import signal
import sys
from contextlib import closing, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxemu.cli.machine_options import input_files, machine_options, open_machine
from zxemu.cli.outputs import is_snapshot
from zxemu.cli.process import ENDING_SIGNALS, HarmlessStream, only_noting
from zxemu.errors import FormatError, Timeout
from zxemu.files import protecting
from zxemu.terminal import say

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine

_LONGEST_BOOT_SECONDS = 10


@click.command("debug")
@click.argument("file", required=False)
@machine_options
@click.option(
    "--symbols", multiple=True, metavar="F", help="A symbol file; by default FILE's .sym."
)
@click.option(
    "--command", "-c", "commands", multiple=True, metavar="TEXT", help="Do this command first."
)
@click.option(
    "--dzrp",
    "port",
    type=click.IntRange(0, 0xFFFF),
    metavar="PORT",
    help="Serve VS Code's DeZog on this loopback port, in place of the prompt. 0 picks one.",
)
@click.option("--headless", is_flag=True, help="With --dzrp: open no window.")
def command(
    file: str | None,
    symbols: tuple[str, ...],
    commands: tuple[str, ...],
    port: int | None,
    headless: bool,
    **options: Any,
) -> None:
    """Open FILE, stopped, at a prompt where `help` lists the commands.

    Commands can also be piped in. Then the exit code is that of the last error, if there was one.
    """
    if headless and port is None:
        raise click.UsageError("--headless goes with --dzrp. The prompt has no window.")
    if port is not None and not headless:
        from zxemu.player import check_display

        check_display()
    zx = open_machine(file, **options)
    for each in symbols:
        zx.symbols.load(each)
    if file and not symbols and os.path.exists(beside := Path(file).with_suffix(".sym")):
        try:
            zx.symbols.load(beside)
            say(f"read {len(zx.symbols)} symbols from {beside}.")
        except FormatError as error:
            say(f"warning: {error}")
    inputs = [*input_files(file, options["rom"]), *symbols]
    with (
        protecting(each for each in inputs if not is_snapshot(each)),
        redirect_stdout(HarmlessStream(sys.stdout)),
    ):
        if port is None:
            exit_code = _converse(zx, commands)
        else:
            if file is None and options["autorun"]:  # so that code that is sent can call the ROM
                with suppress(Timeout):
                    zx.run_until(lambda: zx.ready_for_key, timeout=_LONGEST_BOOT_SECONDS)
            exit_code = _serve(zx, commands, port, None if headless else Path(file or "").name)
    raise click.exceptions.Exit(exit_code)


def _serve(zx: "Machine", commands: tuple[str, ...], port: int, window_title: str | None) -> int:
    from zxemu.frontends.dzrp.server import Server
    from zxemu.frontends.prompt import Prompt
    from zxemu.player import play

    prompt = Prompt(zx)
    if any(map(prompt.onecmd, commands)) or prompt.exit_code:
        return prompt.exit_code
    with (
        closing(Server(zx, port, say)) as server,
        only_noting([*ENDING_SIGNALS, signal.SIGINT]) as signals,
    ):
        say("waiting for DeZog on {}:{}.".format(*server.address))
        if window_title is None:
            server.run_headless(lambda: bool(signals))
        else:
            play(zx, title=window_title, should_close=lambda: bool(signals), remote=server)
    if signal.SIGINT in signals:
        raise KeyboardInterrupt
    return 0


def _converse(zx: "Machine", commands: tuple[str, ...]) -> int:
    from zxemu.frontends.prompt import Prompt

    prompt, is_interactive = Prompt(zx), sys.stdin.isatty()
    if is_interactive:
        prompt.show_position("Type help for the commands.")
    else:
        prompt.prompt = ""
    has_quit = any(map(prompt.onecmd, commands))
    while not has_quit:
        try:
            prompt.cmdloop()
            has_quit = True
        except KeyboardInterrupt:
            print()
    return 0 if is_interactive else prompt.exit_code
