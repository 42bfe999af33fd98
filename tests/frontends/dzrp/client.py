"""A small DZRP client, written from the protocol's document. It shares nothing with the server."""

import socket
import struct

INIT, CLOSE, GET_REGISTERS, SET_REGISTER, WRITE_BANK, CONTINUE, PAUSE = range(1, 8)
READ_MEM, WRITE_MEM, SET_SLOT, GET_TBBLUE_REG, SET_BORDER = range(8, 13)
LOOPBACK, READ_PORT, WRITE_PORT, EXEC_ASM, INTERRUPT_ON_OFF = 15, 20, 21, 22, 23
ADD_BREAKPOINT, REMOVE_BREAKPOINT, ADD_WATCHPOINT, REMOVE_WATCHPOINT = range(40, 44)
GET_SPRITES_PALETTE, GET_SPRITES_CLIP_WINDOW, GET_SPRITES, GET_SPRITE_PATTERNS = range(16, 20)
READ_STATE, WRITE_STATE = 50, 51
STEP_ENDED, PAUSED, BREAKPOINT, WATCHED_READ, WATCHED_WRITE, OTHER = 0, 1, 2, 3, 4, 255

_REGISTERS = ["pc", "sp", "af", "bc", "de", "hl", "ix", "iy", "af_", "bc_", "de_", "hl_"]
_MOST_TURNS = 300


class Ended(Exception):
    """The server has closed the connection."""


def message(command, payload=b"", sequence_number=1):
    return struct.pack("<IBB", len(payload), sequence_number, command) + payload


class Client:
    def __init__(self, address, give_turn=None):
        """`give_turn` lets a server in this same thread do its work."""
        self.socket = socket.create_connection(address, timeout=60)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        self._give_turn = give_turn or (lambda: None)
        self._sequence_number = 0
        if give_turn:
            self.socket.settimeout(0.01)

    def send(self, data):
        for start in range(0, len(data), 0x1000):
            self.socket.sendall(data[start : start + 0x1000])
            self._give_turn()

    def _take(self, length):
        data = b""
        for _ in range(_MOST_TURNS):
            try:
                data += (part := self.socket.recv(length - len(data)))
            except TimeoutError:
                self._give_turn()
                continue
            except ConnectionError:
                raise Ended from None
            if not part:
                raise Ended
            if len(data) == length:
                return data
        raise AssertionError("The server says nothing.")

    def receive(self):
        return self._take(int.from_bytes(self._take(4), "little"))

    def ask(self, command, layout="", *fields, tail=b""):
        self._sequence_number = self._sequence_number % 255 + 1
        self.send(
            message(command, struct.pack("<" + layout, *fields) + tail, self._sequence_number)
        )
        response = self.receive()
        assert response[0] == self._sequence_number
        return response[1:]

    def greet(self):
        return self.ask(INIT, tail=b"\2\0\0a test\0")

    def registers(self):
        data = self.ask(GET_REGISTERS)
        *values, slot_count = struct.unpack_from("<12H3BxB", data)
        assert len(data) == 29 + slot_count
        named = zip([*_REGISTERS, "r", "i", "im"], values, strict=True)
        return dict(named, slots=list(data[29:]))

    def read(self, address, length=1):
        return self.ask(READ_MEM, "xHH", address, length)

    def write(self, address, data):
        self.ask(WRITE_MEM, "xH", address, tail=data)

    def start_at(self, address, code):
        self.write(address, bytes.fromhex(code))
        self.ask(SET_REGISTER, "BH", 0, address)
        self.ask(SET_REGISTER, "BH", 1, 0x7F00)

    def break_at(self, address, bank=-1):
        return self.ask(ADD_BREAKPOINT, "HBx", address, bank + 1)

    def resume(self, one=None, other=None):
        self.ask(CONTINUE, "?H?H5x", one is not None, one or 0, other is not None, other or 0)

    def stop(self):
        """The reason, address and bank in the next notification."""
        notification = self.receive()
        assert notification[:2] == b"\0\1"
        reason, address, bank_plus_one = struct.unpack_from("<BHB", notification, 2)
        self.remark = notification[6:-1].decode()
        return reason, address, bank_plus_one - 1

    def run(self, *goals):
        self.resume(*goals)
        return self.stop()
