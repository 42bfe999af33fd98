"""The add-ons that other emulators' snapshots can name."""

from zxemu.formats.snapshot.contents import Snapshot
from zxemu.models import MODELS, AyPorts

AY, MOUSE = "ay", "mouse"
ULAPLUS = "ulaplus"


def has_addon_ay(snapshot: Snapshot) -> bool:
    return AY in snapshot.addons and MODELS[snapshot.model].ay == AyPorts.NONE


def has_ay(snapshot: Snapshot) -> bool:
    """Built in, or plugged in."""
    return AY in snapshot.addons or MODELS[snapshot.model].ay != AyPorts.NONE


def is_in_tr_dos(snapshot: Snapshot) -> bool:
    return snapshot.beta is not None and snapshot.beta.is_paged
