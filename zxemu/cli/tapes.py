"""`zxemu tapes`: the programs that can be run by name."""

import click

from zxemu.media.catalogue import PROGRAMS
from zxemu.media.programs import local_file


@click.command("tapes")
def command() -> None:
    """List the programs that `zxemu run NAME` can run."""
    click.echo(f"{'Name':<16}{'Model':<8}{'State':<10}Program")
    for program in PROGRAMS:
        absent = "missing" if isinstance(program.file, str) else "download"
        state = "ready" if local_file(program) else absent
        click.echo(
            f"{program.name:<16}{program.model:<8}{state:<10}{program.title}. {program.credit}."
        )
        click.echo(f"{'':34}Keys: {program.keys}.")
    click.echo("\nRun one with `zxemu run NAME`. A download happens once, on first use.")
