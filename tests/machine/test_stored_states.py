"""States that version 1.0 saved in mid-tape. Every later version must resume them exactly.

In each, a program of ours on a stand-in ROM counts into HL the edges of one tape block: a pilot of
3,223 pulses, two sync pulses, and 16 pulses for each of 22 bytes. Z is held down, and on the 48K
the printer's motor runs with the stylus on. Never regenerate these files.
"""

from pathlib import Path

import pytest

from tests.assembling import read_port
from tests.blank import blank
from zxemu.formats.reading import read
from zxemu.launch import snapshots

FILES = sorted((Path(__file__).parent / "stored").iterdir())
EDGES = 3223 + 2 + 16 * 22


def resumed(file):
    zx = blank(file.name.partition("-")[0])
    zx.load(file)
    return zx


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_it_goes_on_from_where_it_was(file):
    zx = resumed(file)
    assert zx.tape.playing
    assert 0 < zx.cpu.hl < EDGES / 2
    assert zx.printer.image.all()
    assert bool(len(zx.printer.image)) == (zx.model == "48k")
    zx.run_until(lambda: not zx.tape.playing)
    assert EDGES <= zx.cpu.hl <= EDGES + 1  # a pause ends at the low level
    assert read_port(zx, 0xFEFE) & 0x1F == 0b11101


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.name)
def test_no_stored_number_is_dropped(file):
    stored, kept = read(file).content.extras, snapshots.capture(resumed(file)).extras
    assert stored.keys() <= kept.keys()
    numbers = {key: value for key, value in stored.items() if isinstance(value, int)}
    assert {key: kept[key] for key in numbers} == numbers
