"""The SPI port. E7 selects a device, and each access to EB exchanges a byte with it.

Only the first SD slot has a card in it. The flash chip and the Raspberry Pi are absent.
"""

from zxemu.core.build.jit import handler, inline
from zxemu.core.chips.sd_card import SdCard, deselect, exchange
from zxemu.core.records import Record
from zxemu.core.systems.next.registers import is_port_enabled
from zxemu.core.systems.next.state import Next

_PORT_ENABLE = 11
_FIRST_SLOT = 0b10


class Spi(Record):
    is_card_selected: int
    received: int
    card: SdCard


@inline
def _exchange(z: Next, spi: Spi, value: int) -> None:
    spi.received = exchange(z, spi.card, value) if spi.is_card_selected else 0xFF


@handler
def select_device(z: Next, spi: Spi, port: int, value: int) -> int:
    if is_port_enabled(z, _PORT_ENABLE):
        spi.is_card_selected = value & 3 == _FIRST_SLOT
        if not spi.is_card_selected:
            deselect(spi.card)
    return value


@handler
def write_data(z: Next, spi: Spi, port: int, value: int) -> int:
    if is_port_enabled(z, _PORT_ENABLE):
        _exchange(z, spi, value)
    return value


@handler
def read_data(z: Next, spi: Spi, port: int, value: int) -> int:
    """It gives what the last exchange brought, and starts the next."""
    if is_port_enabled(z, _PORT_ENABLE):
        value = spi.received
        _exchange(z, spi, 0xFF)
    return value
