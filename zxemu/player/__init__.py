"""The pygame window. Importing this package does not import pygame."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from zxemu.player.output.desktop import check_display

if TYPE_CHECKING:
    from zxemu.board.frame import Frame
    from zxemu.machine.machine import Machine
    from zxemu.player.remote import Remote
    from zxemu.player.session.source import Source

__all__ = ["check_display", "play"]


def play(
    machine: Machine,
    *,
    title: str,
    source: Source | None = None,
    offer_catalogue: bool = False,
    seconds: float | None = None,
    frames: int | None = None,
    on_frame: Callable[[Frame], None] | None = None,
    reload: Callable[[], Machine | None] | None = None,
    open_options: dict[str, Any] | None = None,
    type_text: str = "",
    steady: bool | None = None,
    should_close: Callable[[], bool] = lambda: False,
    remote: Remote | None = None,
    on_machine: Callable[[Machine], None] = lambda _: None,
) -> Machine:
    """Show the machine until the window closes, and return the machine that was running then.

    `source` is the file that it was opened from, so that it can be restarted.
    `seconds` and `frames` close it after that much emulated time. `reload` is polled, and may
    return a machine to run instead. `open_options` go to the machines that the user opens.
    `steady` overrides the setting `steady_picture` for this run. `should_close` is polled too.
    `remote` is a debugger, which stops and starts the machine. `on_machine` is told of each
    machine that takes the place of the last, as in rewinding.
    """
    check_display()
    from zxemu.player.player import open_player

    with open_player(machine, title, open_options or {}, source) as player:
        player.remote, player.session.on_machine = remote, on_machine
        if steady is not None:
            player.settings.steady_picture = steady
        if offer_catalogue:
            player.controls.offer_programs()
        player.keyboard.feeder.type(type_text)
        player.run(
            seconds=seconds,
            frames=frames,
            on_frame=on_frame,
            reload=reload,
            should_close=should_close,
        )
        return player.session.machine
