"""`zxemu convert`: one tape or snapshot format to another."""

import click

from zxemu.files import check_is_no_input, check_writable, write_file
from zxemu.formats.reading import read
from zxemu.formats.writing import encode
from zxemu.terminal import say


@click.command("convert")
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option("--model", help="Which version to take from a zip file that has several.")
@click.option(
    "--z80-version", type=click.IntRange(1, 3), default=3, show_default=True, help="Of a .z80 file."
)
def command(source: str, target: str, model: str | None, z80_version: int) -> None:
    """Convert IN to the format that OUT's extension names, warning of anything lost.

    \b
    Tapes:      .tap .tzx .pzx .csw .wav .o .80 .p .81 .p81
    Snapshots:  .szx .z80 .sna .zxstate, and .scr for the screen alone
    """
    check_is_no_input(target, [source])
    check_writable(target)
    opened = read(source, model)
    for note in opened.notes:
        say(note)
    write_file(target, encode(opened.content, target, z80_version=z80_version))
