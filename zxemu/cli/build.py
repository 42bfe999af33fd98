"""`zxemu build`: a listing to a tape or a disk."""

import os
from pathlib import Path

import click

from zxemu.basic import listing_model
from zxemu.errors import UsageError
from zxemu.files import check_is_no_input, read_file, write_file
from zxemu.formats.content import Listing
from zxemu.formats.faults import concerning
from zxemu.formats.writing import encode
from zxemu.launch import mastering
from zxemu.launch.building import build
from zxemu.launch.named_code import FIRST_REM_LINE, machine_code, named_files
from zxemu.models import find_model
from zxemu.terminal import harmless

_SUFFIX_MODELS = {".o": "zx80", ".80": "zx80", ".p": "zx81", ".81": "zx81", ".p81": "zx81"}


@click.command("build")
@click.argument("listing")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    help="A .tap, .tzx, .o, .p, .dsk, .trd or .scl.",
)
@click.option("--model", help="The machine. Default: by the extensions, then the keywords.")
@click.option("--autostart", type=int, metavar="LINE", help="Run from this line when loaded.")
@click.option("--name", help="The program's name in the file. Default: the listing's.")
@click.option("--ram", type=int, metavar="K", help="The RAM of the ZX80 or ZX81. Default: 16.")
@click.option(
    "--code", multiple=True, metavar="FILE@ADDRESS", help="Add a CODE file after the program."
)
@click.option(
    "--rem", multiple=True, metavar="FILE[@LINE]", help="Put machine code in a REM, at line 1."
)
def command(
    listing: str,
    output: str,
    model: str | None,
    autostart: int | None,
    name: str | None,
    ram: int | None,
    code: tuple[str, ...],
    rem: tuple[str, ...],
) -> None:
    """Turn a BASIC listing into a tape or a disk. Nothing is written if any line is wrong."""
    source = Listing(read_file(listing), listing)
    if os.path.exists(output) and Path(output).samefile(listing):
        raise UsageError(f"{output}: is the listing itself. Give the output another name.")
    model = model or _SUFFIX_MODELS.get(Path(output).suffix.lower())
    machine = find_model(model or listing_model(source.data, listing))
    if (system := mastering.system_named(output)) and machine.dialect not in ("48k", "128k"):
        raise UsageError(f"{output}: a {machine.title} has no drive for it. Write a tape instead.")
    remarks = [machine_code(argument, FIRST_REM_LINE) for argument in rem]
    code_files = [machine_code(argument) for argument in code]
    check_is_no_input(output, [each.name for each in (*code_files, *remarks)])
    check_is_no_input(output, named_files(listing))
    tape, placed_remarks = build(
        source,
        machine,
        autorun=system is not None,
        autostart=autostart,
        ram_k=ram,
        title=name,
        code=code_files,
        remarks=remarks,
    )
    disk, has_starter = None, name is not None
    if system:
        with concerning(output):
            disk = mastering.disk_of(mastering.with_starter(tape) if has_starter else tape, system)
    write_file(output, encode(disk or tape, output))
    for remark, address, program_index in placed_remarks:
        if disk:
            address = mastering.remark_address(disk, has_starter + program_index, remark.place)
        click.echo(f"{harmless(remark.name)} is in line {remark.place}, at address {address}.")
