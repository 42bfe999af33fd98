"""A server in the test's own thread, which has a turn whenever its client waits."""

from contextlib import closing

import zxemu
from tests.frontends.dzrp.client import Client
from zxemu.frontends.dzrp.server import Server

ROM = bytes(0x38) + b"\xfb\xc9" + bytes(0x4000 - 0x3A)  # an interrupt does EI, RET
_ROM_COUNTS = {"128k": 2, "plus3": 4, "next": 5}


def bare_machine(model):
    return zxemu.Machine(model, rom=ROM * _ROM_COUNTS.get(model, 1))


class Served:
    def __init__(self, zx, stack):
        self.zx, self.reports, self._stack = zx, [], stack
        self.server = stack.enter_context(closing(Server(zx, 0, self.reports.append)))

    def give_turn(self):
        if self.server.is_stopped or not self.reports or "left" in self.reports[-1]:
            self.server.serve(0)
        else:
            self.server.run_headless(iter([False, True]).__next__)

    def connect(self):
        client = Client(self.server.address, self.give_turn)
        self._stack.callback(client.socket.close)
        return client

    def client(self):
        client = self.connect()
        assert client.greet()[0] == 0
        return client
