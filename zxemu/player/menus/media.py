"""F7: the menu of the recording, the disk or the tape, each of which leads to the others."""

from collections.abc import Callable
from functools import partial

from zxemu.player.menus.disk import DiskMenu
from zxemu.player.menus.menu import Menu, Row, Show
from zxemu.player.menus.replay import ReplayMenu
from zxemu.player.menus.tape import TapeMenu
from zxemu.player.messages import Messages
from zxemu.player.session.session import Session


def media_menu(session: Session, messages: Messages, show: Show) -> Menu:
    machine = session.machine
    makers: dict[str, Callable[[Callable[[], list[Row]]], Menu]] = {}
    if machine.replay:
        makers["Recording"] = partial(ReplayMenu, session)
    if machine.disk.fitted:
        makers["Disk"] = partial(DiskMenu, session, show)
    makers["Tape"] = partial(TapeMenu, session, messages, show)

    def make(name: str) -> Menu:
        def others() -> list[Row]:
            rows = [Row(f"{each}…", partial(go_to, each)) for each in makers if each != name]
            if session.model.ula:
                verb = (
                    "Stop recording the" if ".rzx" in session.keepsakes.recorders else "Record an"
                )
                record = partial(session.keepsakes.toggle_recording, ".rzx", session.machine)
                rows.append(Row(f"{verb} RZX", record, "Insert"))
            return rows

        return makers[name](others)

    def go_to(name: str) -> None:
        show(make(name))

    first = next(iter(makers))
    uses_tape = machine.tape.blocks and not machine.disk.inserted
    return make("Tape" if first == "Disk" and uses_tape else first)
