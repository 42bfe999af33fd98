"""Disks in the window. What is on a kept copy is read from its file."""

import zipfile

import pytest

from tests.player.puppet import booted
from zxemu.formats.disk.blank import blank_disk
from zxemu.formats.disk.contents import System
from zxemu.formats.disk.filing import FILING_SYSTEMS, catalogue
from zxemu.formats.reading import read
from zxemu.formats.tape.header import Header, Kind
from zxemu.formats.writing import encode
from zxemu.launch.snapshots import capture
from zxemu.machine.machine import board_of


def disk_with(file, *names):
    """Each program prints its name, and starts by itself."""
    system = System.PLUS_3 if file.suffix == ".dsk" else System.BETA
    disk = blank_disk(system)
    for name in names:
        text = b'\xf5"this is ' + name.encode() + b'"\r'
        line = bytes([0, 10, len(text), 0]) + text
        header = Header(Kind.PROGRAM, name.encode().ljust(10), len(line), 10, len(line))
        disk = FILING_SYSTEMS[system].add_file(disk, name, header, line)
    file.write_bytes(encode(disk, file))
    return file


def names_on(file):
    return {each.name for each in catalogue(read(file).content).files}


def kept(tmp_path):
    files = sorted((tmp_path / "saves").glob("*.dsk"), key=lambda file: "earlier" in file.name)
    return [names_on(file) for file in files]


def save(window, name):
    window.machine.basic.execute(f'SAVE "{name}"')
    window.run(1)


def settle(window):
    for _ in range(100):
        window.player.session.run_frame()


def from_menu(window, label):
    window.tap("F7")
    window.choose(label)
    window.finish_opening()


def inserted(window):
    return window.player.session.game.sleeve.name


@pytest.fixture
def game(tmp_path):
    return disk_with(tmp_path / "game A.dsk", "disk")


@pytest.fixture
def window(start, game):
    booted("plus3")
    window = start()
    window.drop(game)
    window.run_until("this is disk")
    settle(window)
    return window


def reopen(window, game):
    window.drop(game)
    window.choose("Start it")
    window.finish_opening()
    window.run_until("this is disk")


def test_a_save_is_kept_and_used_next_time_and_the_original_can_come_back(window, game, tmp_path):
    original = game.read_bytes()
    assert kept(tmp_path) == []
    for name in ("one", "two"):
        save(window, name)
        settle(window)
    assert kept(tmp_path) == [{"DISK", "ONE", "TWO"}] and "is kept in" in window.messages
    reopen(window, game)
    assert "Using the written copy" in window.messages
    window.machine.disk.save(tmp_path / "now.dsk")
    assert names_on(tmp_path / "now.dsk") == {"DISK", "ONE", "TWO"}
    from_menu(window, "untouched original")
    reopen(window, game)
    window.machine.disk.save(tmp_path / "now.dsk")
    assert names_on(tmp_path / "now.dsk") == {"DISK"}
    assert kept(tmp_path) == [{"DISK", "ONE", "TWO"}] and game.read_bytes() == original


