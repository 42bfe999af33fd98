"""`zxemu debug`."""

import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from zxemu.cli.machine_options import input_files, machine_options, open_machine
from zxemu.cli.outputs import is_snapshot
from zxemu.cli.process import HarmlessStream
from zxemu.errors import FormatError
from zxemu.files import protecting
from zxemu.terminal import say

if TYPE_CHECKING:
    from zxemu.machine.machine import Machine


@click.command("debug")
@click.argument("file", required=False)
@machine_options
@click.option(
    "--symbols", multiple=True, metavar="F", help="A symbol file; by default FILE's .sym."
)
@click.option(
    "--command", "-c", "commands", multiple=True, metavar="TEXT", help="Do this command first."
)
def command(
    file: str | None, symbols: tuple[str, ...], commands: tuple[str, ...], **options: Any
) -> None:
    """Open FILE, stopped, at a prompt where `help` lists the commands.

    Commands can also be piped in. Then the exit code is that of the last error, if there was one.
    """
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
        exit_code = _converse(zx, commands)
    raise click.exceptions.Exit(exit_code)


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
