"""States of each version, saved in mid-tape. Every later version must resume them exactly.

In each, a program of ours on a stand-in ROM counts into HL the edges of one tape block: a pilot of
3,223 pulses, two sync pulses, and 16 pulses for each of 22 bytes. Z is held down, and on the 48K
the printer's motor runs with the stylus on. Never regenerate these files.
"""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tests.assembling import read_port
from tests.blank import blank
from zxemu.formats.reading import read
from zxemu.formats.snapshot import state_v1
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
    stored, kept = read(file).content.sections, snapshots.capture(resumed(file)._board).sections
    for name, section in stored.items():
        if section["version"] < kept[name]["version"]:
            continue  # its keys have changed, and the device's own tests follow them
        numbers = {key: value for key, value in section.items() if isinstance(value, int)}
        assert {key: kept[name][key] for key in numbers} == numbers


@pytest.mark.parametrize("name", ["plus3-v1.zxstate", "zx81-v1.zxstate"])
def test_every_key_of_version_1_is_carried_over(name):
    class Noting(dict):
        def __getitem__(self, key):
            unread.discard(key)
            return super().__getitem__(key)

        def get(self, key, default=None):
            return self[key] if key in self else default  # noqa: SIM401

    file = FILES[0].parent / name
    extras = json.loads(file.read_text())["extras"]
    unread = set(extras)
    state_v1.upgrade(Noting(extras), replace(read(file).content, printer=True))
    follow_from_others = ("pulse_count", "event_count", "has_hi_res")
    assert [key for key in unread if not key.endswith(follow_from_others)] == []
