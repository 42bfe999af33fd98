"""The `zxemu` command. Each subcommand is the `command` of the module with its name."""

import importlib
import io
import os
import sys
import warnings
from typing import Any

import click

from zxemu.cli.process import ending_tidily, forget_unwritable_remarks, prepare_streams
from zxemu.errors import ZxError, ZxWarning
from zxemu.terminal import harmless, say

# Summaries stand here so that `--help` imports none of the commands.
_SUMMARIES = {
    "run": "Run a tape, snapshot or listing, in a window or headless.",
    "info": "Describe a file: its format, model, and blocks or registers.",
    "list": "Print the BASIC program in a tape or snapshot.",
    "build": "Turn a BASIC listing into a tape.",
    "convert": "Convert a tape or a snapshot to another format.",
    "roms": "List, fetch or import ROM images.",
    "tapes": "List the programs that can be run by name.",
    "test": "Run scenario files.",
    "debug": "Open a program in the debugger.",
    "compile": "Compile ahead all that later runs could need.",
    "bench": "Measure emulation speed.",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _SUMMARIES:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(_SUMMARIES.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or args[0] not in (*_SUMMARIES, "--help", "-h", "--version"):
            args = ["run", *args]
        if sys.platform == "win32":  # whose shells leave this to the program
            args = [os.path.expanduser(arg) if arg[:2] in ("~/", "~\\") else arg for arg in args]
        return super().parse_args(ctx, args)

    def main(self, *args: Any, **options: Any) -> Any:
        prepare_streams()
        # On Windows click takes every argument for a pattern, even `--until "?"` or `Game [a].tzx`.
        options.setdefault("windows_expand_args", sys.argv[1:2] == ["test"])
        try:
            with ending_tidily():
                return super().main(*args, **options)
        except OSError as error:  # files explain their own failures, so it is mostly stdout
            say(f"{error.filename or 'output'}: {error.strerror or error}.")
            sys.stdout = io.StringIO()  # or Python would try to flush it again as it exits
            sys.exit(ZxError.exit_code)
        finally:
            forget_unwritable_remarks()

    def invoke(self, ctx: click.Context) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("always", ZxWarning)
            warnings.showwarning = _show_warning
            try:
                return super().invoke(ctx)
            except ZxError as error:
                say(str(error))
                ctx.exit(error.exit_code)
            except click.UsageError as error:  # it may quote a file's name
                if (shown := harmless(error.format_message())) == error.format_message():
                    raise
                raise click.UsageError(shown, error.ctx) from None


def _show_warning(message: Warning | str, *_place: Any, **_named_place: Any) -> None:
    say(f"warning: {message}")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="zxemu")
def main() -> None:
    """A ZX Spectrum, ZX80, ZX81 and Timex emulator. `zxemu FILE` means `zxemu run FILE`."""
