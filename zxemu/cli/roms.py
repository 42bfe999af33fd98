"""`zxemu roms`: list, fetch or import ROM images."""

from pathlib import Path

import click

from zxemu.errors import MissingRom
from zxemu.media.catalogue import ROMS
from zxemu.media.importing import import_files
from zxemu.media.next_catalogue import SYSTEM_FILES, SYSTEM_FOLDER
from zxemu.media.next_system import fetch_system_files, find_system_files
from zxemu.media.places import media_folder
from zxemu.media.roms import fetch_rom, find_rom
from zxemu.models import MODELS, NEXT, find_model
from zxemu.terminal import harmless

_SYSTEM = "next-system"  # the files on the Next's card, which go as one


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
    system = find_system_files()
    size_k = sum(pinned.size_bytes for pinned in SYSTEM_FILES.values()) >> 10
    place = f"missing {len(system.missing)} of its {len(SYSTEM_FILES)} files"
    place = place if system.missing else harmless(system.place)
    click.echo(f"{_SYSTEM:<13}{size_k:>4}K  {'next':<15}{place}")
    if system.missing or not all(places.values()):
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
    if any(model.family == NEXT for model in chosen):
        try:
            _fetch_system()
        except MissingRom as failure:
            failures[_SYSTEM] = failure
    if failures:
        raise MissingRom(f"{next(iter(failures.values()))}\nStill missing: {', '.join(failures)}.")


def _fetch_system() -> None:
    system = find_system_files()
    if system.missing:
        click.echo(f"{_SYSTEM}: downloaded to {fetch_system_files(system.missing)}")
    else:
        click.echo(f"{_SYSTEM}: already in {harmless(system.place)}")


@command.command("import")
@click.argument("path", type=click.Path(path_type=Path))
def import_(path: Path) -> None:
    """Copy the known ROMs in a file, folder or zip into the media folder.

    ROMs are recognised by SHA-256, whatever they are called, also inside joined images. So are
    the system files for the Next's card.
    """
    roms, system_paths = import_files(path)
    for found in roms:
        click.echo(f"{found.name}: from {harmless(found.place)}")
    if roms:
        click.echo(f"Kept in {media_folder() / 'roms'}")
    if system_paths:
        count = f"{len(system_paths)} of its {len(SYSTEM_FILES)} files"
        click.echo(f"{_SYSTEM}: {count}, kept in {media_folder() / SYSTEM_FOLDER}")
