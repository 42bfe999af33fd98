import pygame

from tests.player.games import listing

SHIFT = pygame.KMOD_LSHIFT


def test_the_arrows_press_each_games_own_keys(start, tmp_path):
    window = start()
    window.drop(file := listing(tmp_path))
    window.tap("F6", mod=SHIFT)
    window.choose("Q A O P SPACE")
    window.tap("F6", mod=SHIFT)
    window.choose("Fire")
    window.tap("RETURN")
    window.tap("ESCAPE")
    window.drop(file)
    for key, code in (("LEFT", ord("o")), ("UP", ord("q")), ("LALT", 13)):
        window.down(key)
        window.run_until(f"key {code}.")
        window.up(key)
        window.run_until("key 0.")
    window.drop(listing(tmp_path, f"1 REM\n{file.read_text()}", "other.bas"))
    window.run_until("key 0.")
    window.down("LEFT")
    window.run_until("key 8.")  # the cursor key


def test_a_gamepad_presses_them_too(start, tmp_path, monkeypatch):
    window = start()
    window.drop(listing(tmp_path))
    window.tap("F6", mod=SHIFT)
    window.choose("Q A O P M")
    monkeypatch.setattr("zxemu.player.input.gamepads.Gamepads.directions", lambda _: [{"fire"}])
    window.run_until(f"key {ord('m')}.")


def test_it_shows_while_the_arrows_are_a_joystick(start):
    window = start()
    plain = window.pixels()[:40]
    window.player.settings.arrows_as_joystick = True
    assert (window.pixels()[:40] != plain).any()
