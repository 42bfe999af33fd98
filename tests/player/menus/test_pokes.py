import pygame

from tests.player.games import listing


def open_pokes(window):
    window.tap("F7", mod=pygame.KMOD_LSHIFT)


def test_trainers_beside_the_game_switch_on_and_off(start, tmp_path):
    (tmp_path / "game.pok").write_text("NImmortal\nZ 8 40000 201 0\nNLives\nZ 8 40001 256 0\nY\n")
    window = start()
    window.drop(listing(tmp_path))
    window.machine.memory[40000] = 7
    open_pokes(window)
    window.choose("Immortal")
    assert (window.machine.memory[40000], window.rows()["Immortal"]) == (201, "on")
    window.choose("Immortal")
    assert (window.machine.memory[40000], window.rows()["Immortal"]) == (7, "off")
    window.choose("Lives")
    window.type("99\n")
    assert window.machine.memory[40001] == 99


def test_a_typed_poke_can_be_corrected_and_undone(start):
    window = start()
    open_pokes(window)
    window.choose("Type a poke")
    window.type("40000,420\n")
    assert "0 to 255" in window.messages
    window.tap("BACKSPACE")
    window.type("\n")
    assert window.machine.memory[40000] == 42
    open_pokes(window)
    window.choose("40000,42")
    assert window.machine.memory[40000] == 0
