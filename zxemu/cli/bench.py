"""`zxemu bench`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.markup import escape
from rich.table import Table

from zxemu.bench.timing import Result, describe_host, describe_versions, measure
from zxemu.bench.workloads import WORKLOADS, Workload
from zxemu.cli.machine_options import machine_options, open_machine
from zxemu.errors import MissingRom
from zxemu.terminal import harmless, say

_NAMES = click.Choice([workload.name for workload in WORKLOADS])
_COUNT = click.IntRange(min=1)


@click.command("bench")
@click.argument("file", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a table.")
@click.option("--only", type=_NAMES, multiple=True, help="Run this workload alone. Repeatable.")
@click.option("--repeat", type=_COUNT, default=5, metavar="N", help="Runs of each workload: 5.")
@click.option(
    "--frames", type=_COUNT, default=3000, metavar="N", help="How long to run FILE: 3000."
)
@machine_options
def command(
    file: str | None, as_json: bool, only: tuple[str, ...], repeat: int, frames: int, **options: Any
) -> None:
    """Time the fixed workloads, or FILE with and without picture and sound."""
    if file and only:
        raise click.UsageError("Give FILE or --only, not both.")
    workloads = [workload for workload in WORKLOADS if not only or workload.name in only]
    if only and options["addons"]:
        raise click.UsageError("Give --addon or --only, not both: those workloads are fixed.")
    if file or options["model"] or options["addons"]:
        zx = open_machine(file, **options)
        title = Path(file or options["model"] or zx.model).name
        workloads = [
            Workload("file", title, zx.fork, frames, None),
            Workload(
                "file-frames", "The same, with picture and sound", zx.fork, frames, None, True
            ),
        ]
    results, skipped = [], {}
    for workload in workloads:
        try:
            results.append(measure(workload, repeat))
        except MissingRom:
            if only:
                raise
            skipped[workload.name] = "its ROM is missing; see `zxemu roms`"
            say(f"skipped {workload.name}: {skipped[workload.name]}.")
    host, versions = describe_host(), describe_versions()
    if as_json:
        rows = [asdict(result) for result in results]
        report = {"host": host, "versions": versions, "workloads": rows, "skipped": skipped}
        click.echo(json.dumps(report, indent=2))
    else:
        Console().print(_table(results))
        click.echo(f"Medians of {repeat} on {host['cpu']}, {host['cores']} cores, {host['system']}")
        click.echo(", ".join(f"{name} {number}" for name, number in versions.items()))


def _table(results: list[Result]) -> Table:
    table = Table("Workload", "", box=box.SIMPLE_HEAD, pad_edge=False)
    for heading in ("MHz", "× real", "Frames/s", "Spread"):
        table.add_column(heading, justify="right")
    for result in results:
        rates = (result.mhz, result.times_real_time, result.frames_per_second)
        figures = [*(f"{rate:,.0f}" for rate in rates), f"{result.spread_percent:.0f}%"]
        table.add_row(result.name, escape(harmless(result.description)), *figures)
    return table
