"""Other people's ZX80 and ZX81 programs."""

import datetime
import re
from itertools import groupby

import pytest

from tests.outside import media
from tests.programs.playing import rows

pytestmark = pytest.mark.zx_models("zx80")


def steady_spells(zx, frame_count):
    """The text, frame length and frame count of each picture that stands for over a second."""
    looks = (
        (f.synced, f.tstates, f.image.tobytes(), zx.screen.text()) for f in zx.frames(frame_count)
    )
    spells = [(look, len(list(run))) for look, run in groupby(looks)]
    return [(text, tstates, n) for (synced, tstates, _, text), n in spells if synced and n > 50]


def test_the_amazing_active_display_holds_each_picture_for_its_time(zx):
    zx.load(media("zx80/amazing-active-display.o"))
    texts, lengths, counts = zip(*steady_spells(zx, 690), strict=True)
    assert [" ".join(text.split()) for text in texts] == [
        "THE",
        "THE AMAZING",
        "THE AMAZING ACTIVE",
        "THE AMAZING ACTIVE DISPLAY",
    ]
    assert set(lengths) == {64_169}
    # It sets FRAMES to -106 and -256. The television takes a frame or two to lock.
    assert counts == pytest.approx([106, 106, 106, 256], abs=3)


def test_hampsons_plane_holds_a_steady_picture_and_plays(zx):
    zx.load(media("zx80/hampson.o"))
    zx.run_until(text="CHOOSE SKILL LEVEL")
    [(before, _, count)] = steady_spells(zx, 100)
    assert count == 100
    zx.key_down("1")
    frames = list(zx.frames(5))
    zx.key_up("1")
    frames += zx.frames(200)
    assert all(frame.synced for frame in frames)
    assert rows(zx)[2:18] != before.split("\n")[2:18]  # the plane has been scrambled


def test_hexld3_lists_memory_with_the_code_in_its_rem_lines(zx):
    zx.load(media("zx80/hexld3.o"))
    zx.run_until(text="ADDRESS")
    zx.type("0000\n")
    zx.run_until(text="0013")
    listed = re.findall(r"^([0-9A-F]{4}) ?([0-9A-F]{2})", zx.screen.text(), re.MULTILINE)
    rom = media("roms/zx80.rom").read_bytes()
    assert listed == [(f"{address:04X}", f"{rom[address]:02X}") for address in range(20)]


@pytest.mark.parametrize("date", ["1980-01-30", "1982-04-23", "2000-02-27"])
def test_zeller_names_the_weekday(zx, date):
    day = datetime.date.fromisoformat(date)
    zx.load(media("zx80/zeller.o"))
    zx.type(f"{day:%d/%m/%Y}\ny\n")
    zx.run_until(text="AGAIN?")
    assert f"DAY IS {day:%A}".upper() in zx.screen.text()


@pytest.mark.zx_models("zx81", ram=1)
def test_tetris_plays_in_1k(zx):
    def piece(machine):
        well = enumerate(rows(machine)[:20])
        return [(y, x) for y, row in well for x, cell in enumerate(row) if cell.isalpha()]

    zx.load(media("zx81/tetris1k.p"))
    zx.run_until(text="?▒▒")
    zx.run(seconds=1)
    zx.press("SPACE")
    zx.run_until(lambda: len(piece(zx)) == 4)
    before, steered = piece(zx), zx.fork()
    steered.key_down("k")
    for machine in (zx, steered):
        assert all(frame.synced for frame in machine.frames(50))
    fall = piece(zx)[0][0] - before[0][0]
    assert fall > 0
    assert piece(zx) == [(y + fall, x) for y, x in before]
    assert piece(steered)[0][1] < before[0][1]
