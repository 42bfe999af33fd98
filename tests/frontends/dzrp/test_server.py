import pickle
import random
import re
import struct
import subprocess
import sys
from contextlib import closing, suppress

import pytest

import zxemu
from tests.frontends.dzrp import client as dzrp
from tests.frontends.dzrp.client import Client, Ended, message
from tests.frontends.dzrp.served import ROM
from zxemu.frontends.dzrp.server import Server


def test_only_the_loopback_address_is_served(serve):
    assert serve().server.address[0] == "127.0.0.1"


def test_a_port_in_use_is_explained(serve):
    served = serve()
    with pytest.raises(zxemu.UsageError, match="cannot be used: Address already in use"):
        Server(served.zx, served.server.address[1], print)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (message(99), "99 is not a command"),
        (message(dzrp.PAUSE, sequence_number=0), "no sequence number"),
        (message(dzrp.READ_MEM, b"\0\0"), "2 bytes long"),
        (message(dzrp.PAUSE, b"\0"), "1 bytes long"),
        (struct.pack("<IBB", 0x10004, 1, dzrp.WRITE_MEM), "65540 bytes long"),
        (struct.pack("<IBB", 0xFFFFFFFF, 1, dzrp.WRITE_STATE), "4294967295 bytes long"),
        (message(dzrp.SET_REGISTER, b"\x0c\0\0"), "no register 12"),
        (message(dzrp.SET_REGISTER, b"\x0d\3\0"), "im"),
        (message(dzrp.WRITE_STATE, pickle.dumps({})), "saved state: is damaged"),
        (message(dzrp.WRITE_STATE, b'{"format": "zxemu-state", "version": 2}'), "no known model"),
    ],
)
def test_a_bad_message_ends_its_connection_and_nothing_else(serve, data, cause):
    served = serve()
    client = served.client()
    client.start_at(0x8000, "18fe")
    client.break_at(0x8000)
    state = client.ask(dzrp.READ_STATE)
    client.send(data)
    with pytest.raises(Ended):
        client.receive()
    assert cause in served.reports[-2]
    assert not served.zx.debug.breakpoints
    assert served.client().ask(dzrp.READ_STATE) == state


def test_other_connections_do_not_disturb_the_client(serve):
    served = serve()
    silent = [served.connect() for _ in range(10)]
    client = served.client()
    silent[-1].send(message(dzrp.WRITE_MEM, b"\0\0\x80x"))
    second = served.connect()
    assert second.greet()[0] == 1
    for each in (silent[0], silent[-1], second):
        with pytest.raises(Ended):
            each.receive()
    assert client.read(0x8000) == b"\0"


def test_messages_may_come_in_pieces_or_together(serve):
    client = serve().client()
    for byte in message(dzrp.LOOPBACK, b"slow", 7):
        client.send(bytes([byte]))
    client.send(message(dzrp.LOOPBACK, b"one", 8) + message(dzrp.LOOPBACK, b"two", 9))
    assert [client.receive() for _ in range(3)] == [b"\7slow", b"\x08one", b"\x09two"]


def test_closing_lets_the_machine_run_and_the_next_client_stops_it(serve):
    served = serve()
    assert served.client().ask(dzrp.CLOSE) == b""
    assert not served.server.is_stopped
    served.client()
    assert served.server.is_stopped


@pytest.mark.parametrize("model", ["16k", "plus3"])
def test_random_requests_never_end_the_server(serve, model):
    served, chance = serve(model), random.Random(16)
    lengths = {4: 3, 5: 0x2001, 6: 11, 8: 5, 9: 9, 10: 2, 11: 1, 12: 1, 16: 1, 17: 0, 18: 2, 19: 4}
    lengths |= {20: 2, 21: 3, 22: 6, 23: 1, 40: 4, 41: 2, 42: 6, 43: 6, 51: 9, 3: 0, 7: 0}
    client = served.client()
    for command, length in list(lengths.items()) * 6:
        payload = bytes(chance.choice([0, 1, 3, 7, 255, byte]) for byte in chance.randbytes(length))
        client.send(message(command, payload))
        try:
            while client.receive()[0] == 0:  # a notification
                pass
        except Ended:
            client = served.client()
    with suppress(Ended):
        client.send(chance.randbytes(100))
    assert served.client().ask(dzrp.LOOPBACK, tail=b"alive") == b"alive"


def test_the_command_serves_without_a_window(tmp_path):
    (rom := tmp_path / "own.rom").write_bytes(ROM)
    command = [sys.executable, "-m", "zxemu", "debug", "--rom", rom, "--dzrp", "0", "--headless"]
    command += ["-c", "watch $9000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            found = (re.search(r"DeZog on (.+):(\d+)", line) for line in process.stderr)
            host, port = next(filter(None, found)).groups()
            with closing((client := Client((host, int(port)))).socket):
                client.greet()
                client.start_at(0x8000, "3e07 320090")
                assert client.run(0x8002)[:2] == (dzrp.STEP_ENDED, 0x8002)
                assert client.run()[:2] == (dzrp.OTHER, 0x8005)
        finally:
            process.terminate()
