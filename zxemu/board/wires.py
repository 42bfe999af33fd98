"""Laying the wires that `zxemu.core.wiring` follows."""

import functools
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from zxemu.core.records import Array
from zxemu.core.wiring import MOST_WIRES, NO_WIRE, Phase, Wiring

_LOW_BYTES = np.arange(256)


class Wire(NamedTuple):
    """To a handler, from a phase of the bus on the ports where `port & mask == match`."""

    phase: Phase
    handler: Callable[..., int]
    mask: int = 0
    match: int = 0


class Lead(NamedTuple):
    """A wire, with the places in the host's memory of its handler and the handler's record."""

    phase: Phase
    mask: int
    match: int
    handler_address: int
    state_address: int


def lay(wiring: Wiring, leads: Iterable[Lead]) -> None:
    """Within a phase, handlers are called in this order."""
    ordered = sorted(leads, key=lambda lead: lead.phase)
    assert len(ordered) < MOST_WIRES
    wiring.first[:], wiring.last[:] = _spans(tuple(lead[:3] for lead in ordered))
    rows = wiring.buffer.view(Wiring.dtype)["wires"][0]
    rows[1 : len(ordered) + 1] = [lead[1:] for lead in ordered]


@functools.lru_cache(maxsize=64)
def _spans(decodings: tuple[tuple[Phase, int, int], ...]) -> tuple[Array, Array]:
    first, last = np.full((2, len(Phase), 256), NO_WIRE, np.uint8)
    for number, (phase, mask, match) in enumerate(decodings, 1):
        matches = _LOW_BYTES & mask == match & 0xFF
        first[phase, matches & (first[phase] == NO_WIRE)] = last[phase, matches] = number
    return first.ravel(), last.ravel()
