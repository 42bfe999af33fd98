"""Starting SDL's video, and telling when there is no display to put a window on."""

import os
import sys

from zxemu.errors import ZxError

# What SDL falls back to when there is no desktop: it would run a window that nobody can see.
_INVISIBLE_DRIVERS = ("offscreen", "dummy", "evdev")


def check_display() -> None:
    """Raise a `ZxError` that points to --headless if no window can be shown."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Without these, X11 copies each picture through OpenGL and turns off the compositor.
    if sys.platform == "linux" and "WAYLAND_DISPLAY" not in os.environ:
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    os.environ.setdefault("SDL_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR", "0")
    os.environ.setdefault("SDL_VIDEO_X11_WMCLASS", "zxemu")
    os.environ.setdefault("SDL_VIDEO_WAYLAND_WMCLASS", "zxemu")
    import pygame

    try:
        pygame.display.init()
    except pygame.error as error:
        raise no_display(str(error)) from error
    if pygame.display.get_driver() in _INVISIBLE_DRIVERS and not os.environ.get("SDL_VIDEODRIVER"):
        pygame.display.quit()
        raise no_display("no desktop answers at DISPLAY or WAYLAND_DISPLAY")


def no_display(cause: str) -> ZxError:
    return ZxError(
        f"There is no display to open a window on ({cause}). Add --headless to run without one, "
        "for example: zxemu run demo --headless --seconds 5 --screenshot demo.png"
    )
