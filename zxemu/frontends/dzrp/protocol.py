"""How DZRP 2.1 frames its messages. Numbers are little-endian."""

import struct
from enum import IntEnum
from typing import NamedTuple

from zxemu.errors import ZxError
from zxemu.files import MAX_FILE_BYTES

VERSION = bytes((2, 1, 0))

_HEADER = struct.Struct("<IBB")  # the payload's length, a sequence number and the command
_LONGEST_TEXT_BYTES = 0x1000
_NOTIFICATION, _PAUSED = 0, 1  # in place of a sequence number, and the one kind that there is


class BadMessage(ZxError):
    """The connection cannot go on."""


class Command(IntEnum):
    """13 and 14 are missing: they patch breakpoints into a real Next, over a serial line."""

    INIT = 1
    CLOSE = 2
    GET_REGISTERS = 3
    SET_REGISTER = 4
    WRITE_BANK = 5
    CONTINUE = 6
    PAUSE = 7
    READ_MEM = 8
    WRITE_MEM = 9
    SET_SLOT = 10
    GET_TBBLUE_REG = 11
    SET_BORDER = 12
    LOOPBACK = 15
    GET_SPRITES_PALETTE = 16
    GET_SPRITES_CLIP_WINDOW = 17
    GET_SPRITES = 18
    GET_SPRITE_PATTERNS = 19
    READ_PORT = 20
    WRITE_PORT = 21
    EXEC_ASM = 22
    INTERRUPT_ON_OFF = 23
    ADD_BREAKPOINT = 40
    REMOVE_BREAKPOINT = 41
    ADD_WATCHPOINT = 42
    REMOVE_WATCHPOINT = 43
    READ_STATE = 50
    WRITE_STATE = 51


class Reason(IntEnum):
    """Why the machine has stopped."""

    STEP_ENDED = 0
    PAUSED = 1
    BREAKPOINT = 2
    WATCHED_READ = 3
    WATCHED_WRITE = 4
    OTHER = 255


class _Payload(NamedTuple):
    fields: str = ""  # as `struct` spells them
    longest_tail_bytes: int = 0  # of the data or text that follows


_PAYLOADS = {
    Command.INIT: _Payload("3x", _LONGEST_TEXT_BYTES),
    Command.SET_REGISTER: _Payload("BH"),
    Command.WRITE_BANK: _Payload("B", 0x10000),
    # The last five bytes offer a faster way to step, which a server may pass over.
    Command.CONTINUE: _Payload("?H?H5x"),
    Command.READ_MEM: _Payload("xHH"),
    Command.WRITE_MEM: _Payload("xH", 0x10000),
    Command.SET_SLOT: _Payload("BB"),
    Command.GET_TBBLUE_REG: _Payload("B"),
    Command.SET_BORDER: _Payload("B"),
    Command.LOOPBACK: _Payload("", 0x2000),
    Command.GET_SPRITES_PALETTE: _Payload("B"),
    Command.GET_SPRITES: _Payload("BB"),
    Command.GET_SPRITE_PATTERNS: _Payload("", 4),  # DeZog sends two bytes where DZRP has two words
    Command.READ_PORT: _Payload("H"),
    Command.WRITE_PORT: _Payload("HB"),
    Command.EXEC_ASM: _Payload("x", 0x10000),
    Command.INTERRUPT_ON_OFF: _Payload("?"),
    Command.ADD_BREAKPOINT: _Payload("HB", _LONGEST_TEXT_BYTES),
    Command.REMOVE_BREAKPOINT: _Payload("H"),
    Command.ADD_WATCHPOINT: _Payload("HBHB"),
    Command.REMOVE_WATCHPOINT: _Payload("HBHB"),
    Command.WRITE_STATE: _Payload("", MAX_FILE_BYTES),
}


class Request(NamedTuple):
    sequence_number: int
    command: Command
    arguments: tuple[int | bytes, ...]


def take_request(received: bytearray, is_first: bool) -> Request | None:
    """Remove a request, if all of it has come. A bad one is refused by its header alone."""
    if len(received) < _HEADER.size:
        return None
    length, sequence_number, number = _HEADER.unpack_from(received)
    try:
        command = Command(number)
    except ValueError:
        raise BadMessage(f"{number} is not a command that zxemu knows.") from None
    if is_first and command != Command.INIT:
        raise BadMessage(f"{command.name} came before INIT.")
    if sequence_number == _NOTIFICATION:
        raise BadMessage(f"{command.name} has no sequence number.")
    payload = _PAYLOADS.get(command, _Payload())
    fields = struct.Struct("<" + payload.fields)
    if not fields.size <= length <= fields.size + payload.longest_tail_bytes:
        raise BadMessage(f"{command.name} cannot be {length} bytes long.")
    end = _HEADER.size + length
    if len(received) < end:
        return None
    arguments = fields.unpack_from(received, _HEADER.size)
    if payload.longest_tail_bytes:
        arguments += (bytes(received[_HEADER.size + fields.size : end]),)
    del received[:end]
    return Request(sequence_number, command, arguments)


def response(sequence_number: int, payload: bytes) -> bytes:
    """Unlike a request's, its length counts the sequence number."""
    return struct.pack("<IB", len(payload) + 1, sequence_number) + payload


def pause_notification(reason: Reason, address: int, bank: int, remark: str = "") -> bytes:
    payload = struct.pack("<BBHB", _PAUSED, reason, address, (bank + 1) & 0xFF) + text(remark)
    return response(_NOTIFICATION, payload)


def bank_of(bank_plus_one: int) -> int | None:
    """Beside an address, 0 stands for whatever is paged in."""
    return bank_plus_one - 1 if bank_plus_one else None


def text(words: str) -> bytes:
    return words.encode("ascii", "replace") + b"\0"
