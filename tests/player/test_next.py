"""A Next in the window."""

import numpy as np
import pygame
import pytest

import zxemu
from tests.assembling import start as start_code
from tests.blank import blank
from tests.outside import media
from zxemu.player.output.picture import cropped_surface, save_picture


def halted_next():
    """Its border is entry 16 of the ULA's palette, set to a colour above 255."""
    zx = blank("next")
    zx.nextregs[0x40], zx.nextregs[0x41] = 16, 0b111_111_00
    start_code(zx, "HALT")
    zx.run(frames=2)
    return zx


@pytest.mark.parametrize("is_blended", [False, True])
def test_all_512_colours_are_shown(is_blended, tmp_path):
    frame = next(halted_next().frames(1))
    earlier = (frame.image, frame.palette) if is_blended else None
    surface = cropped_surface(frame.image, frame.palette, "small", earlier)
    assert (surface.get_size(), surface.get_at((0, 0))[:3]) == ((576, 448), (255, 255, 0))
    save_picture(tmp_path / "a.png", frame.image, frame.palette)
    saved = pygame.surfarray.array3d(pygame.image.load(tmp_path / "a.png")).swapaxes(0, 1)
    assert np.array_equal(saved, frame.pixels)


def test_quick_saves_and_rewinding_bring_its_pages_back(start):
    puppet = start(halted_next())
    puppet.machine.pages[200][0] = 1
    puppet.run(30)
    puppet.tap("F2")
    puppet.machine.pages[200][0] = 2
    puppet.tap("F3")
    assert puppet.machine.pages[200][0] == 1
    puppet.player.session.rewind(30)
    assert puppet.machine.pages[200][0] == 0
    puppet.player.draw()


def test_the_pointer_and_the_wheel_work_its_own_mouse(start):
    puppet = start(halted_next())
    zx = puppet.machine
    start_code(zx, "again: LD BC,$FADF | IN D,(C) | INC B | IN E,(C) | JR {again}")
    puppet.run(1)
    before = zx.cpu.de
    puppet.click(pygame.Rect(5, 5, 2, 2))
    puppet.send(
        pygame.Event(pygame.MOUSEMOTION, rel=(30, 0)), pygame.Event(pygame.MOUSEWHEEL, y=-1)
    )
    puppet.run(8)
    assert (zx.cpu.d >> 4) - (before >> 12) == 1
    assert zx.cpu.e != before & 0xFF


def test_what_it_saves_on_the_card_is_there_next_time(start, tmp_path):
    media("next/sd")
    media("roms/enNextZX.rom")
    puppet = start(zxemu.Machine("next"))
    puppet.machine.basic.enter("10 REM kept")
    puppet.machine.basic.execute('SAVE "mine.bas"')
    puppet.run(110)
    assert b"kept" in (tmp_path / "saves/game.card/mine.bas").read_bytes()
    assert "is kept in" in puppet.messages
    puppet.player.session.start(zxemu.Machine("next"), "game")
    puppet.machine.basic.execute('LOAD "mine.bas"')
    assert puppet.machine.basic.listing() == "10 REM kept\n"


def test_a_save_that_its_folder_cannot_take_is_kept_in_an_image(start, tmp_path):
    media("next/sd")
    media("roms/enNextZX.rom")
    puppet = start(zxemu.Machine("next"))
    (tmp_path / "saves").mkdir(exist_ok=True)
    (tmp_path / "saves/game.card").touch()
    puppet.machine.basic.enter("10 REM not to be lost")
    puppet.machine.basic.execute('SAVE "mine.bas"')
    puppet.player.session.reset()
    assert b"not to be lost" in (tmp_path / "saves/game.img").read_bytes()
