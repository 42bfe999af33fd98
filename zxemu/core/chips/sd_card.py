"""An SDHC card in SPI mode. It holds one block, and asks Python to fill it or to take it.

For each byte that the host shifts out, the card shifts one back. A command is six bytes. Its
reply follows after a byte's pause, and data goes either way as a token, a block and a CRC.
"""

import numpy as np

from zxemu.core.build.jit import compiled, inline, widen
from zxemu.core.records import Array, Derived, Record, array
from zxemu.core.wiring import ask_for_service
from zxemu.core.z80.state import Cpu

SECTOR_BLOCK_BYTES, REGISTER_BLOCK_BYTES = 512 + 2, 16 + 2  # each with its CRC
COMMAND_BYTES, MOST_REPLY_BYTES = 6, 6
RESTING, SENDING, AWAITING_TOKEN, RECEIVING = range(4)  # activities
NOTHING, READ_SECTOR, WRITE_SECTOR, READ_CSD, READ_CID = range(5)  # what Python is asked for
PAUSE_PLACE, TOKEN_PLACE = -2, -1  # what is sent before a block's first byte

_GO_IDLE, _START, _CHECK_VOLTAGE, _SEND_CSD, _SEND_CID, _STOP, _SEND_STATUS = 0, 1, 8, 9, 10, 12, 13
_SET_BLOCK_LENGTH, _READ_ONE, _READ_MANY, _WRITE_ONE, _WRITE_MANY = 16, 17, 18, 24, 25
_APPLICATION, _READ_OCR, _SWITCH_CRC = 55, 58, 59
_EXPECT_BLOCKS, _APPLICATION_START = 23, 41  # only after _APPLICATION
_ILLEGAL_COMMAND, _BAD_PARAMETER = 0x04, 0x40  # in a reply, whose bit 0 says "idle"
_HIGH_CAPACITY, _POWERED_UP, _VOLTAGES = 1 << 30, 1 << 31, 0xFF8000
_BLOCK_TOKEN, _ONE_OF_MANY_TOKEN, _STOP_TOKEN, _OUT_OF_RANGE_TOKEN = 0xFE, 0xFC, 0xFD, 0x08
_ACCEPTED, _WRITE_ERROR, _BUSY, _SILENT = 0xE5, 0xED, 0x00, 0xFF


class SdCard(Record):
    sector_count: Derived[int]
    is_idle: int  # from a reset until it is started
    expects_application_command: int
    command: int  # the bytes so far, the first highest
    command_length: int
    reply: int  # the bytes still to go, likewise
    reply_length: int
    activity: int
    has_many_blocks: int
    sector: int
    request: int
    block_length: int
    place: int  # in the block
    block: Array = array(np.uint8, 1024)


@inline
def _reply(card: SdCard, value: int, length: int) -> None:
    card.reply, card.reply_length = value, length


@inline
def _answer(card: SdCard, errors: int, extra: int, extra_length: int) -> None:
    status = _SILENT << 8 | errors | card.is_idle
    _reply(card, status << 8 * extra_length | extra, 2 + extra_length)


@inline
def _start_sending(z: Cpu, card: SdCard, request: int, length: int) -> None:
    card.activity, card.place, card.block_length = SENDING, PAUSE_PLACE, length
    card.request = request
    ask_for_service(z)


@inline
def _start_transfer(z: Cpu, card: SdCard, index: int, sector: int) -> None:
    if sector >= card.sector_count:
        _answer(card, _BAD_PARAMETER, 0, 0)
        return
    card.sector, card.has_many_blocks = sector, index in (_READ_MANY, _WRITE_MANY)
    if index <= _READ_MANY:
        _start_sending(z, card, READ_SECTOR, SECTOR_BLOCK_BYTES)
    else:
        card.activity = AWAITING_TOKEN


