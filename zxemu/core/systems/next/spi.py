"""The SPI port. E7 selects a device, and each access to EB exchanges a byte with it.

Only the first SD slot has a card in it. The flash chip and the Raspberry Pi are absent.
"""

from zxemu.core.build.jit import handler, inline
from zxemu.core.chips.sd_card import SdCard, deselect, exchange
from zxemu.core.records import Record
from zxemu.core.systems.next.registers import is_port_enabled
from zxemu.core.systems.next.state import Next
from zxemu.core.z80.clock import now

_PORT_ENABLE = 11
_FIRST_SLOT = 0b10
_EXCHANGE_TSTATES = 16
_STROBE_TSTATES = 1  # an access lasts for two clock edges, so it may come this much early


class Spi(Record):
    is_card_selected: int
    began_at: int  # the latest exchange
    arriving: int  # what that brings
    received: int  # what the one before brought
    card: SdCard


@inline
def _access(z: Next, spi: Spi, value: int) -> int:
    """Returns the last byte that has arrived. The DMA waits for it, but the CPU does not."""
    ticks_left = spi.began_at + _EXCHANGE_TSTATES * z.tstate_ticks - now(z)
    if z.is_bus_taken and ticks_left > 0:
        z.t += min(ticks_left, _EXCHANGE_TSTATES * z.tstate_ticks)
        ticks_left = 0
    arrived = spi.received if ticks_left > 0 else spi.arriving
    if ticks_left <= _STROBE_TSTATES * z.tstate_ticks:
        spi.began_at, spi.received = now(z) + max(ticks_left, 0), spi.arriving
        spi.arriving = exchange(z, spi.card, value) if spi.is_card_selected else 0xFF
    return arrived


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
        _access(z, spi, value)
    return value


@handler
def read_data(z: Next, spi: Spi, port: int, value: int) -> int:
    """It gives what the last exchange brought, and starts the next."""
    return _access(z, spi, 0xFF) if is_port_enabled(z, _PORT_ENABLE) else value
