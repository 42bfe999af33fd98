import json

import pytest

import zxemu
from tests.basic.helpers import zxemu as command
from tests.player.games import listing
from zxemu.machine.machine import board_of
from zxemu.player.session.remembered import games_file
from zxemu.player.session.source import Source


def restart(window, *changes):
    window.tap("F9")
    for label in (*changes, "Restart on"):
        window.choose(label)
    window.finish_opening()


def test_a_game_restarts_on_other_hardware_which_follows_its_contents(start, tmp_path):
    window = start()
    window.drop(file := listing(tmp_path))
    restart(window, "Model", "128K", "Add-on: mouse", "USR 0")
    window.run_until("key 0.")
    window.drop(file.rename(tmp_path / "renamed.bas"))
    window.run_until("key 0.")
    machine = window.machine
    assert (machine.model, machine.addons, machine.paging.rom) == ("128k", ("mouse",), 1)
    assert not machine.paging.locked and not machine.memory[23611] & 0x10  # 48 BASIC's FLAGS
    window.tap("F9")
    window.choose("Forget")
    window.finish_opening()
    window.drop(tmp_path / "renamed.bas")
    assert (window.machine.model, window.machine.addons) == ("48k", ())


def test_a_zx81_restarts_with_other_ram(start, tmp_path):
    window = start("zx81")
    window.machine.basic.enter("10 REM")
    window.machine.save(tmp_path / "a.p")
    window.drop(tmp_path / "a.p")
    before_k = board_of(window.machine).ram_k
    restart(window, "RAM")
    window.run(100)
    assert board_of(window.machine).ram_k != before_k and "REM" in window.machine.basic.listing()


def test_a_choice_that_fails_is_not_remembered(start, tmp_path, monkeypatch):
    monkeypatch.setattr("zxemu.media.roms.rom_folders", list)
    window = start()
    window.drop(listing(tmp_path))
    running = window.machine
    restart(window, "Model", "TC2048")
    assert window.machine is running and not window.player.session.game.source.remembered_hardware


def test_options_outrank_a_remembered_choice_and_a_bad_one_gives_way(start, tmp_path):
    window = start()
    window.drop(file := listing(tmp_path))
    restart(window, "Model", "128K")

    def opened(**options):
        return Source.find(file, options).open(lambda **given: zxemu.open(file, **given)).model

    assert (opened(model=None), opened(model="16k")) == ("128k", "16k")
    stored = json.loads(games_file().read_text())
    next(iter(stored["games"].values()))["hardware"]["addons"] = ["teapot"]
    games_file().write_text(json.dumps(stored))
    with pytest.warns(zxemu.errors.ZxWarning, match="teapot"):
        assert opened() == "48k"


def test_usr0_mode_that_a_trial_chose_is_kept_at_a_restart(start, tmp_path):
    text = "#autostart 10\n10 FOR a=23296 TO 23330: POKE a,199: NEXT a: PRINT 6*7: PAUSE 0"
    command("build", listing(tmp_path, text), "-o", tmp_path / "game.tap")
    window = start()
    window.drop(tmp_path / "game.tap")
    restart(window, "Model", "128K")
    window.run_until("42")
    restart(window, "Add-on: mouse")
    assert '"usr0": true' in games_file().read_text()


def test_the_pentagon_and_the_later_add_ons_are_offered(start, tmp_path):
    window = start()
    window.drop(listing(tmp_path))
    window.tap("F9")
    assert {"Add-on: beta", "Add-on: ulaplus"} <= set(window.rows())
    window.choose("Model")
    assert any("Pentagon" in label for label in window.rows())
