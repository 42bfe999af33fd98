"""Warns of what a user would notice missing. The finer losses of every file are in the docs."""

from collections.abc import Collection, Mapping

from zxemu.formats.faults import warn
from zxemu.formats.snapshot.contents import Cartridge, Snapshot


def warn_of_losses(
    snapshot: Snapshot, suffix: str, own: Mapping[str, bool], kept_addons: Collection[str] = ()
) -> None:
    """`own` has what this format alone may lose, and whether it does."""
    losses = {
        "the cartridge": snapshot.cartridge != Cartridge(),
        "late timing": snapshot.late_timing,
        **own,
        **{f"the {name} add-on": name not in kept_addons for name in snapshot.addons},
    }
    if lost := [what for what, is_lost in losses.items() if is_lost]:
        warn(f"{suffix} loses {' and '.join(lost)}. A .szx keeps everything.")