LEAVINGS = {
    "reset": lambda window: window.tap("F5"),
    "eject": lambda window: from_menu(window, "Eject"),
    "blank": lambda window: from_menu(window, "blank"),
    "model": lambda window: window.player.session.start(booted("48k"), ""),
    "exit": lambda window: window.player.session.close(),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", LEAVINGS)
def test_a_save_is_kept_at_once_when_the_disk_is_left(window, tmp_path, way):
    window.player.settings.hurry_disks = False
    save(window, "one")
    assert kept(tmp_path) == []
    LEAVINGS[way](window)
    assert kept(tmp_path) == [{"DISK", "ONE"}]


@pytest.mark.parametrize("way", ["rewind", "quick load"])
def test_going_back_loses_no_kept_copy(window, tmp_path, way):
    window.tap("F2")
    settle(window)
    save(window, "one")
    settle(window)
    window.player.session.rewind(3) if way == "rewind" else window.tap("F3")
    settle(window)
    assert kept(tmp_path) == [{"DISK", "ONE"}]
    save(window, "two")
    settle(window)
    assert kept(tmp_path) == [{"DISK", "TWO"}, {"DISK", "ONE"}]


@pytest.mark.slow
def test_a_damaged_copy_is_reported_and_not_overwritten(window, game, tmp_path):
    save(window, "one")
    settle(window)
    (copy,) = (tmp_path / "saves").glob("*.dsk")
    copy.write_bytes(b"EXTENDED rubbish")
    reopen(window, game)
    assert "untouched game A.dsk is used" in window.messages
    save(window, "two")
    settle(window)
    assert names_on(copy) == {"DISK", "TWO"}
    assert next(copy.parent.glob("*earlier*")).read_bytes() == b"EXTENDED rubbish"


def test_disks_are_swapped_without_a_reset(window, tmp_path):
    other = disk_with(tmp_path / "game B.dsk", "other")
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for name in ("1.dsk", "2.dsk"):
            archive.write(other, name)
    machine = window.machine
    from_menu(window, "Insert game B.dsk")
    assert inserted(window) == "game B.dsk"
    window.drop(tmp_path / "both.zip")
    window.choose("Put it in")
    assert inserted(window) == "1.dsk"
    from_menu(window, "Insert 2.dsk")
    assert window.machine is machine and "this is disk" in machine.screen.text()
    machine.basic.enter('LOAD "other"')
    window.run_until("this is other")


@pytest.mark.slow
def test_a_blank_disk_is_kept_and_offered_again(window, tmp_path):
    from_menu(window, "blank")
    save(window, "one")
    from_menu(window, "Insert game A.dsk")
    from_menu(window, ".new-")
    save(window, "two")
    settle(window)
    assert kept(tmp_path)[0] == {"ONE", "TWO"}


@pytest.mark.parametrize("hurries", [True, False])
def test_a_busy_disk_shows_and_hurries(window, hurries, monkeypatch):
    player = window.player
    player.settings.hurry_disks = hurries
    window.machine.basic.enter("CAT")
    window.machine.run_until(lambda: window.machine.disk.busy)
    assert "Disk reading" in player._status(None)
    monkeypatch.setattr("zxemu.player.player._TICK_SECONDS", 60)
    assert (len(list(player.advance())) > 1) == hurries


def test_a_hurried_disk_loads_as_an_unhurried_one_does(window):
    window.machine.basic.enter('CLS: LOAD "disk"')
    unhurried, pictures = window.machine.fork(), 0
    began = unhurried.frame_count
    while not window.machine.screen.text().startswith("this is disk"):
        list(window.player.advance())
        pictures += 1
        assert pictures < 500
    frames = window.machine.frame_count - began
    unhurried.run(frames=frames)
    assert pictures < frames
    assert capture(board_of(window.machine)) == capture(board_of(unhurried))


def test_a_tr_dos_disk_with_several_programs_offers_them(start, tmp_path):
    booted("pentagon")
    window = start()
    window.drop(disk_with(tmp_path / "a.trd", "one", "two"))
    assert list(window.rows()) == ["one", "two"]
    window.choose("two")
    window.run_until("this is two")


def test_a_tr_dos_save_is_kept_as_a_trd(start, tmp_path):
    booted("pentagon")
    window = start()
    window.drop(disk_with(tmp_path / "a.trd", "one"))
    window.run_until("this is one")
    window.machine.basic.enter('RANDOMIZE USR 15619: REM : SAVE "two"')
    window.machine.run(seconds=10)
    settle(window)
    (copy,) = (tmp_path / "saves").glob("a.written-*.trd")
    assert names_on(copy) == {"one.B", "two.B"}


def test_a_disk_goes_elsewhere_if_the_save_folder_cannot_be_written(window, tmp_path, monkeypatch):
    (tmp_path / "saves").write_text("in the way")
    monkeypatch.chdir(tmp_path)
    save(window, "one")
    settle(window)
    assert names_on(tmp_path / "game-A.dsk") == {"DISK", "ONE"} and "instead" in window.messages
