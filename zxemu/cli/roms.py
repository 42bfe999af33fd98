"""`zxemu roms`: list, fetch or import ROM images."""

from pathlib import Path

import click

from zxemu.errors import MissingRom
from zxemu.media.catalogue import ROMS
from zxemu.media.places import media_folder
from zxemu.media.roms import fetch_rom, find_rom, import_roms
from zxemu.models import MODELS, find_model
from zxemu.terminal import harmless


@click.group("roms", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List, fetch or import ROM images. Alone, lists them."""
    if context.invoked_subcommand is None:
        context.invoke(list_roms)


@command.command("list")
def list_roms() -> None:
    """Show each ROM, the models that use it, and where it was found."""
    click.echo(f"{'ROM':<14}{'Size':>4}  {'Models':<15}Found in")
    places = {name: find_rom(name) for name in ROMS}
    for name, found in places.items():
        models = ", ".join(model.name for model in MODELS.values() if name in model.roms)
        place = harmless(found.place) if found else "missing"
        click.echo(f"{name:<14}{ROMS[name].size_bytes >> 10:>3}K  {models:<15}{place}")
    if not all(places.values()):
        click.echo(
            "\nA missing ROM is downloaded when it is first needed, or by `zxemu roms fetch`.\n"
            "`zxemu roms import PATH` takes ROMs from a folder or zip of your own."
        )


@command.command("fetch")
@click.argument("models", nargs=-1)
def fetch(models: tuple[str, ...]) -> None:
    """Download the missing ROMs of MODELS, or of every model."""
    chosen = [find_model(name) for name in models or MODELS]
    failures: dict[str, MissingRom] = {}
    wanted = {name: model for model in chosen for name in model.roms}
    for name, model in wanted.items():
        if found := find_rom(name):
            click.echo(f"{name}: already in {harmless(found.place)}")
            continue
        try:
            click.echo(f"{name}: downloaded to {fetch_rom(name, model)}")
        except MissingRom as failure:
            failures[name] = failure
    if failures:
        raise MissingRom(f"{next(iter(failures.values()))}\nStill missing: {', '.join(failures)}.")


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
def import_(path: Path) -> None:
    """Copy the known ROMs in a file, folder or zip into the media folder.

    ROMs are recognised by SHA-256, whatever they are called, also inside joined images.
    """
    for found in import_roms(path):
        click.echo(f"{found.name}: from {harmless(found.place)}")
    click.echo(f"Kept in {media_folder() / 'roms'}")
