import struct
import zipfile

import pygame
import pytest

from tests.player.games import listing, tape_that_prints


@pytest.fixture
def two_sides(tmp_path):
    with zipfile.ZipFile(tmp_path / "game.zip", "w") as archive:
        for side in "AB":
            archive.write(tape_that_prints(tmp_path / "t.tap", f"side {side}"), f"Side {side}.tap")
    return tmp_path / "game.zip"


def test_browsing_starts_beside_the_game_and_recent_files_are_offered(start, tmp_path):
    window = start()
    first, gone, _ = (listing(tmp_path, f"10 REM {name}", f"{name}.bas") for name in "abc")
    for file in (first, gone):
        window.drop(file)
    gone.unlink()
    window.tap("F6")
    assert "recent" in window.rows()["a.bas"] and "b.bas" not in window.rows()
    window.choose("Open a file")
    assert "c.bas" in window.rows()


@pytest.mark.parametrize("way", [["Side B"], ["Open a file", "game.zip", "Side B"]])
def test_another_game_in_the_zip_is_opened(start, two_sides, way):
    window = start()
    window.drop(two_sides)
    window.tap("F6")
    for label in way:
        window.choose(label)
    window.finish_opening()
    window.run_until("0 OK")
    assert "side B" in window.machine.basic.listing()


def test_another_side_in_the_zip_is_inserted(start, two_sides):
    window = start()
    window.drop(two_sides)
    window.run_until("0 OK")
    window.tap("F7")
    window.choose("Insert Side B")
    window.machine.basic.execute('LOAD ""')
    assert "side B" in window.machine.basic.listing()


def test_a_tzxs_own_menu_winds_the_tape(start, tmp_path):
    blocks = b""
    for word in ("one", "two"):
        tap = tape_that_prints(tmp_path / "t.tap", word).read_bytes()
        blocks += b"\x10\xe8\x03" + tap[:21] + b"\x10\xe8\x03" + tap[21:]
    entries = b"\x02" + struct.pack("<hB3shB3s", 1, 3, b"One", 3, 3, b"Two")
    select = b"\x28" + struct.pack("<H", len(entries)) + entries
    (tmp_path / "both.tzx").write_bytes(b"ZXTape!\x1a\x01\x14" + select + blocks)
    window = start()
    window.tap("F7")
    window.drop(tmp_path / "both.tzx")
    window.choose("Wind to Two")
    window.machine.basic.execute('LOAD ""')
    assert "two" in window.machine.basic.listing()


def test_a_catalogue_program_shows_its_keys(start):
    window = start()
    window.drop("demo")
    assert "SPACE returns to BASIC" in window.messages


@pytest.mark.parametrize("model", ["48k", "128k", "zx81"])
def test_a_pasted_line_is_entered(start, monkeypatch, model):
    monkeypatch.setattr(pygame.scrap, "get_text", lambda: '10 PRINT "HELLO"')
    window = start(model)
    window.tap("INSERT", mod=pygame.KMOD_LSHIFT)
    window.run(50)
    assert window.machine.basic.listing().split() == ["10", "PRINT", '"HELLO"']
