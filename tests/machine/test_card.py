import json
import random
import shutil

import pytest
from click.testing import CliRunner

import zxemu
from tests.blank import blank
from tests.card_driver import Driver
from tests.formats.card.test_fat import tool
from tests.formats.card.test_folders import make
from tests.outside import media
from zxemu.cli import main
from zxemu.machine.machine import board_of

OWN = {"Levels/one.dat": random.Random(1).randbytes(5000), "score": b"0"}
SCORE_SECTOR = 2048 + 8 + 2 * 64 + 32 + 8  # after the tables, the root and the folder Levels


@pytest.fixture
def folder(tmp_path):
    return make(tmp_path / "mine", OWN)


@pytest.fixture
def zx(folder):
    """Its guest has changed the score."""
    zx = blank("next", card=folder)
    assert Driver(zx).read(SCORE_SECTOR)[:2] == b"0\0"
    Driver(zx).write(SCORE_SECTOR, b"9" * 512)
    return zx


def test_writes_go_to_a_copy_and_can_be_got_out(zx, folder, tmp_path):
    assert (zx.card.files(), zx.card.files("C:/levels")) == (list(OWN), ["Levels/one.dat"])
    assert zx.card.read("c:\\LEVELS\\One.dat") == OWN["Levels/one.dat"]
    assert (zx.card.changed(), (folder / "score").read_bytes()) == (["score"], b"0")
    assert zx.card.save_changed(tmp_path / "out") == [tmp_path / "out" / "score"]
    assert (tmp_path / "out" / "score").read_bytes() == b"9"


def test_machines_share_a_card_but_not_their_writes():
    Driver(blank("next")).write(5, b"1" * 512)
    assert Driver(blank("next")).read(5) == bytes(512)


def test_mtools_takes_the_image_and_what_it_adds_is_seen(zx, tmp_path):
    zx.card.save_image(image := tmp_path / "card.img")
    before = image.read_bytes()
    assert len(before) == zx.card.size_bytes
    tool("mcopy", "-i", f"{image}@@1M", "::score", "::Levels/A longer name")
    Driver(zx).copy_from(image.read_bytes(), before)
    assert zx.card.changed() == ["Levels/A longer name", "score"]
    assert zx.card.read("Levels/A longer name") == b"9"


def test_adding_keeps_what_the_guest_wrote(zx):
    zx.card.add({"more/x": b"x"}, at="games")
    assert (zx.card.read("games/more/x"), zx.card.read("score")) == (b"x", b"9")
    assert zx.card.changed() == ["score"]
    zx.card.add({"SCORE": b"5"})
    assert zx.card.changed() == []


def test_a_state_resumes_whole_without_the_folder(zx, folder, tmp_path):
    zx.card.add({"x": b"x"})
    zx.save(tmp_path / "x.zxstate")
    shutil.rmtree(folder)
    resumed = zxemu.open(tmp_path / "x.zxstate", rom=board_of(zx).rom)
    assert resumed.card.read("Levels/one.dat") == OWN["Levels/one.dat"]
    assert (resumed.card.changed(), resumed.card.read("score")) == (["score"], b"9")
    with pytest.warns(zxemu.ZxWarning, match="has a card of its own"):
        zxemu.open(tmp_path / "x.zxstate", rom=board_of(zx).rom, card=tmp_path)


@pytest.mark.slow
def test_a_state_with_a_full_card_opens(tmp_path):
    zx, data = blank("next"), random.Random(1).randbytes(60 << 20)
    zx.card.add({"big": data})
    zx.save(tmp_path / "x.zxstate")
    assert zxemu.open(tmp_path / "x.zxstate", rom=board_of(zx).rom).card.read("big") == data


def test_a_spectrums_snapshot_leaves_the_card_in(zx, tmp_path):
    blank("48k").save(tmp_path / "x.z80")
    zx.load(tmp_path / "x.z80")
    assert zx.card.changed() == ["score"]


@pytest.mark.parametrize(
    "damage",
    [
        {"sectors": 1 << 40},
        {"sectors": 1024},
        {"extents": [[0, 512], [0, 512]]},
        {"extents": [[0, 1 << 30]]},
        {"extents": [[0, "0" * 64]]},
        {"extents": [[0.5, 1]]},
        {"extents": [None]},
        {"written_data": "eAEDAAAAAAE="},
    ],
)
def test_a_damaged_card_in_a_state_is_refused(zx, damage, tmp_path):
    zx.save(file := tmp_path / "x.zxstate")
    state = json.loads(file.read_text())
    state["sections"]["next-card"]["image"] |= damage
    file.write_text(json.dumps(state))
    with pytest.raises(zxemu.FormatError, match="damaged"):
        zx.load(file)


def test_mistakes_are_explained(zx, folder):
    with pytest.raises(zxemu.FormatError, match="Levels: is no file"):
        zx.card.read("Levels")
    with pytest.raises(zxemu.FormatError, match="score: is no folder"):
        zx.card.files("score")
    with pytest.raises(zxemu.UsageError, match="has no SD card"):
        blank("48k", card=folder)
    Driver(zx).write(2048 + 8, bytes(512))
    with pytest.warns(zxemu.ZxWarning, match="could not be read whole"):
        zx.card.read("Levels/one.dat")
    Driver(zx).write(2048, bytes(512))
    with pytest.raises(zxemu.FormatError, match="no longer holds a FAT16"):
        zx.card.changed()


def test_the_command_line_fills_and_saves_the_card(zx, folder, tmp_path):
    def run(*arguments):
        usual = "run", "--headless", "--frames", 0, "--rom", tmp_path / "own.rom"
        return CliRunner().invoke(main, [str(each) for each in (*usual, *arguments)])

    (tmp_path / "own.rom").write_bytes(board_of(zx).rom)
    zx.save(state := tmp_path / "x.zxstate")
    assert "Add --save-card" in run(state).stderr
    assert run(state, "--save-card", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out" / "score").read_bytes() == b"9"
    assert run(state, "--save-card", state).exit_code == 2
    assert run("-m", "next", "--card", folder, "--save-card", tmp_path / "c.img").exit_code == 0
    assert OWN["Levels/one.dat"] in (tmp_path / "c.img").read_bytes()


def test_nextzxos_reads_and_writes_a_crowded_card(folder):
    media("next/sd")
    zx = zxemu.Machine("next", card=folder)
    zx.card.add({f"A crowd {n}": b"" for n in range(300)} | {"zz last.bin": b"z"})
    zx.basic.execute('.cp "zz last.bin" "Levels/A copy.bin"')
    assert zx.card.read("Levels/A copy.bin") == b"z"
    assert "Levels/A copy.bin" in zx.card.changed()
