"""`zxemu compile`: all the compiling and translating that later runs could need."""

import os
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

import click

from zxemu.models import MODELS, Model, find_model
from zxemu.terminal import harmless, say

if TYPE_CHECKING:
    from zxemu.core.build.workers import Report


@click.command("compile")
@click.option(
    "--model", "-m", "names", multiple=True, metavar="M", help="Only what M needs. Repeatable."
)
@click.option("--baseline", is_flag=True, help="For any computer of this kind, as in a CI cache.")
@click.option(
    "--translate/--no-translate",
    default=lambda: os.environ.get("ZXEMU_TRANSLATE") != "0",
    help="Also translate the Spectrum ROMs that are on this computer.",
)
def command(names: tuple[str, ...], baseline: bool, translate: bool) -> None:
    """Compile ahead all that later runs could need, and print where it is kept.

    Nothing is downloaded: `zxemu roms fetch` comes first for a ROM that is missing.
    """
    from zxemu.core.build.cache import cache_folder
    from zxemu.core.build.parts import compile_ahead

    models = [find_model(name) for name in names or MODELS]
    if names:
        compile_ahead(baseline, sorted({model.family.name for model in models}))
    else:
        compile_ahead(baseline)
    if translate:
        _translate(_roms_of(model for model in models if model.ula), baseline)
    click.echo(harmless(str(cache_folder())))


def _roms_of(models: Iterable[Model]) -> set[bytes]:
    """Each 16K that can be paged in as the ROM. A Timex's 8K extension never is."""
    from zxemu.core.systems.spectrum.state import ROM_BYTES
    from zxemu.media.roms import find_rom

    found = {name: find_rom(name) for name in {name for model in models for name in model.roms}}
    if missing := sorted(name for name, rom in found.items() if not rom):
        say(f"these ROMs are not on this computer, so are not translated: {', '.join(missing)}.")
    return {
        rom.data[start : start + ROM_BYTES]
        for rom in filter(None, found.values())
        for start in range(0, len(rom.data) - ROM_BYTES + 1, ROM_BYTES)
    }


def _translate(roms: set[bytes], is_baseline: bool) -> None:
    from zxemu.core.build import cache
    from zxemu.core.build.workers import run_jobs
    from zxemu.core.translation import supply

    def translate(rom: bytes, _report: "Report") -> None:
        supply.translate_ahead(rom, is_baseline)

    if due := [r for r in roms if not cache.read_cached(supply.translation_file(r, is_baseline))]:
        cache.check_folder()
        say(f"translating {len(due)} of {len(roms)} ROMs. Each takes most of a minute.")
        run_jobs("Translating", [(partial(translate, rom), 1) for rom in due])
