"""`zxemu convert`: one tape, disk or snapshot format to another."""

import click

from zxemu.files import check_is_no_input, check_writable, write_file
from zxemu.formats.faults import concerning
from zxemu.formats.reading import read
from zxemu.formats.registry import CONVERSIONS, FORMATS, KINDS, suffixes_of
from zxemu.formats.tape.contents import Tape
from zxemu.formats.writing import encode
from zxemu.launch import mastering
from zxemu.progress import ProgressBar
from zxemu.terminal import say


def _help() -> str:
    rows = [
        f"{kind.name.capitalize() + 's:':<12}{' '.join(suffixes)}"
        for kind in KINDS
        if (suffixes := suffixes_of(f for f in FORMATS if f.kind == kind and f.write))
    ]
    changes = [f"A {source.name} can become a {target.name}." for source, target in CONVERSIONS]
    changes.append("A tape of ordinary files can become a disk.")
    summary = "Convert IN to the format that OUT's extension names, warning of anything lost."
    return "\n".join([summary, *changes, "", "\b", *rows])


@click.command("convert", help=_help())
@click.argument("source", metavar="IN")
@click.argument("target", metavar="OUT")
@click.option("--model", help="Which version to take from a zip file that has several.")
@click.option(
    "--z80-version", type=click.IntRange(1, 3), default=3, show_default=True, help="Of a .z80 file."
)
def command(source: str, target: str, model: str | None, z80_version: int) -> None:
    check_is_no_input(target, [source])
    check_writable(target)
    with ProgressBar("Reading") as bar:
        opened = read(source, model)
        for note in opened.notes:
            say(note)
        bar.update(None, "Converting")
        content = opened.content
        if isinstance(content, Tape) and (system := mastering.system_named(target)):
            with concerning(target):
                content = mastering.disk_of(content, system)
            say("BASIC's LOADs now name the disk's files. Machine code may still ask for the tape.")
        data = encode(content, target, z80_version=z80_version)
    write_file(target, data)
