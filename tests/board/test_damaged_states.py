"""A damaged state file is either refused, or runs, draws, and saves a state that opens again."""

import base64
import itertools
import json
import random
import zlib

import pytest

import zxemu
from tests.blank import blank
from tests.board.test_determinism import busy, tape  # noqa: F401
from tests.board.test_stored_states import FILES

EDGES = [0, 1, 2, 20, 32, 0x80, 0xFF, 400, 0x2000, 0x4000, 0xFFFF, 1 << 20, 1 << 40, 1 << 56]
NUMBERS = [*EDGES, -1, -(1 << 20), -(1 << 56), 1 << 62, -(1 << 62)]
OTHERS = [None, "x", 1.5, [], {}]


def paths_in(value, path=()):
    if isinstance(value, dict) or (path[-1:] == ("frames",) and isinstance(value, list)):
        keys = value if isinstance(value, dict) else range(len(value))
        return [found for key in keys for found in paths_in(value[key], (*path, key))]
    return [path]


def damaged_memory(text, chance):
    data = bytearray(zlib.decompress(base64.b64decode(text)))
    match chance.randrange(4):
        case 0:
            data = bytes([chance.choice([0x80, 0xFF, 0x7F, 1, 0])]) * len(data)
        case 1:
            data = data[: chance.randrange(len(data) + 1)]
        case 2:
            data = chance.choice(EDGES).to_bytes(8, "little") * (len(data) // 8)
        case _ if data:
            data[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    return base64.b64encode(zlib.compress(data, 1)).decode()


def damage(state, path, chance):
    for key in path[:-1]:
        state = state[key]
    old, roll = state[path[-1]], chance.random()
    if roll < 0.04:
        del state[path[-1]]
    elif roll < 0.08:
        state[path[-1]] = chance.choice(OTHERS)
    elif isinstance(old, str) and old.startswith("eA"):  # zlib's header
        state[path[-1]] = damaged_memory(old, chance)
    elif isinstance(old, int) and roll < 0.4:
        state[path[-1]] = old ^ 1 << chance.randrange(max(old.bit_length(), 8) + 2)
    else:
        state[path[-1]] = chance.choice(NUMBERS)


def opens(zx, state, folder):
    """Whether it does. If so, check all that a user may then do."""
    (folder / "damaged.zxstate").write_text(json.dumps(state))
    before = zx.tstates
    try:
        zx.load(folder / "damaged.zxstate")
    except zxemu.FormatError:
        assert zx.tstates == before
        return False
    for frames in (0, 2):
        assert len(list(zx.frames(frames))) == frames
        pixels, text, paper = zx.screen.pixels, zx.screen.text(), zx.printer.text()
        zx.save(folder / "again.zxstate")
        twin = zx.fork()
        twin.load(folder / "again.zxstate")
        assert (twin.screen.pixels == pixels).all()
        assert (twin.screen.text(), twin.printer.text()) == (text, paper)
        assert (twin.tstates, repr(twin.cpu)) == (zx.tstates, repr(zx.cpu))
    return True


def saved(zx, folder):
    zx.save(folder / "whole.zxstate")
    return (folder / "whole.zxstate").read_text()


def verdicts(zx, text, folder, rounds):
    chance = random.Random(0)
    for path in paths_in(json.loads(text)) * rounds:
        state = json.loads(text)
        damage(state, path, chance)
        yield opens(zx, state, folder)


@pytest.mark.filterwarnings("ignore::zxemu.ZxWarning")
@pytest.mark.parametrize("model", ["48k", "plus3", "ts2068", "zx80", "zx81"])
@pytest.mark.parametrize("rounds", [1, pytest.param(20, marks=pytest.mark.slow)])
def test_any_damage_is_refused_or_harmless(model, rounds, tape, tmp_path):  # noqa: F811
    zx = busy(model, tape)
    assert set(verdicts(zx, saved(zx, tmp_path), tmp_path, rounds)) == {True, False}


@pytest.mark.parametrize("model", ["plus3", "zx81"])
def test_a_count_at_the_end_of_its_range_is_refused_or_harmless(model, tape, tmp_path):  # noqa: F811
    zx = busy(model, tape)
    state = json.loads(saved(zx, tmp_path))
    numbers = [
        (name, key)
        for name, section in state["sections"].items()
        for key, value in section.items()
        if isinstance(value, int)
    ]
    refused = 0
    for (name, key), value in itertools.product(numbers, (1 << 56, -(1 << 56), 400, 1 << 70, "x")):
        sections = state["sections"] | {name: state["sections"][name] | {key: value}}
        refused += not opens(zx, state | {"sections": sections}, tmp_path)
    assert refused > 3 * len(numbers)
    assert opens(zx, state, tmp_path)


@pytest.mark.filterwarnings("ignore::zxemu.ZxWarning")
@pytest.mark.parametrize("name", ["plus3-v1.zxstate", "zx81-v1.zxstate"])
def test_any_damage_to_a_version_1_file_is_refused_or_harmless(name, tmp_path):
    text, zx = (FILES[0].parent / name).read_text(), blank(name.partition("-")[0])
    assert set(verdicts(zx, text, tmp_path, 1)) == {True, False}


def test_a_state_opens_after_the_beam_was_moved_back(tmp_path):
    zx = blank("zx81")
    for _ in range(3):
        zx.frame_tstates = 0
        zx.run(tstates=60_000)
    assert opens(zx, json.loads(saved(zx, tmp_path)), tmp_path)


def test_a_raster_with_no_such_colour_is_refused(tmp_path):
    state = json.loads(next(file for file in FILES if "zx81-v1" in file.name).read_text())
    assert opens(blank("zx81"), state, tmp_path)
    for pixels in (b"\x80\x00", b"\x00\x80"):
        state["extras"]["television.rasters"] = base64.b64encode(zlib.compress(pixels)).decode()
        assert not opens(blank("zx81"), state, tmp_path)
