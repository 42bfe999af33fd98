"""The window beside a debugger."""

from contextlib import closing

import pytest

from tests.frontends.dzrp import client as dzrp
from tests.frontends.dzrp.served import bare_machine
from zxemu.frontends.dzrp.server import Server


@pytest.fixture
def debugged(start):
    puppet = start(bare_machine("48k"))
    with closing(Server(puppet.machine, 0, print)) as server:
        puppet.player.remote = server
        client = dzrp.Client(server.address, lambda: list(puppet.player.advance()))
        with closing(client.socket):
            client.greet()
            yield puppet, client


def test_a_stopped_machine_shows_what_is_written_to_its_screen(debugged):
    puppet, client = debugged
    client.start_at(0x8000, "af d3fe 18fe")  # would make the border black
    client.ask(dzrp.SET_BORDER, "B", 1)
    tstates = puppet.machine.tstates
    client.write(0x5800, b"\x20" * 768)
    image = puppet.player.session.game.image
    assert (image[0, 0], image[150, 150]) == (1, 4)
    assert puppet.machine.tstates == tstates
    assert puppet.player.remote.status == "Stopped at $8000"


def test_the_windows_frames_run_to_a_breakpoint_even_in_a_copy_of_the_machine(debugged):
    puppet, client = debugged
    client.start_at(0x8000, "010030 0b 78 b1 20fb 18fe")  # counts down for four frames
    client.break_at(0x8008)
    puppet.machine.debug.break_at(0x8003, when=lambda zx: zx.cpu.bc == 1)
    puppet.player.session.save_slot(0)
    puppet.player.session.load_slot(0)
    assert client.run()[:2] == (dzrp.OTHER, 0x8003)
    assert client.run()[:2] == (dzrp.BREAKPOINT, 0x8008)
    assert puppet.machine.cpu.pc == 0x8008
    assert puppet.player.frames_run > 3


def test_another_kind_of_model_ends_the_connection(debugged):
    puppet, client = debugged
    puppet.player.session.start(bare_machine("128k"), "other")
    with pytest.raises(dzrp.Ended):
        client.receive()
