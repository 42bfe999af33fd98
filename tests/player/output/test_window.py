from dataclasses import replace

import numpy as np
from PIL import Image


def test_the_window_and_its_screenshot_use_the_frames_own_palette(start, monkeypatch, tmp_path):
    window = start()
    session = window.player.session
    frame = session.run_frame()
    for colour in ((10, 20, 30), (200, 100, 50)):
        palette = np.zeros((256, 3), np.uint8)
        palette[255] = colour
        coloured = replace(frame, image=np.full_like(frame.image, 255), palette=palette)
        monkeypatch.setattr(session, "_next_frame", lambda coloured=coloured: coloured)
        window.run(1)
        assert tuple(window.pixels()[100, 100]) == colour
    window.tap("F12")
    with Image.open(next(tmp_path.rglob("*.png"))) as picture:
        assert picture.convert("RGB").getpixel((0, 0)) == colour


def test_blending_shows_the_average_light_of_two_frames(start):
    window = start()
    # For ever: EI, HALT, and swap the border between black and white.
    window.machine.memory[0x8000:0x8009] = bytes.fromhex("AF FB 76 EE 07 D3 FE 18 F8")
    window.machine.cpu.pc = 0x8000
    window.run(5)
    greys = []
    for blends in (False, False, True, True):
        window.player.settings.blend_frames = blends
        window.run(1)
        greys.append(int(window.pixels()[200, 5, 0]))
    assert min(greys[:2]) == 0
    assert greys[2:] == [round(max(greys[:2]) * 0.5 ** (1 / 2.2))] * 2
