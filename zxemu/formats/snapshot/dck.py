"""Timex cartridges: the .dck format."""

from zxemu.formats.binary import Cursor
from zxemu.formats.faults import fault
from zxemu.formats.snapshot.contents import CHUNK_BYTES, Cartridge, Chunk

_BANKS = _DOCK, _EXROM, _HOME = 0x00, 0xFE, 0xFF
_WRITABLE, _STORED = 1, 2  # the bits of a chunk's type
_MAX_RECORDS = 16


def is_dck(data: bytes) -> bool:
    offset = 0
    for _ in range(len(_BANKS)):
        record = data[offset : offset + 9]
        if len(record) < 9 or record[0] not in _BANKS or not 0 < max(record[1:]) <= 3:
            return False
        offset += 9 + CHUNK_BYTES * sum(bool(kind & _STORED) for kind in record[1:])
        if offset == len(data):
            return True
    return False


def read_dck(data: bytes) -> Cartridge:
    cursor, cartridge = Cursor(data, "a bank"), Cartridge()
    banks = {_DOCK: cartridge.dock, _EXROM: cartridge.exrom, _HOME: cartridge.home}
    for _ in range(_MAX_RECORDS):
        bank, *kinds = cursor.take(9)
        if bank not in _BANKS or max(kinds) > 3:
            raise fault("is not a Timex cartridge: it has an unknown bank or type of memory.")
        for number, kind in enumerate(kinds):
            if kind:
                memory = cursor.take(CHUNK_BYTES) if kind & _STORED else bytes(CHUNK_BYTES)
                banks[bank][number] = Chunk(memory, bool(kind & _WRITABLE))
        if cursor.at_padding:
            break
    if cartridge == Cartridge():
        raise fault("is a cartridge with no memory in it.")
    return cartridge
