"""The pointer, judged by what a program reads from the Kempston mouse's ports."""

import pygame
import pytest

import zxemu

BUTTONS_AT, X_AT, Y_AT = 0x9000, 0x9001, 0x9002
# DI, then for ever: LD A,high; IN A,($DF); LD (address),A for $FADF, $FBDF and $FFDF.
POLLER = bytes.fromhex("f3 3efa dbdf 320090 3efb dbdf 320190 3eff dbdf 320290 18e9")
PLACE = pygame.Rect(100, 100, 2, 2)


@pytest.fixture
def window(start):
    zx = zxemu.Machine("48k", addons=["mouse"])
    zx.memory[0x8000 : 0x8000 + len(POLLER)] = POLLER
    zx.cpu.pc = 0x8000
    window = start(zx)
    window.player.settings.border = "none"
    window.player.window._window.size = (768, 576)  # three times the paper
    return window


def move(window, right, down):
    window.send(pygame.Event(pygame.MOUSEMOTION, pos=(0, 0), rel=(right, down), buttons=(0, 0, 0)))


def readings(window, address, frames):
    return [window.run(1) or window.machine.memory[address] for _ in range(frames)]


def test_nothing_reaches_the_machine_until_a_click_has_captured_the_pointer(window):
    move(window, 30, 0)
    window.click(PLACE)
    assert "Shift+F2 releases" in window.messages
    assert readings(window, BUTTONS_AT, 3) == [255] * 3
    assert window.machine.memory[X_AT] == 0


def test_slow_movement_adds_up_at_the_pictures_scale(window):
    window.click(PLACE)
    for _ in range(31):
        move(window, 1, -2)
        window.run(1)
    assert (window.machine.memory[X_AT], window.machine.memory[Y_AT]) == (10, 20)


def test_a_flick_is_spread_out_and_its_click_comes_at_the_end(window):
    window.click(PLACE)
    move(window, 300, 0)
    window.click(PLACE)
    assert readings(window, X_AT, 4) == [31, 62, 93, 100]
    assert readings(window, BUTTONS_AT, 5) == [253] * 4 + [255]


@pytest.mark.parametrize(
    "leave",
    [
        lambda window: window.tap("F2", mod=pygame.KMOD_LSHIFT),
        lambda window: window.tap("F1"),
        lambda window: window.send(pygame.Event(pygame.WINDOWFOCUSLOST)),
    ],
    ids=["key", "overlay", "focus"],
)
def test_releasing_lets_the_buttons_go(window, leave):
    window.click(PLACE)
    window.send(pygame.Event(pygame.MOUSEBUTTONDOWN, pos=(0, 0), button=pygame.BUTTON_RIGHT))
    assert readings(window, BUTTONS_AT, 9) == [254] * 9
    leave(window)
    move(window, 30, 0)
    assert "released" in window.messages
    assert readings(window, BUTTONS_AT, 1) + readings(window, X_AT, 1) == [255, 0]


def test_a_machine_without_a_mouse_leaves_the_pointer_alone(start):
    window = start()
    window.click(PLACE)
    assert not window.player.mouse.is_captured