@compiled
def _obey(z: Cpu, card: SdCard, index: int, argument: int) -> None:
    """Any command ends the transfer that was going on. In SPI mode, CRCs are not checked."""
    is_application = card.expects_application_command != 0
    card.expects_application_command = index == _APPLICATION
    card.activity = RESTING
    card.has_many_blocks = 0
    is_start = index == _START or (is_application and index == _APPLICATION_START)
    if index == _GO_IDLE:
        card.is_idle = 1
    elif is_start and argument & _HIGH_CAPACITY:  # it never starts for a host that knows no SDHC
        card.is_idle = 0
    _answer(card, 0, 0, 0)
    if is_start or index in (_GO_IDLE, _APPLICATION, _SWITCH_CRC):
        return
    if index == _CHECK_VOLTAGE:
        _answer(card, 0, argument & 0x1FF, 4)
    elif index == _READ_OCR:
        _answer(card, 0, _VOLTAGES | (0 if card.is_idle else _POWERED_UP | _HIGH_CAPACITY), 4)
    elif card.is_idle:
        _answer(card, _ILLEGAL_COMMAND, 0, 0)
    elif index in (_READ_ONE, _READ_MANY, _WRITE_ONE, _WRITE_MANY):
        _start_transfer(z, card, index, argument)
    elif index in (_SEND_CSD, _SEND_CID):
        _start_sending(z, card, READ_CSD if index == _SEND_CSD else READ_CID, REGISTER_BLOCK_BYTES)
    elif index == _SEND_STATUS:
        _answer(card, 0, 0, 1)
    elif not (index in (_STOP, _SET_BLOCK_LENGTH) or (is_application and index == _EXPECT_BLOCKS)):
        _answer(card, _ILLEGAL_COMMAND, 0, 0)


@inline
def _send(z: Cpu, card: SdCard) -> int:
    if card.reply_length:
        card.reply_length -= 1
        return card.reply >> 8 * card.reply_length & 0xFF
    if card.request == WRITE_SECTOR:
        return _BUSY
    if card.activity != SENDING or card.request != NOTHING:
        return _SILENT
    place = card.place
    card.place += 1
    if place == PAUSE_PLACE:
        return _SILENT
    if place == TOKEN_PLACE:
        if card.has_many_blocks and card.sector >= card.sector_count:
            card.activity = RESTING
            return _OUT_OF_RANGE_TOKEN
        return _BLOCK_TOKEN
    if card.place >= card.block_length:
        card.activity = RESTING
        if card.has_many_blocks:
            card.sector += 1
            _start_sending(z, card, READ_SECTOR, SECTOR_BLOCK_BYTES)
    return widen(card.block[place & 1023])


@inline
def _receive_data(z: Cpu, card: SdCard, value: int) -> None:
    card.block[card.place & 1023] = value
    card.place += 1
    if card.place >= SECTOR_BLOCK_BYTES:
        card.activity = AWAITING_TOKEN if card.has_many_blocks else RESTING
        is_on_card = card.sector < card.sector_count
        _reply(card, (_ACCEPTED if is_on_card else _WRITE_ERROR) << 8 | _BUSY, 2)
        if is_on_card:
            card.request = WRITE_SECTOR
            ask_for_service(z)


@inline
def _receive(z: Cpu, card: SdCard, value: int) -> None:
    if card.activity == RECEIVING:
        _receive_data(z, card, value)
    elif card.command_length or value >> 6 == 1:
        card.command = (card.command << 8 | value) & 0xFFFF_FFFF_FFFF
        card.command_length += 1
        if card.command_length >= COMMAND_BYTES:
            card.command_length = 0
            _obey(z, card, card.command >> 40 & 0x3F, card.command >> 8 & 0xFFFF_FFFF)
    elif card.activity == AWAITING_TOKEN:
        if value == (_ONE_OF_MANY_TOKEN if card.has_many_blocks else _BLOCK_TOKEN):
            card.activity, card.place = RECEIVING, 0
        elif value == _STOP_TOKEN and card.has_many_blocks:
            card.activity = RESTING
            _reply(card, _SILENT << 8 | _BUSY, 2)


@compiled
def exchange(z: Cpu, card: SdCard, value: int) -> int:
    """Eight clocks, while the card is selected."""
    sent = _send(z, card)
    if card.request != WRITE_SECTOR:
        _receive(z, card, value & 0xFF)
    return sent


@inline
def deselect(card: SdCard) -> None:
    """A transfer goes on when it is selected again, but half a command or reply does not."""
    card.command_length = card.reply_length = 0
