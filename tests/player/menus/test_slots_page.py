import pygame

from tests.player.games import listing


def open_slots(window):
    window.tap("F3", mod=pygame.KMOD_LSHIFT)


def test_a_slot_shows_its_picture_and_is_not_replaced_unasked(start):
    window = start()
    window.machine.basic.execute("BORDER 2: PAPER 2: CLS")
    red = window.machine.screen.pixels[100, 100]
    open_slots(window)
    window.type("4s")
    window.tap("ESCAPE")
    window.machine.basic.execute("BORDER 7: PAPER 7: CLS")
    window.run(2)
    open_slots(window)
    window.type("4s")
    pixels = window.pixels()
    assert abs(pixels[len(pixels) // 2, pixels.shape[1] // 2] - red.astype(int)).max() < 4
    window.tap("RETURN")
    window.run(2)
    assert (window.machine.screen.pixels[100, 100] == red).all()


def test_games_of_one_name_keep_their_own_slots_and_damage_is_survived(start, tmp_path):
    window = start()
    for text in ("10 REM one", "10 REM two"):
        window.drop(listing(tmp_path, text))
        open_slots(window)
        window.type("s")
    files = list((tmp_path / "saves").iterdir())
    assert len(files) == 2
    for file in files:
        file.write_bytes(b"damaged")
    running = window.machine
    window.tap("ESCAPE")
    open_slots(window)
    window.tap("RETURN")
    assert window.machine is running and "slot1" in window.messages
